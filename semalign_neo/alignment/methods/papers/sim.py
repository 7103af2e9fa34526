"""The gloss similarities of Matuschek and Gurevych (2014): COS, PPR, and SIM, which asks for both."""

from operator import itemgetter
from typing import ClassVar, Self

import numpy as np

from semalign_neo.alignment.features.table import Columns, FeatureTable
from semalign_neo.alignment.methods.base import (
    Labelled,
    Method,
    Prediction,
    Probability,
    Settings,
    Thresholded,
    all_linked,
    best_threshold,
    gathered,
)


class Cos(Thresholded):
    name = "cos"
    settings: ClassVar[Settings] = {"threshold": (Probability, 0.15)}
    features = ("cos",)


class Ppr(Thresholded):
    name = "ppr"
    settings: ClassVar[Settings] = {"threshold": (Probability, 0.35)}
    features = ("ppr",)


class Sim(Method):
    name = "sim"
    settings: ClassVar[Settings] = {"cos_threshold": (Probability, 0.1), "ppr_threshold": (Probability, 0.3)}
    features = ("cos", "ppr")

    def predict(self, table: FeatureTable) -> Prediction:
        cos, ppr = np.nan_to_num(table["cos"]), np.nan_to_num(table["ppr"])
        return Prediction(
            (cos + ppr) / 2,
            (cos >= self.parameters["cos_threshold"]) & (ppr > self.parameters["ppr_threshold"]),
        )

    def fit(self, data: list[Labelled]) -> Self:
        cos, ppr = (np.nan_to_num(gathered(data, itemgetter(name))) for name in ("cos", "ppr"))
        linked = all_linked(data)
        tried = {
            least: best_threshold(np.where(cos >= least, ppr, 0), linked)
            for least in (step / 50 for step in range(26))
        }
        least = max(tried, key=lambda each: tried[each][1])
        return self.using(cos_threshold=least, ppr_threshold=tried[least][0])

    def shares(self, signals: Columns, stage: str | None) -> dict[str, float]:
        return {name: float(np.nan_to_num(signals[name][0])) / 2 for name in self.features}
