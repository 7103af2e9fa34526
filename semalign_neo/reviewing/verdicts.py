"""A verdict as a person gives it, checked and saved."""

import re
from collections.abc import Sequence
from typing import Literal

from semalign_neo.decisions.history import History, told, withdrawal_of
from semalign_neo.errors import ConflictError, InputError
from semalign_neo.lexicon import Lexicon
from semalign_neo.records import ACCEPT, COMMENT, INVERSE, NO_MATCH, REJECT, Decision, Relation
from semalign_neo.runtime.progress import warn
from semalign_neo.store.database import Database
from semalign_neo.store.deciding import record
from semalign_neo.store.links import runs
from semalign_neo.store.overruling import UNLIMITED, cardinality_from
from semalign_neo.store.pending import writing
from semalign_neo.store.snapshots import load_lexicon
from semalign_neo.store.statements import read_history
from semalign_neo.tables.cells import truth

CHOICES = (ACCEPT, REJECT, NO_MATCH, *INVERSE)
_SPELLINGS = {choice.replace(" ", ""): choice for choice in (*CHOICES, COMMENT)} | {
    "accepted": ACCEPT,
    "rejected": REJECT,
}


def parse(
    source_id: str | None, target_id: str | None, verdict: str, reviewer: str = "", comment: str = ""
) -> Decision:
    """A relation accepts the pair. "No match" beside two ids speaks of the source sense."""
    word = _SPELLINGS.get(re.sub(r"[\s_.\-]", "", verdict.casefold()))
    if (agreed := truth(verdict)) is not None:
        word = ACCEPT if agreed else REJECT
    if word is None:
        raise InputError(f"{verdict[:40]!r} is not a verdict. Write one of: {', '.join(CHOICES)}.")
    if word in (NO_MATCH, COMMENT):
        if not (source_id or target_id):
            raise InputError(f'"{word}" needs the id of a sense.')
        target_id = None if source_id and word == NO_MATCH else target_id
        return Decision(source_id or None, target_id or None, word, None, reviewer, comment)
    if not (source_id and target_id):
        raise InputError(f'"{word}" needs both a source_id and a target_id. For one sense, write "no match".')
    relation = word if word in INVERSE else None
    return Decision(source_id, target_id, ACCEPT if relation else word, relation, reviewer, comment)


def written(decision: Decision) -> str:
    """The verdict as `parse` reads it."""
    return decision.relation if decision.relation and decision.relation != "exact" else decision.verdict


def own_ids(lexicon: Lexicon, names: Sequence[str]) -> dict[str, str]:
    """The id behind each name that is an id, a WordNet sense key, or either after `resource:`."""
    found: dict[str, str] = {}
    for forms in ([name.removeprefix(f"{lexicon.name}:") for name in names], names):
        rows = lexicon.rows(forms)
        known = [name for name, row in zip(names, rows, strict=True) if row >= 0]
        found |= dict(zip(known, lexicon.column("id", rows[rows >= 0]), strict=True))
    return found


def two_lexicons(db: Database, source: str, target: str) -> tuple[Lexicon, Lexicon]:
    if source == target:
        raise InputError(f"{source} cannot be reviewed against itself. Name two resources.")
    return load_lexicon(db, source), load_lexicon(db, target)


def cardinality_of(db: Database, source: str, target: str) -> str:
    """That of the latest run."""
    return next(
        (cardinality_from(source, run, run["cardinality"]) for run in runs(db, source, target)), UNLIMITED
    )


def require_room(history: History, new: Sequence[Decision], cardinality: str) -> None:
    """Raise if an acceptance would give a sense more links than the cardinality allows."""
    for decision in new:
        is_news = getattr(history.standing.by_pair.get(decision.pair), "verdict", None) != ACCEPT
        if is_news and (rivals := history.standing.rivals_of(decision, cardinality)):
            raise ConflictError(
                f"The links are {cardinality}, but {decision.source_id!r} and {decision.target_id!r} share a sense "
                f"with {rivals[0].source_id!r} and {rivals[0].target_id!r}, {told(rivals[0])}.",
                rivals,
            )


def decide(
    db: Database,
    source: str,
    target: str,
    source_id: str | None,
    target_id: str | None,
    verdict: Literal["accept", "reject", "no match", "comment"] | Relation,
    *,
    reviewer: str = "",
    comment: str = "",
) -> Decision:
    """Save one verdict: "accept", "reject", a relation, or "no match" with one id None. The links follow at once.

    It replaces any decision that it contradicts, which stays in the history. "accept" keeps the relation that the
    method gave. "comment" adds the comment and decides nothing.
    """

    def warn_of_rivals(history: History, new: list[Decision]) -> None:
        try:
            require_room(history, new, cardinality_of(db, source, target))
        except ConflictError as conflict:
            warn(f"{conflict} Both are kept.")

    with writing(db):
        # A DataFrame gives numeric ids as numbers.
        names = [None if name is None else str(name) for name in (source_id, target_id)]
        ids = [
            name and own_ids(lexicon, [name]).get(name, name)
            for lexicon, name in zip(two_lexicons(db, source, target), names, strict=True)
        ]
        return record(
            db, source, target, [parse(ids[0], ids[1], verdict, reviewer, comment)], warn_of_rivals
        )[0]


def withdraw(
    db: Database, source: str, target: str, decisions: Sequence[Decision], *, reviewer: str = ""
) -> int:
    """Take these decisions back, stale or not, and say how many there were. They stay in the history.

    What another reviewer had said of the same senses stands again, or else the method's own link.
    """
    with writing(db):
        ids = list(dict.fromkeys(decision.id for decision in decisions))
        stored = read_history(db.read, source, target, [], ids).live
        withdrawals = [withdrawal_of(stored[id_], reviewer) for id_ in ids if id_ in stored]
        return len(record(db, source, target, withdrawals))
