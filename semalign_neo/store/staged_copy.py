"""What an import stages, kept as columns while that is small, so that it need not be read back from Neo4j."""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semalign_neo.lexicon import CATEGORIES, CHUNK, FORMS, RELATIONS, SENSES, save_lexicon
from semalign_neo.records import Resource
from semalign_neo.runtime.files import cached_array

LARGEST_COPY = 64 * 2**20  # bytes; an import's memory does not grow with a resource past this


class StagedCopy:
    """Senses are known here by their order of arrival."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._parts = {schema: [schema.empty_table()] for schema in (SENSES, RELATIONS, CATEGORIES, FORMS)}
        self._bytes = 0

    def add(self, schema: pa.Schema, rows: Sequence[dict[str, Any] | tuple[Any, ...]]) -> None:
        """Rows of one of a Lexicon's four tables."""
        if self._parts:
            self._parts[schema].append(part := pa.Table.from_struct_array(pa.array(rows, pa.struct(schema))))
            self._bytes += part.nbytes
        if self._bytes > LARGEST_COPY:
            self.give_up()

    def give_up(self) -> None:
        """Keep nothing from now on."""
        self._parts.clear()

    def save(self, resource: Resource, nodes: Iterable[int]) -> None:
        """As the snapshot that reading back would make. `nodes` are Neo4j's ids of the senses."""
        if not self._parts:
            return
        senses, relations, categories, forms = (
            pa.concat_tables(self._parts.pop(schema)).combine_chunks() for schema in list(self._parts)
        )
        order = pc.sort_indices(senses["id"]).to_numpy()
        row = np.argsort(order).astype(np.int32)
        relations = pa.table(
            [row[relations["start"]], row[relations["end"]], relations["type"]], RELATIONS.names
        )
        categories = pa.table([row[categories["start"]], categories["name"]], CATEGORIES.names)
        chunks = (senses.take(order[first : first + CHUNK]) for first in range(0, len(order), CHUNK))
        shutil.rmtree(self._folder.parent, ignore_errors=True)
        cached_array(self._folder / "nodes", lambda: np.array(nodes, np.int64)[order])
        save_lexicon(
            self._folder, resource, (chunk.to_batches()[0] for chunk in chunks), relations, categories, forms
        )
