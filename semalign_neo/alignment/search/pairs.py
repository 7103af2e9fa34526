"""Values for pairs of a term and a sense: as columns beside packed pairs, or as sparse matrices of terms by senses."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from semalign_neo.runtime.arrays import Array, greatest_of_each, pack, places_within, positions
from semalign_neo.similarity.ranking import Ranker

_TEMPERATURE = 0.06


@dataclass
class Options:
    """The senses among which some terms choose, sorted by term and row, with the evidence for each."""

    terms: Array
    rows: Array
    features: dict[str, Array]
    origins: Array
    via: Array  # the word that led to each, or None

    def __post_init__(self) -> None:
        self.features = {name: np.asarray(values, np.float32) for name, values in self.features.items()}

    @property
    def pairs(self) -> Array:
        return pack(self.terms, self.rows)

    def only(self, kept: Array) -> Self:
        features = {name: values[kept] for name, values in self.features.items()}
        return type(self)(self.terms[kept], self.rows[kept], features, self.origins[kept], self.via[kept])

    def adding(self, features: Mapping[str, Array]) -> Self:
        return replace(self, features={**self.features, **features})

    def shortlist(self, ranker: Ranker, count: int, least: float) -> tuple[Self, Array]:
        """Those among their term's first `count` and above `least`, and their probabilities. Each term keeps one."""
        probabilities = ranker.probabilities(self.features, self.terms)
        places = places_within(self.terms, probabilities)
        kept = (places == 0) | (places < count) & (probabilities > least)
        return self.only(kept), probabilities[kept]


def greatest(pairs: Array, keys: Array, values: Array) -> Array:
    """For each of the sorted `pairs`, the greatest of the values whose key it is, and at least 0."""
    return greatest_of_each(positions(pairs, keys), values, len(pairs) + 1, 0)[:-1]


def shortfall(terms: Array, values: Array) -> Array:
    """How far each value is below the best of its term's."""
    return np.asarray(greatest_of_each(terms, values, terms.max(initial=0) + 1)[terms] - values, np.float32)


def pairs_of(matrix: csr_array) -> Array:
    """In the order of `matrix.data`."""
    cells = matrix.tocoo()
    return pack(cells.row, cells.col)


def values_at(matrix: csr_array, terms: Array, rows: Array) -> Array:
    matrix.sort_indices()
    return np.asarray(np.r_[matrix.data, 0][positions(pairs_of(matrix), pack(terms, rows))])


def as_matrix(terms: Array, rows: Array, values: Array, shape: tuple[int, int]) -> csr_array:
    """Without the values that are nearly 0."""
    kept = values > 0.003
    return csr_array((values[kept].astype(np.float32), (terms[kept], rows[kept])), shape=shape)


def votes(terms: Array, cosines: Array) -> Array:
    """The softmax of each term's cosines."""
    odds = np.exp(cosines.astype(float) / _TEMPERATURE)
    return np.asarray(odds / np.bincount(terms, odds)[terms])


def strongest(matrix: csr_array, count: int) -> csr_array:
    """The greatest values of each row."""
    cells = matrix.tocoo()
    kept = places_within(cells.row, cells.data) < count
    return csr_array((cells.data[kept], (cells.row[kept], cells.col[kept])), shape=matrix.shape)
