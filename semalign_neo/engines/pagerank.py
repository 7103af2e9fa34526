"""Personalized PageRank for a batch of walks: a push from the seeds, then sweeps over the residual."""

import threading

import numpy as np
from scipy.sparse import csr_array

from semalign_neo.engines import DAMPING
from semalign_neo.engines.graph import Graph
from semalign_neo.engines.lanes import LANES, aligned_zeros, inner_kernel, kernel, spread, store
from semalign_neo.engines.layout import Layout, lay_out
from semalign_neo.engines.push import push
from semalign_neo.engines.sweeps import Sparse, read_scores, sweep

_PUSHED_ARCS = 2000
_CONVERGED = 28  # sweeps that reach the precision of float32
_SMALL = 100_000  # arcs, up to which those sweeps cost next to nothing
_TOLERANCE = 0.004


def shared_bytes(graph: Graph) -> int:
    """The graph and its layout."""
    return 8 * len(graph.indices) + 40 * graph.size


def working_bytes(graph: Graph, length: int) -> int:
    """What a thread holds to walk `graph`, at most: its state, its slots, and a batch of signatures."""
    return graph.size * (2 * LANES + 12) + 4 * LANES * length + 8 * LANES * LANES * _PUSHED_ARCS


class Solver:
    """A graph made ready for walking. Threads may share it."""

    def __init__(self, graph: Graph) -> None:
        self._arcs = graph.indptr, graph.indices, (1 / np.maximum(graph.degree, 1)).astype(np.float32)
        self._layout = lay_out(graph)
        self._thread = threading.local()
        self.sweeps = _CONVERGED
        # Sweeps of a large graph wait on memory, so its residual part is held as bfloat16.
        self._precision = np.uint16 if len(graph.indices) > _SMALL else np.float32
        if len(graph.indices) > _SMALL:
            self._calibrate()

    def solve(self, seeds: csr_array, keep: np.ndarray | None) -> np.ndarray:
        """The signatures of up to thirty-two rows of `seeds`, at the nodes `keep` or at all."""
        layout, own = self._layout, self._thread
        size = len(layout.place)
        if not hasattr(own, "state"):
            own.state = aligned_zeros(size * LANES, self._precision)
            own.sparse = [
                Sparse(np.zeros(size, np.uint32), aligned_zeros((size + 1) * LANES)) for _ in range(2)
            ]
            own.scratch = np.zeros(size, np.float32)
        residual, settled = own.sparse
        rows = seeds.indptr.astype(np.int64), seeds.indices.astype(np.int64), seeds.data.astype(np.float32)
        guess, elsewhere = _start(*self._arcs, layout, residual, settled, *rows, own.scratch)
        sweep(layout, own.state, residual, 0, layout.rest, guess, self.sweeps)
        # The other components are small, and stay zero unless a seed is in one.
        sweep(layout, own.state, residual, layout.rest, size, guess * 0, _CONVERGED if elsewhere else 1)
        places = layout.place if keep is None else layout.place[keep]
        signatures = np.empty((seeds.shape[0], len(places)), np.float32)
        read_scores(layout, own.state, residual, settled, places, keep is not None, signatures)
        return signatures

    def _calibrate(self) -> None:
        """Take the fewest sweeps that are enough on this graph, judged by walks that depend on it alone.

        The error is relative and weighted by 1/rank, as Weighted Overlap feels it. Well-connected graphs
        need four or five; those with long paths need more.
        """
        layout = self._layout
        nodes = np.flatnonzero(layout.place < layout.rest)
        probes = nodes[np.linspace(0, len(nodes) - 1, LANES).astype(int)]
        seeds = csr_array((np.ones(LANES), probes, np.arange(LANES + 1)), shape=(LANES, len(layout.place)))
        self.sweeps = _CONVERGED // 2
        exact = self.solve(seeds, None)
        # Ranks spaced evenly in their logarithm give the weighting.
        ranks = np.geomspace(1, len(nodes), 1000).astype(int)
        sample = np.array([np.argsort(signature)[-ranks] for signature in exact])
        expected = np.take_along_axis(exact, sample, 1)
        del exact
        for self.sweeps in range(4, _CONVERGED // 2 + 1):
            found = np.take_along_axis(self.solve(seeds, None), sample, 1)
            if np.minimum(abs(found - expected) / (expected + 1e-12), 1).mean() < _TOLERANCE:
                break


@inner_kernel
def _fill(sparse: Sparse, places: np.ndarray, lanes: np.ndarray, values: np.ndarray) -> None:
    """Slots go in the order of places, so that a sweep reads them as one stream."""
    sparse.slot[:] = 0
    for k in range(len(places)):
        if values[k]:
            sparse.slot[places[k]] = 1
    last = 0
    for place in range(len(sparse.slot)):
        last += LANES * sparse.slot[place]
        sparse.slot[place] *= last
    for slot in range(LANES, last + 1, LANES):
        store(sparse.values, slot, spread(0))
    for k in range(len(places)):
        if values[k]:
            sparse.values[sparse.slot[places[k]] + lanes[k]] = values[k]


@kernel
def _start(
    indptr: np.ndarray,
    indices: np.ndarray,
    share: np.ndarray,
    layout: Layout,
    residual: Sparse,
    settled: Sparse,
    rows: np.ndarray,
    seeds: np.ndarray,
    weights: np.ndarray,
    scratch: np.ndarray,
) -> tuple[np.ndarray, bool]:
    """Push each walk, filling `settled` with scores and `residual` with what is left to spread.

    Returns each lane's first guess, and whether a walk starts outside the largest component.
    """
    most = len(seeds) + LANES * 2 * _PUSHED_ARCS
    places, lanes, amounts = (
        np.empty(most, np.uint32),
        np.empty(most, np.uint8),
        np.empty((2, most), np.float32),
    )
    guess, count = np.zeros(LANES, np.float32), 0
    for lane in range(len(rows) - 1):
        row = slice(rows[lane], rows[lane + 1])
        touched, scores, left = push(indptr, indices, share, seeds[row], weights[row], _PUSHED_ARCS, scratch)
        mass = 0.0
        for k in range(len(touched)):
            places[count], lanes[count] = layout.place[touched[k]], lane
            amounts[0, count], amounts[1, count] = scores[k], left[k]
            mass += left[k] if places[count] < layout.rest else 0
            count += 1
        # The stationary distribution with the right mass: the part that sweeps would be slowest to find.
        guess[lane] = mass / ((1 - DAMPING) * layout.volume)
    _fill(settled, places[:count], lanes, amounts[0])
    _fill(residual, places[:count], lanes, amounts[1])
    return guess, bool((places[:count] >= layout.rest).any())
