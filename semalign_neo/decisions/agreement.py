"""Where reviewers differ, and how far two of them agree."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations

from semalign_neo.decisions.history import History
from semalign_neo.decisions.standing import Standing, agree
from semalign_neo.records import ACCEPT, VERDICTS, Decision


@dataclass(frozen=True)
class Agreement:
    """On whether to link, over the pairs and senses that both judged. `kappa` is Cohen's, where it is defined."""

    reviewers: tuple[str, str]
    judged: int
    agreed: int
    same_relation: int  # of those agreed
    kappa: float | None


def opinions(history: History) -> dict[str, Standing]:
    """Each reviewer's last word on the senses that several have judged, even where a colleague overruled it."""
    ended = history.withdrawn | history.taken_back
    verdicts = [
        each
        for id_, each in history.statements.items()
        if each.verdict in VERDICTS and not each.stale and id_ not in ended
    ]
    latest: dict[str, Standing] = defaultdict(Standing)
    for statement in reversed(_on_shared_senses(verdicts)):
        if not latest[statement.reviewer].met_by(statement):
            latest[statement.reviewer].add(statement)
    return latest


def _on_shared_senses(verdicts: list[Decision]) -> list[Decision]:
    """Those that share a sense with another reviewer's, and those that share one with these. Most often few do."""
    shared = []
    for ids in ([each.source_id for each in verdicts], [each.target_id for each in verdicts]):
        judges = Counter(id_ for id_, _ in set(zip(ids, (each.reviewer for each in verdicts), strict=True)))
        shared += [each for each, id_ in zip(verdicts, ids, strict=True) if id_ and judges[id_] > 1]
    sources, targets = ({each.pair[side] for each in shared} - {None} for side in (0, 1))
    return [each for each in verdicts if each.source_id in sources or each.target_id in targets]


def disagreements(history: History, last_words: dict[str, Standing]) -> list[tuple[Decision, Decision]]:
    """A decision that stands, and a last word that contradicts it, unless more reviewers are for it than against."""
    everyone = list(last_words.values())
    judged = {pair for own in everyone for pair in own.by_pair}
    found = []
    for decision in (decision for pair, decision in history.standing.by_pair.items() if pair in judged):
        if against := [contrary[0] for own in everyone if (contrary := own.contradicted_by(decision))]:
            said = filter(None, (own.by_pair.get(decision.pair) for own in everyone))
            backers = sum(agree(decision, last_word) for last_word in said)
            found += [(decision, contrary) for contrary in against if backers <= len(against)]
    return found


def agreements(last_words: dict[str, Standing]) -> list[Agreement]:
    named = sorted((name, said) for name, said in last_words.items() if name)
    found = [_agreement((a, b), one, other) for (a, one), (b, other) in combinations(named, 2)]
    return [agreement for agreement in found if agreement.judged]


def _agreement(reviewers: tuple[str, str], one: Standing, other: Standing) -> Agreement:
    both = []  # a "no match" rejects each pair of its sense, and counts as such
    for subject in one.by_pair.keys() | other.by_pair.keys():
        if (first := one.on(*subject)) and (second := other.on(*subject)):
            both.append((first, second))
    links = [(first.verdict == ACCEPT, second.verdict == ACCEPT) for first, second in both]
    judged, agreed = len(both), sum(first == second for first, second in links)
    ours, theirs = (sum(pair[side] for pair in links) for side in (0, 1))
    by_chance = ours * theirs + (judged - ours) * (judged - theirs)
    kappa = (judged * agreed - by_chance) / room if (room := judged**2 - by_chance) else None
    return Agreement(
        reviewers, judged, agreed, sum(first.relation == second.relation for first, second in both), kappa
    )
