"""Operations on runs and groups in flat arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def ranges(starts: Array, counts: Array) -> Array:
    """The concatenation of `range(start, start + count)` for each start and count."""
    return np.repeat(starts - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())


def pack(high: Array, low: Array) -> Array:
    """Two 32-bit numbers as one, which sorts as the pair would."""
    return high.astype(np.int64) << 32 | low.astype(np.int64)


def unpack(packed: Array) -> tuple[Array, Array]:
    return packed >> 32, packed & 0xFFFFFFFF


def positions(ordered: Array, wanted: Array) -> Array:
    """Where each wanted value stands in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    found = np.searchsorted(ordered, wanted).clip(max=len(ordered) - 1)
    return np.where(ordered[found] == wanted, found, -1)


def best_of_each(groups: Array, values: Array) -> Array:
    """The index of each group's greatest value, in group order. Ties go to the earliest, and NaN loses."""
    order = np.lexsort((-values, groups))
    return order[np.flatnonzero(np.diff(groups[order], prepend=-1))]


def greatest_of_each(groups: Array, values: Array, count: int, least: float = np.nan) -> Array:
    """The greatest value in each of `count` groups, as float32. NaN counts only where there is no other."""
    greatest = np.full(count, least, np.float32)
    np.fmax.at(greatest, groups, values.astype(np.float32))
    return greatest


def places_within(groups: Array, values: Array) -> Array:
    """Each value's place among its group's, from 0 for the greatest. Ties go to the earlier."""
    order = np.lexsort((-values, groups))
    places = np.empty(len(groups), np.int64)
    places[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return places


def unit_rows(vectors: Array) -> Array:
    """Rows of length one. A zero row stays so."""
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9), np.float32)
