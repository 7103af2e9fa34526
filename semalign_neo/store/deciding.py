"""Adding to the history, each time together with the links that follow from it."""

import uuid
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from msgspec.structs import replace

from semalign_neo.decisions.descriptions import Description
from semalign_neo.decisions.history import History
from semalign_neo.errors import InputError
from semalign_neo.records import ACCEPT, Decision
from semalign_neo.store.database import Database
from semalign_neo.store.descriptions import StoredSenses, candidates_now, redescribed
from semalign_neo.store.overruling import enforce, read_edges
from semalign_neo.store.pending import writing
from semalign_neo.store.statements import Run, read_history, sense_keys, write_history

Check = Callable[[History, list[Decision]], None]


def record(
    db: Database, source: str, target: str, drafts: Sequence[Decision], check: Check | None = None
) -> list[Decision]:
    """Save statements in one transaction, the withdrawals first, and give them as saved.

    Verdicts among them must not contradict each other. A withdrawal of what has already ended is left out.
    `check` sees the history of their senses and the completed statements, and may raise.
    """
    if not drafts:
        return []
    ended = [id_ for draft in drafts for id_ in (*draft.withdraws, *draft.replaces)]
    with writing(db), db.transaction() as transaction:
        run, keys = transaction.run, sense_keys(drafts, source, target)
        before = read_history(run, source, target, keys, ended)
        # What these replace or bring back bears on further senses.
        if not (wider := keys | sense_keys(before.statements.values(), source, target)) <= keys:
            before = read_history(run, source, target, wider, ended)
        last, time = run("decisions/last")[0]["number"], datetime.now(UTC).isoformat(timespec="milliseconds")
        numbered = [
            replace(draft, id=uuid.uuid4().hex, number=number, time=time, remarks=[])
            for number, draft in enumerate(sorted(drafts, key=lambda draft: not draft.withdraws), last + 1)
        ]
        withdrawals = before.with_what_stays_replaced(
            [each for each in numbered if each.withdraws and each.withdraws[0] in before.live]
        )
        between = History([*before.statements.values(), *withdrawals])
        said = _described(run, source, target, [each for each in numbered if not each.withdraws])
        said = [between.with_replacements(each) for each in _with_relations(run, source, target, said)]
        if check:
            check(before, [*withdrawals, *said])
        after = History([*between.statements.values(), *said])
        write_history(transaction, source, target, before, after)
        changed = [after.statements[id_] for id_ in before.live.keys() ^ after.live.keys()]
        enforce(transaction, source, target, sense_keys(changed, source, target))
    return [*withdrawals, *said]


def _described(run: Run, source: str, target: str, statements: list[Decision]) -> list[Decision]:
    """With their senses as they are now, and for "no match" the candidates that it turns down."""
    statements = redescribed(run, source, target, statements, _as_stored)
    candidates = candidates_now(run, source, target, statements)
    return [
        replace(each, candidates=sorted({*candidates[each.id], *(each.candidates or ())}))
        if each.id in candidates
        else each
        for each in statements
    ]


def _as_stored(named: Description, stored: StoredSenses) -> Description:
    if named.id not in stored.by_id:
        raise InputError(f"{stored.resource} has no sense {named.id!r}. Nothing was saved.")
    return stored.completed(stored.by_id[named.id])


def _with_relations(run: Run, source: str, target: str, statements: list[Decision]) -> list[Decision]:
    """An acceptance that names no relation takes that of today's link."""
    if not (open_ := {each.id: each for each in statements if each.verdict == ACCEPT and not each.relation}):
        return statements
    edges = read_edges(run, source, target, sense_keys(open_.values(), source, target))
    edges.sort(key=lambda edge: not edge.overruled)
    relations: dict[object, str] = {edge.link.pair: edge.link.relation for edge in edges}
    return [
        replace(each, relation=relations.get(each.pair, "exact")) if each.id in open_ else each
        for each in statements
    ]
