"""Measures of predicted links, their bootstrap intervals, and tests between two methods."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import stats

from semalign_neo.runtime.arrays import Array

MEASURES = ("precision", "recall", "f1", "accuracy")
RESAMPLES = 2_000
Interval = tuple[float, float]


@dataclass(frozen=True)
class Measures:
    """A measure with nothing to divide by is 0."""

    precision: float
    recall: float
    f1: float
    accuracy: float
    true_links: int
    false_links: int
    misses: int
    true_non_links: int

    @classmethod
    def of(cls, gold: Array, predicted: Array) -> Self:
        counts = _outcomes(gold, predicted).sum(axis=1)
        return cls(*_measures(counts).tolist(), *counts.tolist())


def resampled(gold: Array, predicted: Array, groups: Array, seed: int) -> Array:
    """Each measure on each resample. Whole groups are drawn, since the pairs of one lemma are not independent.

    One seed gives every method the same resamples, so that their differences are paired.
    """
    groups = np.unique(groups, return_inverse=True)[1]
    counts = [np.bincount(groups, outcome) for outcome in _outcomes(gold, predicted)]
    if not groups.any():
        return np.full((len(MEASURES), 1), np.nan)
    return stats.bootstrap(
        counts,
        lambda *drawn, axis: _measures(np.array([each.sum(axis) for each in drawn])),
        n_resamples=RESAMPLES,
        batch=max(1, 2**21 // len(counts[0])),
        paired=True,
        method="percentile",
        rng=seed,
    ).bootstrap_distribution


def interval(samples: Array) -> Interval | None:
    """The middle 95%, or None where there was only one group to draw."""
    low, high = np.percentile(samples, [2.5, 97.5]).tolist()
    return None if np.isnan(low) else (low, high)


def mcnemar(right: Array, other_right: Array) -> float:
    """The exact two-sided p-value that two methods err equally often on the same pairs."""
    wins, differing = int((right & ~other_right).sum()), int((right != other_right).sum())
    return float(stats.binomtest(wins, differing).pvalue) if differing else 1.0


def z_test(right: Array, other_right: Array) -> tuple[float, float]:
    """z and the two-sided p-value for two proportions with pooled variance. It ignores the pairing."""
    if right.sum() == other_right.sum():
        return 0.0, 1.0
    pooled = (right.mean() + other_right.mean()) / 2
    z = (right.mean() - other_right.mean()) / np.sqrt(2 * pooled * (1 - pooled) / len(right))
    return float(z), float(2 * stats.norm.sf(abs(z)))


def _outcomes(gold: Array, predicted: Array) -> Array:
    return np.array([gold & predicted, ~gold & predicted, gold & ~predicted, ~gold & ~predicted])


def _measures(counts: Array) -> Array:
    true, false, missed, rest = counts
    above = np.array([true, true, 2 * true, true + rest])
    below = np.array([true + false, true + missed, 2 * true + false + missed, counts.sum(axis=0)])
    return np.asarray(above / below.clip(1))
