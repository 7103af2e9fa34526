"""SemAlign (Pilehvar and Navigli 2014): β · definitional + (1 − β) · structural, linked above θ."""

from typing import ClassVar, Literal, Self

import numpy as np

from semalign_neo.alignment.features.table import Columns, FeatureTable
from semalign_neo.alignment.methods.base import Probability, Settings, Thresholded
from semalign_neo.runtime.arrays import Array


class Definitional(Thresholded):
    name = "definitional"
    settings: ClassVar[Settings] = {
        "threshold": (Probability, 0.5),
        "seeds": (Literal["weighted", "paper"], "weighted"),
    }

    @property
    def features(self) -> tuple[str, ...]:
        return ("definitional_paper" if self.parameters["seeds"] == "paper" else "definitional",)


class Structural(Thresholded):
    name = "structural"
    settings: ClassVar[Settings] = {"threshold": (Probability, 0.5)}
    features = ("structural",)


class SemAlign(Definitional):
    name = "semalign"
    settings: ClassVar[Settings] = Definitional.settings | {"beta": (Probability, 0.5)}

    @property
    def features(self) -> tuple[str, ...]:
        return (*super().features, "structural")

    def score(self, table: FeatureTable) -> Array:
        parts = self._parts(table)
        return np.where(np.isnan(parts).all(axis=0), np.nan, np.nansum(parts, axis=0))

    def variants(self) -> list[Self]:
        return [self.using(beta=step / 20) for step in sorted(range(21), key=lambda step: abs(step - 10))]

    def shares(self, signals: Columns, stage: str | None) -> dict[str, float]:
        return dict(zip(self.features, np.nan_to_num(self._parts(signals)[:, 0]).tolist(), strict=True))

    def _parts(self, table: FeatureTable | Columns) -> Array:
        """The two weighted halves. Where one is missing, the other has all the weight."""
        definitional, structural = (table[name] for name in self.features)
        beta = np.where(np.isnan(structural), 1, np.where(np.isnan(definitional), 0, self.parameters["beta"]))
        return np.array([beta * definitional, (1 - beta) * structural])
