"""What follows from a = b and b = c: a contradiction, or a link between a and c."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from semalign_neo.concepts.clustering import Cause, Clustering, Constraints, Joins
from semalign_neo.runtime.arrays import Array, best_of_each, pack, ranges

MOST_LINKS = 50  # a sense with more is a hub, and would imply thousands of pairs


class Finding(Struct, frozen=True, gc=False):
    """Two senses, by their keys, that are each linked to the sense `via`.

    A `cause` speaks against their being the same. With no `via`, it speaks against a link between them.
    """

    source: str
    via: str | None
    target: str
    confidence: float  # of the weaker link, or its score
    cause: Cause | None


def triangles(
    joins: Joins, linked: Array, constraints: Constraints, clustering: Clustering, keys: Sequence[str]
) -> list[Finding]:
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
    accepted = clustering.accepted_apart.items()
    found = [Finding(keys[start], None, keys[end], 1.0, cause) for (start, end), cause in accepted]
    columns = (column[paths].tolist() for column in (one, via, other, strength, is_implied))
    for start, middle, end, weaker, implies in zip(*columns, strict=True):
        if (cause := constraints.between(start, end)) or implies:
            found.append(Finding(keys[start], keys[middle], keys[end], weaker, cause))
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
