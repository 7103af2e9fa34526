"""How alike the glosses of one word are, for many words at once.

A word's own senses are the only corpus, so no other word changes a result.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csc_array, csr_array

from semalign_neo.runtime.arrays import Array, pack, ranges, unpack

_ROWS_AT_ONCE = 32  # of one word: bounds the matrix of their words by the other side's


@dataclass(frozen=True)
class Matrices:
    """The cells of many words' matrices. A *line* is a row or a column: all rows come first, then all columns.

    Cells are in the order of their rows, and the rows and the columns are each in the order of their words.
    """

    row: Array  # for each cell, its two lines
    column: Array
    word: Array  # for each line; the words are numbered from 0
    sense: Array

    @classmethod
    def of(cls, word: Array, source: Array, target: Array) -> "Matrices":
        """From each cell's word and two senses."""
        word = np.unique(word, return_inverse=True)[1]
        (rows, row), (columns, column) = (
            np.unique(pack(word, side), return_inverse=True) for side in (source, target)
        )
        return cls(row, column + len(rows), *unpack(np.r_[rows, columns]))

    @cached_property
    def rows(self) -> int:
        return int(self.row[-1]) + 1

    def rarity(self, words: Array, counts: Array) -> Array:
        """The weight of something that so many of a word's senses have."""
        return np.asarray(np.log((np.bincount(self.word)[words] + 4) / counts))


def cosines(vectors: Array, left: Array, right: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->i", vectors[left], vectors[right], dtype=np.float32))


def bag_cosines(matrices: Matrices, bags: csr_array) -> Array:
    """For each cell, the cosine of its two lines' sets of items, of which the rare ones weigh more."""
    lines, items = bags.shape
    line = np.repeat(np.arange(lines), np.diff(bags.indptr))
    # One sort brings together the lines of a word that have an item.
    item_of_word, line = np.divmod(
        np.sort((matrices.word[line] * items + bags.indices) * lines + line), lines
    )
    starts = np.flatnonzero(np.diff(item_of_word, prepend=-1, append=-1))
    counts = np.diff(starts)
    weights = np.repeat(matrices.rarity(matrices.word[line[starts[:-1]]], counts), counts)
    lengths = np.sqrt(np.bincount(line, weights**2, lines)).clip(1e-9)
    shared = np.repeat(counts > 1, counts)
    weighted = csc_array(
        (weights[shared], line[shared], np.r_[0, np.cumsum(counts[counts > 1])]),
        shape=(lines, (counts > 1).sum()),
    ).tocsr()
    products = weighted[: matrices.rows] @ weighted.T
    products.sort_indices()
    return products[matrices.row, matrices.column] / (lengths[matrices.row] * lengths[matrices.column])


def coverages(matrices: Matrices, vectors: Array, words: Array, sizes: Array) -> tuple[Array, Array]:
    """For each cell and side, how near its gloss words are to the nearest of the other's, weighted by rarity.

    `words` holds line after line, `sizes` of them each, as rows of `vectors`.
    """
    line = np.repeat(np.arange(len(sizes)), sizes)
    _, which, counts = np.unique(pack(matrices.word[line], words), return_inverse=True, return_counts=True)
    weights = matrices.rarity(matrices.word[line], counts[which])
    weights = (weights / np.bincount(line, weights)[line]).astype(np.float32)
    starts, rows = np.r_[0, np.cumsum(sizes)], matrices.rows

    # A tile is some rows of one word by all its columns.
    row_word = matrices.word[:rows]
    first_rows = np.flatnonzero(
        ranges(np.zeros(row_word[-1] + 1, int), np.bincount(row_word)) % _ROWS_AT_ONCE == 0
    )
    columns = (
        rows + np.searchsorted(matrices.word[rows:], row_word[first_rows], side) for side in ("left", "right")
    )
    tiles = np.array([first_rows, np.r_[first_rows[1:], rows], *columns])
    of_rows, of_columns = [], []
    for (top, bottom, left, right), (a, b, c, d) in zip(
        tiles.T.tolist(), starts[tiles].T.tolist(), strict=True
    ):
        near = vectors[words[a:b]] @ vectors[words[c:d]].T
        down, across = starts[top:bottom] - a, starts[left:right] - c
        of_rows.append(
            np.add.reduceat(np.maximum.reduceat(near, across, 1) * weights[a:b, None], down, 0).ravel()
        )
        of_columns.append(
            np.add.reduceat(np.maximum.reduceat(near, down, 0) * weights[c:d], across, 1).ravel()
        )
    top, _, left, right = tiles[:, np.searchsorted(first_rows, matrices.row, "right") - 1]
    offsets = np.r_[0, np.cumsum((tiles[1] - tiles[0]) * (tiles[3] - tiles[2]))]
    cells = (
        offsets[np.searchsorted(first_rows, top)]
        + (matrices.row - top) * (right - left)
        + matrices.column
        - left
    )
    return np.concatenate(of_rows)[cells], np.concatenate(of_columns)[cells]
