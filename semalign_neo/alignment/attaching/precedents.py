"""What the target's senses teach by example: under which parents those with a given genus or name stand."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from semalign_neo.alignment.search.hierarchy import Hierarchy
from semalign_neo.alignment.search.index import SenseIndex
from semalign_neo.alignment.search.terms import Terms
from semalign_neo.runtime.arrays import Array, unit_rows
from semalign_neo.runtime.files import cached_table
from semalign_neo.text.words import key

CUES = ("genus", "head", "ending")
_RIDGE = 3.0


def cues_of(index: SenseIndex, terms: Terms) -> pa.Table:
    """Each term's genus, the last word of its name, and that word's last letters, as in "-itis"."""
    heads = [key(lemmas[0]).partition(" of ")[0].rpartition(" ")[2] for lemmas in terms.lemmas]
    endings = [head[-4:] if len(head) > 5 else "" for head in heads]
    return pa.table([pa.array(words, pa.string()) for words in (index.genera(terms), heads, endings)], CUES)


def own_cues(index: SenseIndex) -> pa.Table:
    blocks = (cues_of(index, Terms.of(index.lexicon, rows)) for rows in index.lexicon.blocks())
    return cached_table(index.cache_path("cues"), lambda: pa.concat_tables(blocks))


class Precedents:
    def __init__(self, index: SenseIndex, hierarchy: Hierarchy, projection: Array) -> None:
        self._index, self._hierarchy, self._projection = index, hierarchy, projection
        self._cues = own_cues(index)

    def counts(self, cue: str, words: pa.ChunkedArray) -> csr_array:
        """Words by senses: how many of the sense's children have the word as this cue."""
        asked = pc.unique(words.filter(pc.not_equal(words, "")))
        ours, theirs = (
            pc.index_in(side, asked).fill_null(-1).to_numpy() for side in (words, self._cues[cue])
        )
        having = np.flatnonzero(theirs >= 0)
        cells = np.ones(len(having), np.float32), (theirs[having], having)
        return (csr_array(cells, shape=(len(asked) + 1, len(theirs))) @ self._hierarchy.parents)[ours]

    def expected_parents(self, vectors: Array, cues: pa.Table) -> Array:
        """The vector that each term's parent would have."""
        return unit_rows(_inputs(self._index, vectors, cues) @ self._projection)


def fit_projection(index: SenseIndex, hierarchy: Hierarchy) -> Array:
    """Ridge regression from a sense and its cues to its parent."""
    parents, vectors, cues = hierarchy.parents, index.vectors, own_cues(index)
    children = np.flatnonzero(np.diff(parents.indptr))
    width = vectors.shape[1]
    gram, moments = _RIDGE * np.eye(3 * width), np.zeros((3 * width, width))
    for rows in np.array_split(children, len(children) // 10_000 + 1):
        inputs = _inputs(index, vectors[rows], cues.take(rows))
        gram += inputs.T @ inputs
        moments += inputs.T @ unit_rows(parents[rows] @ vectors)
    return np.linalg.solve(gram, moments).astype(np.float32)


def _inputs(index: SenseIndex, vectors: Array, cues: pa.Table) -> Array:
    return np.hstack([vectors, *(index.encode(cues[cue].to_pylist()) for cue in ("genus", "head"))])
