"""One word as the page shows it: its senses, their candidates and links, and all that was said of them."""

from collections import defaultdict
from typing import Any

import numpy as np

from semalign_neo.alignment.candidates import SHARED_LEMMA
from semalign_neo.alignment.kept_scores import KeptScores
from semalign_neo.alignment.scored_pairs import ATTACHED, ScoredPairs
from semalign_neo.decisions.history import History
from semalign_neo.decisions.standing import Subject, agree
from semalign_neo.records import UNDO, Decision, strength
from semalign_neo.reviewing.progress import Progress
from semalign_neo.reviewing.senses import shown
from semalign_neo.reviewing.stale_view import renewal_view, statement_view
from semalign_neo.runtime.arrays import Array
from semalign_neo.store.overruling import read_edges

FROM_OTHER_WORDS = 5  # of a sense's counterparts under other words, and of its parents; Find reaches the rest


def offered(kept: KeptScores, row: int) -> Array:
    """The places among the scored pairs of a source sense's candidates that are shown, the strongest first."""
    scored = kept.scored
    pairs = np.arange(*np.searchsorted(scored.source, np.array([row, row + 1], scored.source.dtype)))
    pairs = pairs[np.argsort(-scored.strength[pairs], kind="stable")]
    chosen = scored.origin[pairs] == SHARED_LEMMA
    is_parent = scored.stage[pairs] == ATTACHED
    for kind in (is_parent, ~is_parent & ~chosen):
        chosen = chosen | (kind & (np.cumsum(kind) <= FROM_OTHER_WORDS))
    return np.asarray(pairs[chosen])


def word_view(progress: Progress, rows: Array) -> dict[str, Any]:
    """Of the word with these source senses."""
    kept, history, sources = progress.kept, progress.history, shown(progress.kept.source, rows)
    for row, sense in zip(rows, sources, strict=True):
        sense |= {"settled": bool(progress.settled[row]), "decision": _standing(history, (sense["id"], None))}
    ids = [sense["id"] for sense in sources]
    scored = kept.scored.take(np.concatenate([offered(kept, row) for row in rows.tolist()]))
    pairs = _scored_and_linked(progress, scored, ids)
    said = [statement for id_ in ids for statement in progress.by_source.get(id_, ()) if not statement.stale]
    for statement in said:
        if statement.target_id and statement.id in history.live and not statement.withdraws:
            pairs[statement.pair]["decision"] = _standing(history, statement.pair)
    stale = [renewal for renewal in progress.renewals if renewal.senses[0] and renewal.senses[0].id in ids]

    others = [pair[1] for pair in pairs] + [renewal.senses[1].id for renewal in stale if renewal.senses[1]]
    target_rows = [
        row for row in dict.fromkeys(_in_order(scored) + progress.rows(1, others).tolist()) if row >= 0
    ]
    targets, own = shown(kept.target, target_rows), scored.target[scored.origin == SHARED_LEMMA]
    for row, sense in zip(target_rows, targets, strict=True):
        sense |= {"guest": row not in own, "decision": _standing(history, (None, sense["id"]))}
    said += [each for each in progress.by_source.get(None, ()) if each.target_id in others and not each.stale]
    return {
        "sources": sources,
        "targets": targets,
        "pairs": [{"source_id": pair[0], "target_id": pair[1], **about} for pair, about in pairs.items()],
        "history": _history_view(progress, said),
        "stale": [renewal_view(renewal) for renewal in stale],
    }


def _scored_and_linked(
    progress: Progress, scored: ScoredPairs, ids: list[str]
) -> dict[Subject, dict[str, Any]]:
    """By their ids. `link` is a pair's relation now, `proposed` the method's, and `offered_as` what Accept says."""
    kept, (source, target) = progress.kept, progress.names
    pairs: dict[Subject, dict[str, Any]] = defaultdict(lambda: {"strength": None, "offered_as": "exact"})
    for link, value in zip(scored.links(kept.source, kept.target), scored.strength.tolist(), strict=True):
        offered_as = link.relation if link.attached else "exact"
        pairs[link.pair] = {"strength": value, "judge": link.judge, "offered_as": offered_as}
    for edge in read_edges(progress.db.read, source, target, [f"{source}:{id_}" for id_ in ids]):
        pair, relation = pairs[edge.link.pair], edge.link.relation
        if not edge.link.reviewed:
            pair |= {"proposed": relation, "offered_as": relation, "strength": strength(edge.link) or 0}
        if not edge.overruled:
            pair["link"] = relation
    return pairs


def _standing(history: History, pair: Subject) -> dict[str, Any] | None:
    decision = history.standing.by_pair.get(pair)
    return statement_view(decision) if decision else None


def _in_order(scored: ScoredPairs) -> list[int]:
    """The targets that the method linked, in their sources' order so that few lines cross; then the strongest."""
    order = np.lexsort((np.where(scored.linked, 0, -scored.strength), ~scored.linked))
    rows: list[int] = scored.target[order].tolist()
    return rows


def _history_view(progress: Progress, said: list[Decision]) -> list[dict[str, Any]]:
    """Each with the ids that it is `about` today. What was said of an earlier edition goes with what replaced it."""
    history, about = progress.history, {statement.id: statement.pair for statement in said}
    waiting = list(said)
    while waiting:
        later = waiting.pop()
        for old in (history.statements[id_] for id_ in later.replaces if id_ in history.statements):
            for earlier in progress.by_source[old.source_id] if old.stale else ():
                if earlier.stale and earlier.pair == old.pair and earlier.id not in about:
                    about[earlier.id] = about[later.id]
                    waiting.append(earlier)
    statements = sorted((history.statements[id_] for id_ in about), key=lambda statement: statement.number)
    # A verdict that its author only gave a comment is shown once, with the comment.
    repeated = {
        old.id
        for new in statements
        for old in statements
        if old.id in new.replaces
        and new.id not in history.withdrawn
        and old.reviewer == new.reviewer
        and agree(old, new)
        and not (old.comment or old.stale)
    }
    return [
        statement_view(each) | {"about": about[each.id], "live": each.id in history.live and not each.stale}
        for each in statements
        if each.verdict != UNDO and each.id not in repeated
    ]
