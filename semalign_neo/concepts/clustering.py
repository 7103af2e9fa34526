"""Greedy correlation clustering under constraints. Senses are numbers here, and so are resources."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import fsum
from typing import Literal, NamedTuple, TypeVar

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from semalign_neo.runtime.arrays import Array

Cause = Literal["two synsets", "rejected", "not the same", "far apart", "circular"]
TWO_SYNSETS: Cause = "two synsets"
REJECTED: Cause = "rejected"
NOT_THE_SAME: Cause = "not the same"  # a reviewer called one broader than the other, or only related
FAR_APART: Cause = "far apart"
CIRCULAR: Cause = "circular"  # of a link that would make a concept broader than itself

Pair = tuple[int, int]
Said = TypeVar("Said")
# The other sense of each of its pairs, and what is said of that pair.
BySense = dict[int, list[tuple[int, Said]]]


class Joins(NamedTuple):
    """The exact and close links."""

    one: Array  # the lower number
    other: Array
    strength: Array
    is_accepted: Array  # as exact, by a reviewer

    def components(self, senses: int) -> Array:
        """For each sense, the first of all those that links connect it to."""
        graph = coo_array((np.ones(len(self.one)), (self.one, self.other)), (senses, senses))
        component = connected_components(graph, directed=False)[1]
        return np.asarray(np.unique(component, return_index=True)[1][component])


@dataclass(frozen=True)
class Constraints:
    resource: Sequence[int]  # of each sense
    wordnets: frozenset[int] = frozenset()
    apart: dict[Pair, Cause] = field(default_factory=dict)  # the lower number first
    unmatched: dict[int, set[int]] = field(default_factory=dict)  # the resources where a sense has no match
    # Of each scored pair with a synset: by how much it speaks for their sharing a concept or, below 0, against.
    support: dict[Pair, float] = field(default_factory=dict)

    def between(self, one: int, other: int) -> Cause | None:
        """What speaks against these two senses sharing a concept."""
        first, second = self.resource[one], self.resource[other]
        if first == second and first in self.wordnets:
            return TWO_SYNSETS
        if second in self.unmatched.get(one, ()) or first in self.unmatched.get(other, ()):
            return REJECTED
        return self.apart.get((min(one, other), max(one, other)))

    def contested(self, component: Array) -> Array:
        """Which senses are in a component that may have to be split."""
        resource = np.array(self.resource, int)
        opposed = [*self.apart, *(pair for pair, support in self.support.items() if support < 0)]
        doubtful = component[[*self.unmatched, *(one for one, _ in opposed)]]
        for wordnet in self.wordnets:
            doubtful = np.r_[doubtful, np.flatnonzero(np.bincount(component[resource == wordnet]) > 1)]
        return np.isin(component, doubtful)


class Clustering:
    """Links join their senses' clusters, the accepted ones first and then the strongest.

    No link may bring together two synsets of a wordnet, or a rejected pair. Any but an accepted one also fails
    if the two clusters hold more pairs that are far apart than pairs that are linked, or if the senses that it
    would bring to a synset have, taken together, no support for that.
    """

    def __init__(self, joins: Joins, constraints: Constraints) -> None:
        component = joins.components(len(constraints.resource))
        is_contested = constraints.contested(component)
        # Each is named after one of its senses. A component that nothing speaks against is a cluster as it stands.
        self.cluster: list[int] = np.where(is_contested, np.arange(len(component)), component).tolist()
        self.accepted_apart: dict[Pair, Cause] = {}
        self._members = {sense: [sense] for sense in np.flatnonzero(is_contested).tolist()}
        self._wordnets = sum(1 << resource for resource in constraints.wordnets)
        # Sets of resources, as bits: those that a cluster has, and those that it must not have.
        self._has = [1 << resource for resource in constraints.resource]
        self._bars = [0] * len(self.cluster)
        for sense, resources in constraints.unmatched.items():
            self._bars[sense] = sum(1 << resource for resource in resources)
        order = np.lexsort((joins.other, joins.one, -joins.strength, ~joins.is_accepted))
        order = order[is_contested[joins.one[order]]]
        pairs = list(zip(joins.one[order].tolist(), joins.other[order].tolist(), strict=True))
        self._causes = _by_sense((*dict.fromkeys(pairs).items(), *constraints.apart.items()))
        self._support = _by_sense(each for each in constraints.support.items() if each[0][0] in self._members)
        for (one, other), is_accepted in zip(pairs, joins.is_accepted[order].tolist(), strict=True):
            if self.cluster[one] != self.cluster[other]:
                self._try(one, other, is_accepted)

    def _try(self, one: int, other: int, is_accepted: bool) -> None:
        small, large = self.cluster[one], self.cluster[other]
        if len(self._members[small]) > len(self._members[large]):
            small, large = large, small
        if cause := self._objection(small, large, is_accepted):
            if is_accepted:
                self.accepted_apart[one, other] = cause
            return
        for sense in self._members[small]:
            self.cluster[sense] = large
        self._members[large] += self._members.pop(small)
        self._has[large] |= self._has[small]
        self._bars[large] |= self._bars[small]

    def _objection(self, small: int, large: int, is_accepted: bool) -> Cause | None:
        if self._has[small] & self._has[large] & self._wordnets:
            return TWO_SYNSETS
        if self._has[small] & self._bars[large] or self._has[large] & self._bars[small]:
            return REJECTED
        causes = self._across(self._causes, small, large)
        if REJECTED in causes:
            return REJECTED
        if is_accepted:
            return None
        if NOT_THE_SAME in causes:
            return NOT_THE_SAME
        is_opposed = fsum(self._across(self._support, small, large)) < 0
        return FAR_APART if is_opposed or causes.count(FAR_APART) > causes.count(None) else None

    def _across(self, known: BySense[Said], small: int, large: int) -> list[Said]:
        """What is known of the pairs with a sense in each cluster."""
        return [
            said
            for sense in self._members[small]
            for other, said in known.get(sense, ())
            if self.cluster[other] == large
        ]


def _by_sense(known: Iterable[tuple[Pair, Said]]) -> BySense[Said]:
    by_sense = defaultdict(list)
    for (one, other), said in known:
        by_sense[one].append((other, said))
        by_sense[other].append((one, said))
    return by_sense
