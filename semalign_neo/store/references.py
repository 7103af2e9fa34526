"""REFERS_TO edges: what ontologization writes."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from semalign_neo.lexicon import Lexicon
from semalign_neo.runtime.arrays import Array
from semalign_neo.runtime.files import cached_array
from semalign_neo.store.background import Promise, carry_out_change
from semalign_neo.store.database import Database
from semalign_neo.store.pending import change, writing
from semalign_neo.store.reference_writing import STAGED, stage_references
from semalign_neo.store.resources import properties
from semalign_neo.store.snapshots import nodes_of, read_edges, snapshot_folder

_ANY_RUN = "any run"


class Origin(NamedTuple):
    """What a stored graph was made from."""

    lexicon: str  # fingerprints
    method: str
    serves_any_run: (
        bool  # the user chose how it was made, so a run with other encoders does not make it again
    )


def stored_origin(stored: dict[str, Any]) -> Origin | None:
    """From a resource's properties. None if it has not been ontologized."""
    made_from = stored.get("_made_from")
    return Origin(made_from[0], made_from[1], _ANY_RUN in made_from) if made_from else None


def set_origin(db: Database, lexicon: Lexicon, origin: Origin) -> None:
    with writing(db):
        db.write("resources/update", resource=lexicon.name, properties=_origin_properties(origin))


def _origin_properties(origin: Origin) -> dict[str, list[str]]:
    return {"_made_from": [origin.lexicon, origin.method, _ANY_RUN if origin.serves_any_run else ""]}


def replace_references(
    db: Database,
    lexicon: Lexicon,
    references: Iterable[pa.RecordBatch],
    origin: Origin,
    statistics: dict[str, Any],
) -> None:
    """Make `references` (start, end, word, via, score) the resource's only REFERS_TO edges."""
    ends = [np.empty((2, 0), np.int32)]

    def between_nodes(nodes: Array) -> Iterator[pa.Table]:
        for batch in references:
            ends.append(np.array([batch["start"], batch["end"]]))
            yield pa.table(
                [*nodes[ends[-1]], *batch.select(["word", "via", "score"]).columns], STAGED.names
            ).cast(STAGED)

    def write(promise: Promise[None]) -> None:
        with change(db, lexicon.name, "references") as generation:
            nodes, stored = nodes_of(db, lexicon), properties(db, lexicon.name)
            public = {name: statistics[name] for name in ("disambiguator", "edges", "isolated")}
            private = {
                "_references": generation,
                "_statistics": json.dumps(statistics),
                **_origin_properties(origin),
            }
            stage_references(db, generation, between_nodes(nodes), public | private, "_references" in stored)
            cached_array(_ends_file(db, lexicon, stored | private), lambda: np.hstack(ends))
            ends.clear()
            promise({lexicon.name: public | private}, None)

    carry_out_change(db, write)


def load_references(db: Database, lexicon: Lexicon) -> tuple[Array, Array]:
    """The rows at the two ends of each REFERS_TO edge."""

    def read() -> Array:
        with writing(db):
            parts = read_edges(db, "snapshots/references", nodes_of(db, lexicon))
            return np.hstack([np.array([part["start"], part["end"]]) for part in parts])

    start, end = cached_array(_ends_file(db, lexicon, properties(db, lexicon.name)), read)
    return start, end


def _ends_file(db: Database, lexicon: Lexicon, stored: dict[str, Any]) -> Path:
    return snapshot_folder(db, stored) / f"ends-{lexicon.fingerprint}-{stored.get('_references')}"
