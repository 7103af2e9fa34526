"""What follows from a = b and b = c: a contradiction, or a link between a and c."""

from typing import NamedTuple

import numpy as np

from semalign_neo.concepts.clustering import Cause, Clustering, Constraints, Joins
from semalign_neo.runtime.arrays import Array, best_of_each, pack, ranges

MOST_LINKS = 50  # a sense with more is a hub, and would imply thousands of pairs


class Triangle(NamedTuple):
    one: int
    via: int | None  # None for an accepted pair that could not be kept together
    other: int
    strength: float  # of the weaker link
    cause: Cause | None  # None for an implied link


def triangles(
    joins: Joins, linked: Array, constraints: Constraints, clustering: Clustering
) -> list[Triangle]:
    """Each pair once, by its strongest path. `linked` has the packed pairs with a link of any relation."""
    one, via, other, strength = _paths(joins)
    resource, cluster, pair = np.array(constraints.resource), np.array(clustering.cluster), pack(one, other)
    is_implied = (cluster[one] == cluster[other]) & ~np.isin(pair, linked)
    may_clash = np.isin(pair, pack(*np.array([*constraints.apart], int).reshape(-1, 2).T))
    may_clash |= np.isin([one, other], [*constraints.unmatched]).any(axis=0)
    # Two senses of one resource only divide the meaning.
    paths = np.flatnonzero((is_implied | may_clash) & (resource[one] != resource[other]))
    paths = paths[best_of_each(pair[paths], strength[paths])]
    paths = paths[np.argsort(-strength[paths], kind="stable")]
    found = [
        Triangle(pair[0], None, pair[1], 1.0, cause) for pair, cause in clustering.accepted_apart.items()
    ]
    columns = (column[paths].tolist() for column in (one, via, other, strength, is_implied))
    for start, middle, end, weaker, implies in zip(*columns, strict=True):
        if (cause := constraints.between(start, end)) or implies:
            found.append(Triangle(start, middle, end, weaker, cause))
    return found


def _paths(joins: Joins) -> tuple[Array, Array, Array, Array]:
    """Every two links that meet: the lower end, where they meet, the higher end, and the weaker one's strength."""
    via, end = np.r_[joins.one, joins.other], np.r_[joins.other, joins.one]
    order = np.argsort(pack(via, end))
    via, end, strength = via[order], end[order], np.tile(joins.strength, 2)[order]
    links, place = np.bincount(via), np.arange(len(via))
    later = np.where(links[via] <= MOST_LINKS, links.cumsum()[via] - place - 1, 0)
    first, second = np.repeat(place, later), ranges(place + 1, later)
    return end[first], via[first], end[second], np.minimum(strength[first], strength[second])
