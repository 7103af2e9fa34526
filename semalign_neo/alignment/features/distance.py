"""Dijkstra-WSA's distance: the hops between two senses once bridges join the two resources' graphs.

Each graph has its resource's own relations and monosemous links. `distance@500` sets φ to 500.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.features.table import Columns, FeatureTable
from semalign_neo.engines.graph import Graph
from semalign_neo.lexicon import Lexicon
from semalign_neo.ontologization.disambiguators import PHI
from semalign_neo.ontologization.network import monosemous_network
from semalign_neo.ontologization.vocabulary import MENTIONS
from semalign_neo.runtime.arrays import Array
from semalign_neo.runtime.files import cached_array, fingerprint


def compute(table: FeatureTable, names: Sequence[str], variant: str) -> Columns:
    comparison, networks = table.comparison, table.comparison.networks
    if networks is None:
        return table.missing(names)
    phi = int(variant or PHI)
    graph = cache(lambda: joined_graph(comparison, phi))

    def score(block: FeatureTable) -> Columns:
        sources, targets = block.candidates.source, block.candidates.target + len(comparison.source)
        return {"distance": networks.engine.distances(graph(), sources, targets)}

    return table.cached(names, (MENTIONS, networks.engine.name, phi), score, block=100_000)


def joined_graph(comparison: Comparison, phi: int = PHI) -> Graph:
    """Nodes: the source's rows, then the target's rows, then both resources' categories."""
    source, target = comparison.source, comparison.target
    bridges = comparison.candidates.landmarks
    edges = [np.array([bridges[0], bridges[1] + len(source)])]
    size = len(source) + len(target)
    for lexicon, first in ((source, 0), (target, len(source))):
        own = _monosemous_edges(comparison, lexicon, phi)
        edges.append(np.where(own < len(lexicon), own + first, own - len(lexicon) + size))
        size = max(size, edges[-1].max(initial=0) + 1)
    return Graph.from_edges(int(size), *np.hstack(edges))


def _monosemous_edges(comparison: Comparison, lexicon: Lexicon, phi: int) -> Array:
    def edges() -> Array:
        return np.array(monosemous_network(comparison.vocabulary(lexicon), phi).edges(), np.int32)

    name = fingerprint("monosemous", MENTIONS, lexicon.fingerprint, phi)
    return np.asarray(cached_array(comparison.cache and comparison.cache / "mentions" / name, edges))
