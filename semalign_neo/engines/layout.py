"""A graph renumbered for sweeping."""

from typing import NamedTuple

import numpy as np

from semalign_neo.engines.graph import Graph, sort_few
from semalign_neo.engines.lanes import LANES, kernel

# How many arcs ahead a sweep asks for the values that it will need.
AHEAD = 48


class Layout(NamedTuple):
    """The largest component has the places before `rest`. Degrees rise, so the hubs lie together in cache."""

    place: np.ndarray  # of each node
    rest: int
    volume: float  # the largest component's sum of degrees
    indptr: np.ndarray
    higher: np.ndarray  # each place's first arc to a higher place
    offsets: np.ndarray  # for each arc, where its end's lanes start


def lay_out(graph: Graph) -> Layout:
    largest = graph.component == np.bincount(graph.component, graph.degree).argmax()

    def arrange(*keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        place = np.empty(graph.size, np.uint32)
        place[np.lexsort((*keys, graph.degree, ~largest))] = np.arange(graph.size)
        lower, rarest = _neighbours(graph.indptr, graph.indices, place)
        return place, lower, rarest

    # Runs of nodes with equal counts let the processor predict where each loop ends. Ordering a run by its
    # nodes' rarest neighbour puts side by side what that neighbour reads.
    _, lower, rarest = arrange()
    place, lower, _ = arrange(rarest, lower)
    indptr = np.zeros(graph.size + 1, np.uint32)
    indptr[place + 1] = graph.degree
    np.cumsum(indptr, out=indptr)
    higher = indptr[:-1].copy()
    higher[place] += lower
    return Layout(
        place=place,
        rest=int(largest.sum()),
        volume=max(float(graph.degree[largest].sum()), 1.0),
        indptr=indptr,
        higher=higher,
        offsets=_offsets(graph.indptr, graph.indices, place, indptr),
    )


@kernel
def _neighbours(indptr: np.ndarray, indices: np.ndarray, place: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each node, how many of its neighbours have a lower place, and the lowest of their places."""
    lower, rarest = np.zeros(len(place), np.uint32), np.full(len(place), len(place), np.uint32)
    for node in range(len(place)):
        for arc in range(indptr[node], indptr[node + 1]):
            lower[node] += place[indices[arc]] < place[node]
            rarest[node] = min(rarest[node], place[indices[arc]])
    return lower, rarest


@kernel
def _offsets(indptr: np.ndarray, indices: np.ndarray, place: np.ndarray, placed: np.ndarray) -> np.ndarray:
    offsets = np.zeros(len(indices) + AHEAD, np.uint32)
    for node in range(len(place)):
        own = offsets[placed[place[node]] : placed[place[node] + 1]]
        for k in range(len(own)):
            own[k] = place[indices[indptr[node] + k]] * LANES
        sort_few(own)
    return offsets
