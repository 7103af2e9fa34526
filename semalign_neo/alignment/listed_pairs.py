"""Pairs of ids from a user's file, found in two lexicons whichever of them the file names first."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semalign_neo.alignment.comparison import Comparison
from semalign_neo.lexicon import Lexicon
from semalign_neo.runtime.arrays import Array
from semalign_neo.tables.spreadsheets import unguarded

ID_COLUMNS = {"source_id": ["source", "source_key"], "target_id": ["target", "target_key"]}


class Located(NamedTuple):
    source: Array  # rows, or -1
    target: Array
    turned: bool  # the file's first id is the target's

    @property
    def known(self) -> Array:
        return np.asarray((self.source >= 0) & (self.target >= 0))


def both_ways(comparison: Comparison, first: Sequence[str], second: Sequence[str]) -> list[Located]:
    return [
        Located(_rows(comparison.source, one), _rows(comparison.target, other), turned)
        for one, other, turned in ((first, second, False), (second, first, True))
    ]


def likeliest_way(comparison: Comparison, ways: Sequence[Located]) -> Located:
    """The direction that gives more candidates, then more known ids; at a tie, as written."""

    def fit(way: Located) -> tuple[int, int]:
        candidates = way.known & (comparison.candidates.find(way.source, way.target) >= 0)
        return int(candidates.sum()), int((way.source >= 0).sum() + (way.target >= 0).sum())

    return max(ways, key=fit)


def _rows(lexicon: Lexicon, ids: Sequence[str]) -> Array:
    rows = lexicon.rows(ids)
    # A key, or an id behind the apostrophe that keeps a spreadsheet from computing it.
    bare = [unguarded(ids[at]).removeprefix(f"{lexicon.name}:") for at in np.flatnonzero(rows < 0).tolist()]
    rows[rows < 0] = lexicon.rows(bare)
    return rows
