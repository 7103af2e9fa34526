"""Which of a term's candidates is right, if any: a softmax over them, with "none of these" as one more rival.

A candidate's log-odds against "none" are linear in its features, plus one hidden layer. Fitting maximises the
probability of the right candidates together, or of "none" where no candidate is right (ListNet's top-one loss).
"""

from collections.abc import Mapping, Sequence
from typing import Self

import msgspec
import numpy as np

from semalign_neo.runtime.arrays import Array, ranges

_TERMS_PER_STEP = 64
_LEARNING_RATE = 0.01
_LIMIT = 6  # standard deviations: a feature far outside what was fitted counts as if at this edge


class Ranker(msgspec.Struct, frozen=True):
    """Plain numbers, so that msgspec reads and writes it as JSON."""

    # For each feature: its usual value, its spread, its direct weight, then its weight in each hidden unit.
    features: dict[str, list[float]]
    biases: list[float]  # the direct one, then each hidden unit's
    outputs: list[float]  # each hidden unit's weight

    def log_odds(self, features: Mapping[str, Array]) -> Array:
        """Each candidate's, against "none of these". A missing value (NaN) counts as the usual one."""
        biases, outputs = (np.array(each, np.float32) for each in (self.biases, self.outputs))
        return _forward(*self._inputs_and_weights(features), biases, outputs)[0]

    def direct_terms(self, features: Mapping[str, Array]) -> dict[str, Array]:
        """What each feature adds to the log-odds by its direct weight."""
        inputs, weights = self._inputs_and_weights(features)
        return dict(zip(self.features, (inputs * weights[:, 0]).T, strict=True))

    def _inputs_and_weights(self, features: Mapping[str, Array]) -> tuple[Array, Array]:
        table = np.array(list(self.features.values()), np.float32)
        inputs = _standardised([features[name] for name in self.features], table[:, 0], table[:, 1])
        return inputs, table[:, 2:]

    def probabilities(self, features: Mapping[str, Array], terms: Array) -> Array:
        """`terms` numbers each candidate's term. What a term's probabilities lack of 1 belongs to "none"."""
        return shares(self.log_odds(features), terms)

    @classmethod
    def mean_of(cls, rankers: Sequence[Self]) -> Self:
        """One whose log-odds are the mean of these, which were fitted to the same features with other seeds."""
        tables = np.array([list(ranker.features.values()) for ranker in rankers])
        biases = np.array([ranker.biases for ranker in rankers])
        table = np.hstack([tables[:, :, :3].mean(axis=0), *tables[:, :, 3:]])
        outputs = np.concatenate([ranker.outputs for ranker in rankers]) / len(rankers)
        return cls._of(list(rankers[0].features), table, np.r_[biases[:, 0].mean(), *biases[:, 1:]], outputs)

    @classmethod
    def _of(cls, names: Sequence[str], *arrays: Array) -> Self:
        table, biases, outputs = (array.astype(float).round(4).tolist() for array in arrays)
        return cls(dict(zip(names, table, strict=True)), biases, outputs)


def shares(log_odds: Array, terms: Array) -> Array:
    """The softmax among each term's candidates and "none", whose log-odds are 0."""
    odds = np.exp(np.minimum(log_odds, 60, dtype=float))
    return np.asarray(odds / (1 + np.bincount(terms, odds)[terms]), np.float32)


def fit_ranker(
    features: Mapping[str, Array],
    terms: Array,
    right: Array,
    *,
    importance: Array | None = None,
    hidden_units: int = 16,
    passes: int = 20,
    penalty: float = 1.0,
    prior: Ranker | None = None,
    seed: int = 0,
) -> Ranker:
    """Minimise the terms' log loss plus `penalty` · ½‖weights − prior's‖², by Adam. The same seed gives the same.

    `terms`, `right` and `importance` have a value for each candidate; a term's importance is its first candidate's.
    A `prior` settles the features and the hidden units.
    """
    random = np.random.default_rng(seed)
    start = prior or _untrained(features, hidden_units, random)
    table = np.array(list(start.features.values()), np.float32)
    inputs = _standardised([features[name] for name in start.features], table[:, 0], table[:, 1])
    weights = [table[:, 2:].copy(), np.array(start.biases, np.float32), np.array(start.outputs, np.float32)]
    anchors = [array * (prior is not None) for array in weights]
    order = np.argsort(terms, kind="stable")
    _, firsts, sizes = np.unique(terms[order], return_index=True, return_counts=True)
    counted = np.ones(len(sizes)) if importance is None else importance[order[firsts]]
    batches = -(-len(sizes) // _TERMS_PER_STEP)
    means, squares = ([np.zeros_like(array) for array in weights] for _ in range(2))
    step = 0
    for _ in range(passes if batches else 0):
        for batch in np.array_split(random.permutation(len(sizes)), batches):
            pairs = order[ranges(firsts[batch], sizes[batch])]
            in_batch = np.repeat(np.arange(len(batch)), sizes[batch])
            slopes = _slopes(weights, inputs[pairs], in_batch, right[pairs], counted[batch])
            step += 1
            rate = _LEARNING_RATE * (1 - (step - 1) / (passes * batches))
            for array, anchor, slope, mean, square in zip(
                weights, anchors, slopes, means, squares, strict=True
            ):
                slope += penalty / batches * (array - anchor) * (array is not weights[1])
                mean += 0.1 * (slope - mean)
                square += 0.01 * (slope**2 - square)
                array -= rate * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
    return Ranker._of(list(start.features), np.hstack([table[:, :2], weights[0]]), *weights[1:])


def _untrained(features: Mapping[str, Array], hidden_units: int, random: np.random.Generator) -> Ranker:
    scales = []
    for values in features.values():
        known = values[~np.isnan(values)].astype(float)
        scales.append(
            [known.mean(), max(known.std(), np.ptp(known) / _LIMIT, 1e-3), 0] if len(known) else [0, 1, 0]
        )
    hidden = random.normal(0, len(features) ** -0.5, (len(features), hidden_units))
    outputs = random.normal(0, 0.3, hidden_units)
    return Ranker._of(list(features), np.hstack([scales, hidden]), np.zeros(1 + hidden_units), outputs)


def _standardised(columns: Sequence[Array], usual: Array, spread: Array) -> Array:
    inputs = np.array(columns, np.float32).T.copy()
    inputs -= usual
    inputs /= spread
    inputs[np.isnan(inputs)] = 0
    return np.asarray(inputs.clip(-_LIMIT, _LIMIT, out=inputs))


def _forward(inputs: Array, weights: Array, biases: Array, outputs: Array) -> tuple[Array, Array]:
    sums = inputs @ weights + biases
    hidden = np.maximum(sums[:, 1:], 0)
    return sums[:, 0] + hidden @ outputs, hidden


def _slopes(
    weights: list[Array], inputs: Array, terms: Array, right: Array, importance: Array
) -> list[Array]:
    log_odds, hidden = _forward(inputs, *weights)
    right_odds = np.exp(log_odds.clip(-60, 60), dtype=float) * right
    wanted = right_odds / np.maximum(np.bincount(terms, right_odds), 1e-300)[terms]
    errors = ((shares(log_odds, terms) - wanted) * importance[terms]).astype(np.float32)
    of_sums = np.column_stack([errors, np.outer(errors, weights[2]) * (hidden > 0)])
    return [inputs.T @ of_sums, of_sums.sum(axis=0), errors @ hidden]
