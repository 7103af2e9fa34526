"""ALIGNED_TO edges, and their Runs with the scored pairs, in parts that are bytes to the store."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import astuple

from semalign_neo.errors import InputError
from semalign_neo.records import INVERSE, Link
from semalign_neo.store.database import Database, Transaction
from semalign_neo.store.overruling import enforce
from semalign_neo.store.pending import notice_edits
from semalign_neo.store.staging import EDGE_BATCH
from semalign_neo.tables.results import keeps_columns


@keeps_columns(Link)
def links(db: Database, source: str, target: str, *, touching: Iterable[str] | None = None) -> list[Link]:
    """The current links of two resources, turned to read from `source` to `target`.

    `touching` keeps those of the senses with these keys.
    """
    notice_edits(db, wait=False)
    if touching is None:
        (found,) = db.read("links/between", source=source, target=target)
    else:
        (found,) = db.read("links/touching", source=source, target=target, keys=list(touching))
    return [
        Link(start, end, score, relation if forward else INVERSE[relation], *others)
        for start, end, score, relation, *others, forward in found["links"]
    ]


def runs(db: Database, source: str | None = None, target: str | None = None) -> list[dict[str, Any]]:
    """The Runs behind today's links, of one pair in either direction or of all, the latest first."""
    return [row["run"] for row in db.read("links/runs", source=source, target=target)]


def is_whole(run: dict[str, Any]) -> bool:
    """Whether it covered all lemmas."""
    return "lemmas" not in run


def not_aligned(source: str, target: str) -> InputError:
    return InputError(f"{source} and {target} are not aligned. Run `align {source} {target}` first.")


def only_reviewed(source: str, target: str) -> str:
    """Of two resources that have decisions and no run, as after a new edition of one."""
    return f"{source} and {target} have only reviewed links. For the others, run `align {source} {target}`."


def replace_links(
    db: Database,
    run: dict[str, Any],
    new: Sequence[Link],
    scope: Sequence[tuple[str, str]] | None,
    scores: Iterable[dict[str, Any]],
) -> None:
    """In one transaction, replace the links of the run's two resources: all, or those of the pairs in `scope`.

    The `scores` are kept with the run. Review decisions then overrule the new links.
    """
    names = {"source": run["source"], "target": run["target"], "run": run["id"]}
    with db.transaction() as transaction:
        if scope is None:
            transaction.run("links/delete_all", **names)
        else:
            transaction.run("links/delete_pairs", pairs=scope, **names)
        for first in range(0, len(new), EDGE_BATCH):
            rows = [astuple(link) for link in new[first : first + EDGE_BATCH]]
            transaction.run("links/create", links=rows, method=run["method"], **names)
        transaction.run("links/record_run", run=run)
        keep_scores(transaction, run, scores)
        enforce(transaction, run["source"], run["target"])


def keep_scores(transaction: Transaction, run: dict[str, Any], parts: Iterable[dict[str, Any]]) -> None:
    for part in parts:
        transaction.run(
            "scores/create", part=part | {"run": run["id"], "source": run["source"], "target": run["target"]}
        )


def kept_outcomes(db: Database, run: str) -> list[bytes]:
    return [row["outcomes"] for row in db.read("scores/outcomes", run=run)]


def kept_signals(db: Database, run: str, number: int) -> bytes:
    return bytes(db.read("scores/signals", run=run, number=number)[0]["signals"])
