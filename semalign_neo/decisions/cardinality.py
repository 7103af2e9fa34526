"""How many links a sense may have."""

from typing import cast, get_args

import numpy as np

from semalign_neo.decisions import Cardinality
from semalign_neo.errors import require_choice
from semalign_neo.runtime.arrays import Array, best_of_each, pack, positions

CARDINALITIES: tuple[str, ...] = get_args(Cardinality)


def limits(cardinality: str) -> tuple[bool, bool]:
    """Whether a source sense, and whether a target sense, may have only one link."""
    require_choice(cardinality, "a cardinality", CARDINALITIES)
    return cardinality.endswith("-one"), cardinality.startswith("one-")


def one_for_each_term(cardinality: str, turned: bool) -> Cardinality:
    """Stricter, so that each of the source's senses has one link at most or, if `turned`, each of the target's."""
    sources, targets = cardinality.split("-to-")
    return cast(Cardinality, f"one-to-{targets}" if turned else f"{sources}-to-one")


def constrain(source: Array, target: Array, strength: Array, cardinality: str) -> Array:
    """Which of these distinct links to keep: the set of greatest total strength that the cardinality allows."""
    one_target, one_source = limits(cardinality)
    if not len(source) or not (one_target or one_source):
        return np.arange(len(source))
    if one_target != one_source:
        return np.sort(best_of_each(source if one_target else target, strength))
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    # A synset spans words, so the assignment is solved over all links at once. Each source also has a
    # column of its own that stands for no link.
    (_, row), (targets, column) = (np.unique(side, return_inverse=True) for side in (source, target))
    alone = np.arange(row.max() + 1)
    # Whole numbers, since the solver can cycle on rounding errors.
    weights = np.r_[np.rint(strength.clip(0) * 1e6) + 2, np.ones(len(alone))]
    cells = np.r_[row, alone].astype(np.int32), np.r_[column, len(targets) + alone].astype(np.int32)
    chosen = np.sort(pack(*min_weight_full_bipartite_matching(csr_array((weights, cells)), maximize=True)))
    return np.flatnonzero(positions(chosen, pack(row, column)) >= 0)
