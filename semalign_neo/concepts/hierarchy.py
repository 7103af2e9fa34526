"""Edges from narrower to broader concepts, none of which leads back to where it began."""

from collections import defaultdict
from collections.abc import Sequence

from semalign_neo.concepts.clustering import CIRCULAR, Pair
from semalign_neo.concepts.triangles import Finding

Narrower = tuple[int, int, float, bool]  # the narrower sense, the broader, the strength, and whether reviewed


def hierarchy(
    links: list[Narrower], cluster: Sequence[int], keys: Sequence[str]
) -> tuple[dict[Pair, tuple[float, bool]], list[Finding]]:
    """For two clusters, their strongest link's strength and whether it is reviewed; and the links left out."""
    edges: dict[Pair, tuple[float, bool]] = {}
    above: dict[int, list[int]] = defaultdict(list)
    circular = []
    for start, end, strength, reviewed in sorted(links, key=lambda link: (-link[2], not link[3], link[:2])):
        narrower, broader = pair = cluster[start], cluster[end]
        if pair in edges or (narrower == broader and not reviewed):
            continue
        if _leads_to(above, broader, narrower):
            circular.append(Finding(keys[start], None, keys[end], strength, CIRCULAR))
        else:
            edges[pair] = strength, reviewed
            above[narrower].append(broader)
    return edges, circular


def _leads_to(above: dict[int, list[int]], start: int, goal: int) -> bool:
    reached, newest = {start}, {start}
    while newest and goal not in reached:
        newest = {broader for each in newest for broader in above.get(each, ())} - reached
        reached |= newest
    return goal in reached
