"""Concept nodes, the senses in them and the edges between them."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import xxhash

from semalign_neo.errors import InputError
from semalign_neo.runtime.arrays import Array
from semalign_neo.runtime.files import fingerprint
from semalign_neo.runtime.progress import progress
from semalign_neo.store.database import Database, Transaction
from semalign_neo.store.link_summaries import LinkSummary
from semalign_neo.store.pending import change, notice_edits

BATCH = 10_000


class Links(NamedTuple):
    start: Array  # Neo4j's ids
    end: Array
    relation: Array
    strength: Array
    reviewed: Array


class Concept(NamedTuple):
    id: str
    label: str
    senses: list[int]  # Neo4j's ids


class Stored(NamedTuple):
    node: int
    label: str
    senses: list[int]


class ConceptEdge(NamedTuple):
    narrower: str
    broader: str
    confidence: float
    reviewed: bool


def all_links(db: Database, names: list[str]) -> tuple[Links, str]:
    """Those among these resources, and a hash that changes whenever the resources, links or decisions do."""
    summary = _made_from(db, names)
    (found,) = db.read("concepts/links", names=names)
    types = (np.int64, np.int64, str, float, bool)
    links = Links(*(np.array(found[name], kind) for name, kind in zip(Links._fields, types, strict=True)))
    order = np.lexsort((links.end, links.start))
    digests = [xxhash.xxh3_64_hexdigest(column[order].tobytes()) for column in links]
    made_from = fingerprint(digests, db.read("concepts/made_from", names=names))
    summary.keep(made_from)
    return links, made_from


def _made_from(db: Database, names: list[str]) -> LinkSummary:
    return LinkSummary(db, "concepts", *sorted(names))


def stored_concepts(db: Database) -> dict[str, Stored]:
    """By id."""
    return {concept: Stored(*about) for concept, *about in db.read("concepts/stored")[0]["concepts"]}


def concept_resources(db: Database) -> list[str]:
    """Those whose links the stored concepts were made from."""
    return next((row["resources"] for row in db.read("concepts/set")), [])


def concept_status(db: Database) -> dict[str, Any] | None:
    """The `resources` and the number of `concepts`, and whether they are `outdated`. None if there are none."""
    for row in db.read("concepts/set"):
        with suppress(InputError):  # an edited sense may have made a decision stale
            notice_edits(db, wait=False)
        then, names = row.pop("made_from"), row["resources"]
        now = _made_from(db, names).recall() or all_links(db, names)[1]
        return row | {"outdated": then != now}
    return None


def concept_rows(db: Database) -> list[dict[str, Any]]:
    """Each concept's `id` and `label`, `senses` as (resource, id), and `broader` as (id, confidence, reviewed)."""
    return db.read("concepts/all")


def replace_concepts(
    db: Database,
    stored: dict[str, Stored],
    concepts: list[Concept],
    edges: list[ConceptEdge],
    *,
    names: list[str],
    made_from: str,
) -> None:
    """New concepts are staged, and one transaction makes the change. A concept that stays keeps its node."""
    nodes = {concept: old.node for concept, old in stored.items()}
    new = [concept for concept in concepts if concept.id not in stored]
    changed = [
        (nodes[concept.id], concept.label, concept.senses)
        for concept in concepts
        if (old := stored.get(concept.id))
        and (old.label, sorted(old.senses)) != (concept.label, sorted(concept.senses))
    ]
    gone = [nodes[concept] for concept in stored.keys() - {concept.id for concept in concepts}]
    with change(db, "", "concepts"):
        with progress("Writing concepts", len(new), "concepts") as advance:
            for first in range(0, len(new), BATCH):
                batch = new[first : first + BATCH]
                (made,) = db.write("concepts/stage", concepts=list(map(tuple, batch)))
                nodes.update(zip((concept.id for concept in batch), made["nodes"], strict=True))
                advance(len(batch))
        with db.transaction() as transaction:
            transaction.run("concepts/publish", resources=names, concepts=len(concepts), made_from=made_from)
            _in_batches(transaction, "concepts/retire", gone)
            _in_batches(transaction, "concepts/update", changed)
            rows = [(nodes[edge.narrower], nodes[edge.broader], *edge[2:]) for edge in edges]
            _in_batches(transaction, "concepts/create_edges", rows)


def _in_batches(transaction: Transaction, query: str, rows: list[Any]) -> None:
    for first in range(0, len(rows), BATCH):
        transaction.run(query, rows=rows[first : first + BATCH])
