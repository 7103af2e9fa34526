"""What carries over to a new edition: a decision holds only for the senses that the reviewer saw."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from msgspec.structs import replace

from semalign_neo.decisions.descriptions import Description, wording
from semalign_neo.decisions.history import History
from semalign_neo.decisions.standing import Standing, agree
from semalign_neo.records import VERDICTS, Decision


def successor(old: Description, senses: Iterable[Description]) -> Description | None:
    """The one of today's senses that surely is the old one."""
    return told_from_twins(
        old.id, old.details, old.twins, [new for new in senses if old.means_the_same_as(new)]
    )


def told_from_twins(id_: str, details: str, twins: list[str], alike: list[Description]) -> Description | None:
    """Which of the senses with its meaning is the one that had this id, these details and these twins."""
    if not twins and len(alike) == 1 and alike[0].gloss:
        return alike[0]
    same = [new for new in alike if new.details == details]
    if len(same) != twins.count(details) + 1:
        return None
    if len(same) == 1 and same[0].gloss:
        return same[0]
    return next((new for new in same if new.id == id_), None)  # only the id is left to go by


def likeliest(old: Description, senses: Sequence[Description]) -> Description | None:
    """What the old sense has probably become, for a person to confirm: reworded, relabelled or renamed.

    It is never a sense that stood beside the old one, even if that has taken its id.
    """
    if sure := successor(old, senses):
        return sure
    beside = {mark.partition(":")[0] for mark in old.homonyms} - {old.meaning}

    def closeness(new: Description) -> tuple[bool, float, bool, bool]:
        words = [[token.lower() for token in wording(sense.gloss)] for sense in (old, new)]
        ratio = SequenceMatcher(None, words[0], words[1], autojunk=False).ratio()
        return same_word(old, new), ratio, old.labels == new.labels, old.id == new.id

    by_closeness = defaultdict(list)
    for new in senses:
        stood_beside = new.meaning in beside or (new.mark != old.mark and new.mark in old.homonyms)
        if not stood_beside and (
            same_word(old, new) or (old.gloss and wording(old.gloss) == wording(new.gloss))
        ):
            by_closeness[closeness(new)].append(new)
    closest = by_closeness[max(by_closeness)] if by_closeness else []
    return closest[0] if len(closest) == 1 else None


def same_word(old: Description, new: Description) -> bool:
    """Whether one's first lemma is a lemma of the other. A shared synonym does not make pike perch."""
    old_lemmas, new_lemmas = ([lemma.casefold() for lemma in sense.lemmas] for sense in (old, new))
    return any(one[0] in other for one, other in ((old_lemmas, new_lemmas), (new_lemmas, old_lemmas)) if one)


def without_clashes(before: History, followed: Iterable[Decision]) -> list[Decision]:
    """A stale decision whose senses are back stays stale if another has been made in its place."""
    after = {statement.id: statement for statement in followed}
    holding = [old for old in before.live.values() if old.verdict in VERDICTS and not after[old.id].stale]
    standing = Standing()
    for old in sorted(holding, key=lambda old: (old.stale, -old.number)):
        new = after[old.id]
        concurs = all(
            agree(new, rival) and new.reviewer != rival.reviewer and before.live[rival.id].pair == old.pair
            for rival in standing.met_by(new)
        )
        if concurs:
            standing.add(new)
        else:
            after[new.id] = replace(new, stale=True)
    return list(after.values())
