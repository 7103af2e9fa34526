"""`gloss` and `joint`: a cheap stage scores every pair, and costlier ones the pairs that it leaves in doubt."""

from functools import cached_property
from typing import ClassVar, Self

import msgspec
import numpy as np
from msgspec.structs import replace

from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.features.readings import can_read
from semalign_neo.alignment.features.table import Columns, FeatureTable
from semalign_neo.alignment.methods.base import Labelled, Method, Prediction, Probability, Settings
from semalign_neo.alignment.methods.shipped import shipped_stages
from semalign_neo.alignment.methods.stage import GRAPH_INPUTS, Stage
from semalign_neo.encoders.choice import Encoders
from semalign_neo.errors import InputError

FLOOR = 0.15  # about the blend of two unrelated glosses
GRAPH_BAND = (0.1, 0.85)  # for a stage with graphs where none is shipped


class Gloss(Method):
    """No `stages` stands for the shipped ones. With `prior`, fitting starts from those."""

    name = "gloss"
    gives_probability = True
    settings: ClassVar[Settings] = {
        "threshold": (Probability, 0.4),
        "stages": (list[Stage], []),
        "prior": (bool, True),
    }

    @cached_property
    def stages(self) -> list[Stage]:
        return msgspec.convert(self.parameters["stages"], list[Stage])

    @property
    def features(self) -> tuple[str, ...]:
        return self.stages[0].features

    @property
    def all_features(self) -> tuple[str, ...]:
        return tuple(column for stage in self.stages for column in stage.features)

    def suited_to(self, comparison: Comparison, encoders: Encoders, fitting: bool = False) -> Self:
        stages = self.stages or shipped_stages(self.name, comparison.language, comparison.job, encoders)
        if stages[0].reading != "characters" and not encoders.encoder:
            raise InputError("This model was fitted with a sentence encoder, so it cannot do without one.")
        first, *later = [stage for stage in stages if can_read(encoders, stage.reading)] or stages
        stages = [replace(first, band=(0, 1)), *later]
        if not comparison.from_gloss_pairs:  # whoever lists a lone pair in a file mostly expects a link
            stages = [replace(stage, floor=max(stage.floor, FLOOR)) for stage in stages]
        return self.with_stages(stages)

    def with_stages(self, stages: list[Stage]) -> Self:
        return self.using(stages=msgspec.to_builtins(stages))

    def predict(self, table: FeatureTable) -> Prediction:
        confidence, relation = np.zeros(len(table)), np.zeros(len(table), int)
        settled_by, signals = np.empty(len(table), object), dict[str, np.ndarray]()
        for stage in self.stages:
            if stage is not self.stages[0] and not can_read(table.comparison.encoders, stage.reading):
                continue  # the large encoder could not be downloaded
            places = stage.settles(table, confidence)
            own = stage.signals(table.only(places))
            confidence[places] = stage.confidence(own)
            relation[places] = stage.relations(
                own, confidence[places], must_choose=table.comparison.from_gloss_pairs
            )
            settled_by[places] = stage.name
            for name, values in own.items():
                signals.setdefault(name, np.full(len(table), np.nan, np.float32))[places] = values
        linked = confidence > self.parameters["threshold"]
        return Prediction(signals["blend"].clip(0, 1), linked, relation, confidence, settled_by, signals)

    def shares(self, signals: Columns, stage: str | None) -> dict[str, float]:
        return next((each.shares(signals) for each in reversed(self.stages) if each.name == stage), {})

    def fit(self, data: list[Labelled]) -> Self:
        comparison = data[0].table.comparison
        shipped = shipped_stages(self.name, comparison.language, comparison.job, comparison.encoders)

        def prior(stage: Stage) -> Stage | None:
            likest = max(shipped, key=lambda each: (each.name == stage.name, each.reading == stage.reading))
            return likest if self.parameters["prior"] else None

        return self.with_stages([stage.fit(data, prior(stage)) for stage in self.stages])


class Joint(Gloss):
    """`gloss`, with both papers' graph measures wherever it has weights for them."""

    name = "joint"

    def suited_to(self, comparison: Comparison, encoders: Encoders, fitting: bool = False) -> Self:
        suited = super().suited_to(comparison, encoders)
        if not fitting or any(stage.walks_graphs for stage in suited.stages):
            return suited
        first, *later = suited.stages
        later = [replace(first, band=GRAPH_BAND), *later]
        return self.with_stages([first, *(stage.reading_also(GRAPH_INPUTS) for stage in later)])
