"""Which pairs become links, given the cardinality and the decisions. Senses are numbers here, such as rows."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from semalign_neo.decisions.cardinality import constrain, limits
from semalign_neo.decisions.standing import senses_used_up, subjects_of
from semalign_neo.records import ACCEPT, Decision
from semalign_neo.runtime.arrays import Array, best_of_each, pack, positions

Numbers = Callable[[list[str]], Array]  # the number of each id, or -1, as `Lexicon.rows` gives


class Pairs(NamedTuple):
    source: Array
    target: Array

    @classmethod
    def of(cls, ids: Sequence[tuple[str | None, str | None]], source: Numbers, target: Numbers) -> Self:
        return cls(source([pair[0] or "" for pair in ids]), target([pair[1] or "" for pair in ids]))

    def take(self, places: Array) -> "Pairs":
        return Pairs(self.source[places], self.target[places])

    def among(self, others: "Pairs") -> Array:
        # -1 cannot be packed.
        ours, theirs = (pack(source + 1, target + 1) for source, target in (self, others))
        return positions(np.sort(theirs), ours) >= 0

    def touching(self, others: "Pairs", by_source: bool = True, by_target: bool = True) -> Array:
        """Which of these share a sense with one of the others."""
        return (by_source & np.isin(self.source, others.source)) | (
            by_target & np.isin(self.target, others.target)
        )


NO_PAIRS = Pairs(np.empty(0, np.int64), np.empty(0, np.int64))


@dataclass(frozen=True)
class Rulings:
    """The decisions in force, as arrays. Each method says something of every pair that it is given."""

    accepted: Pairs = NO_PAIRS
    refused: Pairs = NO_PAIRS  # the rejected pairs, and the senses with no match, whose other side is -1
    used_up: Pairs = NO_PAIRS

    @classmethod
    def of(cls, decisions: Iterable[Decision], source: Numbers, target: Numbers) -> Self:
        in_force = [decision for decision in decisions if not decision.stale]
        accepted = [decision for decision in in_force if decision.verdict == ACCEPT]
        refused = [decision.pair for decision in in_force if decision.verdict != ACCEPT]
        ids = [decision.pair for decision in accepted], refused, list(map(senses_used_up, accepted))
        return cls(*(Pairs.of(some, source, target) for some in ids))

    def forbid(self, pairs: Pairs) -> Array:
        """A reviewer rejected the pair, or said that one of its senses has no match."""
        near = pairs.touching(self.refused)  # most often few are
        subjects = subjects_of(*pairs.take(near), np.full(near.sum(), -1))
        near[near.nonzero()] = np.any([Pairs(*subject).among(self.refused) for subject in subjects], axis=0)
        return near

    def decide(self, pairs: Pairs) -> Array:
        return pairs.among(self.accepted) | self.forbid(pairs)

    def with_heirs(self, pairs: Pairs, linked: Array, strength: Array, turned: bool) -> Array:
        """`linked`, and for each term whose link is forbidden, its strongest pair that is not.

        The terms are the source's senses or, if `turned`, the target's. A pair of no `strength` is never linked.
        """
        terms, forbidden, linked = pairs[turned], self.forbid(pairs), linked.copy()
        heirs = np.flatnonzero(np.isin(terms, terms[linked & forbidden]) & ~forbidden & (strength > 0))
        linked[heirs[best_of_each(terms[heirs], strength[heirs])]] = True
        return linked

    def overrule(self, pairs: Pairs, cardinality: str) -> Array:
        """No method may link the pair: it is decided, or an accepted link has used up one of its senses."""
        return self.decide(pairs) | pairs.touching(self.used_up, *limits(cardinality))


class Selection(NamedTuple):
    """Places among the pairs, in ascending order."""

    standing: Array  # the method's links, without the accepted pairs, which have links of their own
    proposed: Array  # those, and the links that it would have made but for a decision, kept for an undo


def select(
    pairs: Pairs,
    strength: Array,
    cardinality: str,
    rulings: Rulings | None = None,
    *,
    fixed: Pairs = NO_PAIRS,
) -> Selection:
    """Of distinct pairs that a method would link, the set of greatest total strength that is allowed.

    The `fixed` links stay whatever happens, and use up their senses. A pair that the decisions overrule frees
    its senses for its rivals.
    """

    def best(allowed: Array) -> Array:
        places = np.flatnonzero(allowed)
        return np.asarray(places[constrain(*pairs.take(places), strength[places], cardinality)])

    free = ~pairs.touching(fixed, *limits(cardinality))
    own = best(free)
    if rulings is None or not (overruled := rulings.overrule(pairs, cardinality)).any():
        return Selection(own, own)
    standing = best(free & ~overruled)
    return Selection(standing, np.union1d(standing, own))
