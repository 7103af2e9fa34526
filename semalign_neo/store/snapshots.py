"""Reading a whole resource back as a Lexicon, once for each revision of it."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semalign_neo.errors import StoreError
from semalign_neo.lexicon import CATEGORIES, CHUNK, FORMS, LAYOUT, RELATIONS, SENSES, Lexicon, save_lexicon
from semalign_neo.records import Resource
from semalign_neo.runtime.arrays import Array, positions
from semalign_neo.runtime.files import cached_array, fingerprint, read_cached
from semalign_neo.runtime.memory import require_memory
from semalign_neo.runtime.progress import progress
from semalign_neo.store.audit import last_audit
from semalign_neo.store.database import Database
from semalign_neo.store.pending import notice_edits, writing
from semalign_neo.store.resources import as_resource, properties, resource

BATCH = 10_000
BATCH_BYTES = 8 * 2**20  # of text in one query


def load_lexicon(db: Database, name: str) -> Lexicon:
    notice_edits(db)
    if (lexicon := _saved(db, name)) is not None:
        return lexicon
    with writing(db):  # so that it is not replaced while it is read
        notice_edits(db)
        if (lexicon := _saved(db, name)) is None:
            folder = snapshot_folder(db, properties(db, name))
            shutil.rmtree(folder.parent, ignore_errors=True)
            _read(db, resource(db, name), folder)
            lexicon = _saved(db, name)
    if lexicon is None:
        raise StoreError(f"Files in {db.cache} do not read back as they were written. Check that disk.")
    return lexicon


def _saved(db: Database, name: str) -> Lexicon | None:
    found = properties(db, name)
    return Lexicon.load(as_resource(found), snapshot_folder(db, found))


def snapshot_folder(db: Database, found: dict[str, Any]) -> Path:
    edition = fingerprint(LAYOUT, found["_revision"], last_audit(db).epoch)
    return db.cache / "lexicons" / fingerprint(found["name"]) / edition


def require_current(db: Database, lexicon: Lexicon) -> None:
    saved = read_cached(snapshot_folder(db, properties(db, lexicon.name)) / "content")
    if (str(saved, "ascii") if saved else load_lexicon(db, lexicon.name).content) != lexicon.content:
        raise StoreError(f"Another command replaced {lexicon.name} meanwhile. Run this one again.")


def nodes_of(db: Database, lexicon: Lexicon) -> Array:
    """Neo4j's id of each row, good while the caller holds the write lock."""
    require_current(db, lexicon)
    path = snapshot_folder(db, properties(db, lexicon.name)) / "nodes"
    return np.asarray(cached_array(path, lambda: _nodes_by_id(db, lexicon.name)))


def read_edges(db: Database, query: str, nodes: Array) -> Iterator[dict[str, Any]]:
    """Run a query that gives `start` and `end` node ids for batches of nodes, and turn those into rows."""
    order = np.argsort(nodes)
    ordered = nodes[order]
    for some in _pieces(ordered):
        (part,) = db.read(query, nodes=some.tolist())
        is_inside = np.ones(len(part["start"]), bool)
        for side in part.keys() & {"start", "end"}:
            places = positions(ordered, np.array(part[side], np.int64))
            part[side], is_inside = order[places].astype(np.int32), is_inside & (places >= 0)
        if not is_inside.all():  # an edit has taken a sense out of the resource
            part = {name: np.asarray(values)[is_inside] for name, values in part.items()}
        yield part


def _read(db: Database, resource: Resource, folder: Path) -> None:
    require_memory(f"Indexing {resource.name}", lemmas=resource.senses, edges=3 * resource.relations)
    nodes = cached_array(folder / "nodes", lambda: _nodes_by_id(db, resource.name))
    if len(nodes) != resource.senses:
        db.write("resources/update", resource=resource.name, properties={"senses": len(nodes)})
    # Most senses are far smaller than the largest, so a query may hold several times a batch's bytes at worst.
    at_once = min(BATCH, 4 * BATCH_BYTES // properties(db, resource.name).get("_largest", 1))

    def senses() -> Iterator[pa.RecordBatch]:
        with progress(f"Indexing {resource.name}", len(nodes), "senses") as advance:
            for chunk in _pieces(nodes, CHUNK):
                parts = (
                    db.read("snapshots/senses", nodes=some.tolist())[0]["senses"]
                    for some in _pieces(chunk, at_once)
                )
                yield pa.RecordBatch.from_struct_array(
                    pa.concat_arrays([pa.array(part, pa.struct(SENSES)) for part in parts])
                )
                advance(len(chunk))

    def edges(query: str, schema: pa.Schema) -> pa.Table:
        tables = [pa.table(part, schema) for part in read_edges(db, query, nodes)]
        return pa.concat_tables([schema.empty_table(), *tables])

    forms = [FORMS.empty_table()]
    for row in db.read("snapshots/forms", resource=resource.name):
        pos, form, lemma = zip(*(text.split("\t", 2) for text in row["forms"]), strict=True)
        forms.append(pa.table({"form": form, "lemma": lemma, "pos": [each or None for each in pos]}, FORMS))
    relations, categories = edges("snapshots/relations", RELATIONS), edges("snapshots/categories", CATEGORIES)
    save_lexicon(folder, resource, senses(), relations, categories, pa.concat_tables(forms))
    pa.default_memory_pool().release_unused()


def _nodes_by_id(db: Database, name: str) -> Array:
    nodes = np.sort(np.array(db.read("snapshots/nodes", resource=name)[0]["nodes"], np.int64))
    parts = (db.read("snapshots/ids", nodes=some.tolist())[0]["ids"] for some in _pieces(nodes))
    ids = pa.chunked_array([pa.array(part, pa.large_string()) for part in parts], pa.large_string())
    return np.asarray(nodes[pc.sort_indices(ids).to_numpy()])


def _pieces(nodes: Array, size: int = BATCH) -> Iterator[Array]:
    return (nodes[first : first + size] for first in range(0, len(nodes), size))
