"""`across`: the default between languages. A term's candidates, and "none of these", share its confidence."""

from typing import ClassVar, Self

import numpy as np

from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.features import ACROSS_FEATURES
from semalign_neo.alignment.features.table import Columns, FeatureTable
from semalign_neo.alignment.methods.base import LINK, Labelled, Method, Prediction, Probability, Settings
from semalign_neo.encoders.choice import Encoders
from semalign_neo.errors import InputError
from semalign_neo.records import RELATIONS
from semalign_neo.runtime.arrays import Array, best_of_each
from semalign_neo.similarity.ranking import Ranker, fit_ranker

# Log-odds for each unit of a feature. The others are already part of `evidence`, and count only once trained.
WEIGHTS = {"bias": 0.0, "evidence": 1.0, "linked_hypernym": 1.5, "linked_relatives": 1.0, "contested": -1.0}
PENALTY = 10.0
_SPREAD = 3.0  # wide enough that the ranker clips no evidence
_EXACT, _CLOSE = RELATIONS.index("exact"), RELATIONS.index("close")


class Across(Method):
    """A term's best candidate is linked above `threshold`, as `close`, and as `exact` above `exact`."""

    name = "across"
    gives_probability = True
    settings: ClassVar[Settings] = {
        "threshold": (Probability, 0.1),
        "exact": (Probability, 0.5),
        "weights": (dict[str, float], WEIGHTS),
    }

    @property
    def features(self) -> tuple[str, ...]:
        return ACROSS_FEATURES

    def suited_to(self, comparison: Comparison, encoders: Encoders, fitting: bool = False) -> Self:
        if not comparison.is_across:
            raise InputError("The method across is for two resources in different languages. Choose another.")
        return self

    def predict(self, table: FeatureTable) -> Prediction:
        signals, terms = {name: table[name] for name in self.features}, _terms(table)
        confidence = self._ranker().probabilities(signals, terms)
        is_best = np.isin(np.arange(len(table)), best_of_each(terms, confidence))
        return Prediction(
            score=signals["meaning"].clip(0, 1),
            linked=is_best & (confidence > self.parameters["threshold"]),
            relation=np.where(confidence > self.parameters["exact"], _EXACT, _CLOSE),
            confidence=confidence,
            signals=signals,
        )

    def eligible(self, table: FeatureTable, prediction: Prediction) -> Array:
        return np.asarray(prediction.confidence > self.parameters["threshold"])

    def shares(self, signals: Columns, stage: str | None) -> dict[str, float | None]:
        """A signal with no weight of its own has no share, since it is part of `evidence`."""
        if stage:  # the search for a parent scored the pair
            return {}
        terms, weights = self._ranker().direct_terms(signals), self.parameters["weights"]
        return {name: float(terms[name][0]) if weights.get(name) else None for name in self.features}

    def fit(self, data: list[Labelled]) -> Self:
        """Where a term's counterpart is labelled, all its other candidates are wrong, labelled or not."""
        parts: list[Columns] = []
        first_term = 0
        for part in data:
            terms, right = _terms(part.table), np.zeros(len(part.table), bool)
            right[part.pairs[np.isin(part.labels, (_EXACT, _CLOSE, LINK))]] = True
            kept = np.isin(terms, terms[right]) | np.isin(np.arange(len(terms)), part.pairs)
            signals = {name: part.table[name][kept] for name in self.features}
            parts.append(signals | {"term": terms[kept] + first_term, "right": right[kept]})
            first_term += terms.max(initial=0) + 1
        columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        passes = 20 + 10_000 // len(columns["term"])
        fitted = fit_ranker(
            columns, columns["term"], columns["right"], passes=passes, penalty=PENALTY, prior=self._ranker()
        )
        weights = {name: round(weight / spread, 4) for name, (_, spread, weight) in fitted.features.items()}
        return self.using(weights={"bias": fitted.biases[0]} | weights)

    def _ranker(self) -> Ranker:
        weights = self.parameters["weights"]
        spreads = {name: _SPREAD if name == "evidence" else 1.0 for name in self.features}
        features = {name: [0.0, spread, weights.get(name, 0.0) * spread] for name, spread in spreads.items()}
        return Ranker(features, [weights.get("bias", 0.0)], [])


def _terms(table: FeatureTable) -> Array:
    assert table.comparison.shortlists
    return table.candidates.target if table.comparison.shortlists.turned else table.candidates.source
