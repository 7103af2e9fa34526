"""Classifiers over any columns, by default COS, PPR and distance (Matuschek and Gurevych 2014).

scikit-learn fits them. What it learned is kept as plain lists, so a model file needs no pickle.
"""

from typing import Annotated, Any, ClassVar, Self

import numpy as np
from msgspec import Meta
from scipy.special import expit
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from semalign_neo.alignment.features import GROUPS, Column
from semalign_neo.alignment.features.table import Columns, FeatureTable
from semalign_neo.alignment.methods.base import (
    Labelled,
    Method,
    Prediction,
    Probability,
    Settings,
    all_linked,
    best_threshold,
    gathered,
)
from semalign_neo.errors import InputError
from semalign_neo.runtime.arrays import Array

Learned = dict[str, Any]


class Classifier(Method):
    needs_fitting = True
    settings: ClassVar[Settings] = {
        "features": (Annotated[list[str], Meta(min_length=1)], ["cos", "ppr", "distance"]),
        "threshold": (Probability, 0.5),
    }
    gives_probability = True

    def learn(self, x: Array, linked: Array) -> Learned:
        raise NotImplementedError

    def apply(self, x: Array, learned: Learned) -> Array:
        """A score from 0 to 1 for each row of standardised features."""
        raise NotImplementedError

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(column for name in self.parameters["features"] for column in GROUPS.get(name, [name]))

    def fit(self, data: list[Labelled]) -> Self:
        x, linked = gathered(data, self._matrix), all_linked(data)
        if linked.all() or not linked.any():
            raise InputError(f"{self.name} needs both links and non-links to learn from.")
        known = np.ma.masked_invalid(x)
        mean, spread = known.mean(axis=0).filled(0), known.std(axis=0).filled(0)
        fitted = type(self)(
            self.parameters | {"mean": mean.tolist(), "spread": np.where(spread > 0, spread, 1).tolist()}
        )
        fitted.parameters["learned"] = self.learn(fitted._standardised(x), linked)
        return fitted

    def predict(self, table: FeatureTable) -> Prediction:
        score = self.apply(self._standardised(self._matrix(table)), self.parameters["learned"])
        return Prediction(
            score, score > self.parameters["threshold"], confidence=score if self.gives_probability else None
        )

    def _matrix(self, table: FeatureTable | Columns) -> Array:
        # A distance may be infinite, so it goes in as its inverse.
        return np.column_stack(
            [
                1 / table[name] if Column.named(name).name == "distance" else table[name]
                for name in self.features
            ]
        ).astype(float)

    def _standardised(self, x: Array) -> Array:
        """What is missing becomes the mean."""
        return np.nan_to_num((x - self.parameters["mean"]) / self.parameters["spread"], posinf=0, neginf=0)


class Threshold(Classifier):
    """The one boundary, on one feature, with the best F1."""

    name = "threshold"
    gives_probability = False

    def learn(self, x: Array, linked: Array) -> Learned:
        tried = {
            (k, sign): best_threshold(expit(sign * x[:, k]), linked)
            for k in range(x.shape[1])
            for sign in (1, -1)
        }
        feature, sign = max(tried, key=lambda each: tried[each][1])
        return {"feature": feature, "sign": sign, "boundary": tried[feature, sign][0]}

    def apply(self, x: Array, learned: Learned) -> Array:
        return 0.5 + (expit(learned["sign"] * x[:, learned["feature"]]) - learned["boundary"]) / 2


class Logistic(Classifier):
    name = "logistic"

    def learn(self, x: Array, linked: Array) -> Learned:
        model = (LogisticRegression() if self.gives_probability else LinearSVC(random_state=0)).fit(x, linked)
        return {"weights": model.coef_[0].tolist(), "bias": float(model.intercept_[0])}

    def apply(self, x: Array, learned: Learned) -> Array:
        return expit((x * learned["weights"]).sum(axis=1) + learned["bias"])

    def fit(self, data: list[Labelled]) -> Self:
        """The cut is fitted too: links are rare, so the best F1 lies below a probability of one half."""
        fitted = super().fit(data)
        scores = gathered(data, lambda table: fitted.predict(table).score)
        return fitted.using(threshold=best_threshold(scores, all_linked(data))[0])

    def shares(self, signals: Columns, stage: str | None) -> dict[str, float]:
        terms = self._standardised(self._matrix(signals)[0]) * self.parameters["learned"]["weights"]
        return dict(zip(self.features, terms.tolist(), strict=True))


class Svm(Logistic):
    name = "svm"
    gives_probability = False


class NaiveBayes(Classifier):
    name = "naive-bayes"

    def learn(self, x: Array, linked: Array) -> Learned:
        model = GaussianNB(var_smoothing=1e-3).fit(x, linked)
        return {
            "prior": model.class_prior_.tolist(),
            "mean": model.theta_.tolist(),
            "variance": model.var_.clip(1e-9).tolist(),
        }

    def apply(self, x: Array, learned: Learned) -> Array:
        no, yes = (
            np.log(prior) + norm.logpdf(x, mean, np.sqrt(variance)).sum(axis=1)
            for prior, mean, variance in zip(
                learned["prior"], learned["mean"], learned["variance"], strict=True
            )
        )
        return expit(yes - no)


class Perceptron(Classifier):
    """With one small hidden layer, as WEKA's has."""

    name = "perceptron"

    def learn(self, x: Array, linked: Array) -> Learned:
        hidden = (x.shape[1] + 2) // 2
        model = MLPClassifier(
            (hidden,), "logistic", solver="lbfgs", alpha=0.1, max_iter=2000, random_state=0
        ).fit(x, linked)
        return {
            "weights": [layer.tolist() for layer in model.coefs_],
            "biases": [layer.tolist() for layer in model.intercepts_],
        }

    def apply(self, x: Array, learned: Learned) -> Array:
        for weights, biases in zip(learned["weights"], learned["biases"], strict=True):
            x = expit(np.einsum("pi,io->po", x, weights) + biases)
        return x[:, 0]


class Tree(Classifier):
    name = "tree"

    def learn(self, x: Array, linked: Array) -> Learned:
        model = DecisionTreeClassifier(
            criterion="entropy", max_depth=5, min_samples_leaf=0.005, random_state=0
        )
        tree = model.fit(x, linked).tree_
        parts = {
            "feature": tree.feature,
            "cut": tree.threshold,
            "left": tree.children_left,
            "right": tree.children_right,
        }
        return {name: part.tolist() for name, part in parts.items()} | {
            "linked": tree.value[:, 0, 1].tolist()
        }

    def apply(self, x: Array, learned: Learned) -> Array:
        feature, cut, left, right = (np.array(learned[name]) for name in ("feature", "cut", "left", "right"))
        node = np.zeros(len(x), int)
        for _ in range(len(left)):
            inner = np.flatnonzero(left[node] >= 0)
            at = node[inner]
            node[inner] = np.where(x[inner, feature[at]].astype(np.float32) <= cut[at], left[at], right[at])
        return np.array(learned["linked"])[node]
