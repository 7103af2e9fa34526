"""Statement nodes. They describe their senses themselves, so that they outlive them."""

from collections.abc import Callable, Iterable
from typing import Any

import msgspec

from semalign_neo.decisions.history import History
from semalign_neo.records import INVERSE, Decision
from semalign_neo.store.database import Rows, Transaction

Run = Callable[..., Rows]  # `Database.read` or `Transaction.run`
_OPPOSITE = {"source": "target", "target": "source"}


def read_statements(run: Run, source: str, target: str, after: int = 0) -> list[Decision]:
    """Those with a greater number, in order, turned to read from `source` to `target`."""
    (found,) = run("decisions/between", source=source, target=target, after=after)
    return [_from_node(node, source) for node in found["statements"]]


def read_history(
    run: Run, source: str, target: str, keys: Iterable[str] | None = None, ids: Iterable[str] = ()
) -> History:
    """All, or what was said of the senses with these keys and in these statements, with all that bears on it."""
    if keys is None:
        return History(read_statements(run, source, target))
    (found,) = run("decisions/touching", source=source, target=target, keys=list(keys), ids=list(ids))
    return History(_from_node(node, source) for node in found["statements"])


def write_history(
    transaction: Transaction, source: str, target: str, before: History, after: History
) -> None:
    """Store what differs. The label `Decision`, for users' own queries, marks those that `decisions` gives."""
    listed_before, listed = ({each.id for each in history.decisions} for history in (before, after))
    changed = [
        {"properties": msgspec.to_builtins(statement) | {"remarks": None}, "listed": id_ in listed}
        for id_, statement in after.statements.items()
        if statement != before.statements.get(id_) or (id_ in listed) != (id_ in listed_before)
    ]
    new = {id_: statement for id_, statement in after.statements.items() if id_ not in before.statements}
    if changed:
        transaction.run("decisions/save", source=source, target=target, new=list(new), statements=changed)
    if ends := [(each.id, ended) for each in new.values() for ended in (*each.replaces, *each.withdraws)]:
        transaction.run("decisions/connect", ends=ends)


def sense_keys(statements: Iterable[Decision], source: str, target: str) -> set[str]:
    return {
        f"{resource}:{sense}"
        for statement in statements
        for resource, sense in zip((source, target), statement.pair, strict=True)
        if sense is not None
    }


def _from_node(node: dict[str, Any], source: str) -> Decision:
    if node["source"] != source:
        node = {_OPPOSITE.get(name[:6], name[:6]) + name[6:]: value for name, value in node.items()}
        node["relation"] = INVERSE.get(node.get("relation", ""))
    return msgspec.convert({"source_id": None, "target_id": None} | node, Decision)
