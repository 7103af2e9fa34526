"""The methods and models that a user names, with their settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from semalign_neo.alignment.label_sets import LabelSet
from semalign_neo.alignment.methods import DEFAULT, MethodName, method_named
from semalign_neo.alignment.methods.base import Labelled, Method, all_linked
from semalign_neo.alignment.methods.joint import Gloss
from semalign_neo.alignment.methods.shipped import shipped
from semalign_neo.alignment.model_file import Model, load_model
from semalign_neo.alignment.own_columns import column_names
from semalign_neo.errors import InputError
from semalign_neo.tables.sources import TableSource


@dataclass(frozen=True)
class Learner:
    model: Model
    settings: Mapping[str, Any] = field(default_factory=dict)  # the user's, which fitting must keep
    ready: bool = True  # it can predict as it stands

    @property
    def method(self) -> Method:
        return self.model.method

    @property
    def learns(self) -> bool:
        return type(self.method).fit is not Method.fit

    @property
    def shipped_labels(self) -> list[LabelSet]:
        """Those behind the weights that fitting starts from."""
        return shipped().fitted_on if isinstance(self.method, Gloss) else []

    @property
    def labels_seen(self) -> list[LabelSet]:
        return [*self.model.fitted_on, *self.shipped_labels]

    def with_method(self, method: Method) -> Self:
        return replace(self, model=replace(self.model, method=method))

    def fit(self, data: list[Labelled]) -> Method:
        """A threshold that the user gave stays."""
        name = self.method.name
        if self.learns and len(np.unique(all_linked(data))) < 2:
            raise InputError(
                f"{name} cannot be fitted: the candidates that it would learn from are not both links and "
                "non-links. Label pairs of both kinds, under several lemmas."
            )
        fitted = self.method.fit(data).using(threshold=self.settings.get("threshold"))
        if chosen := [key for key, value in self.settings.items() if fitted.parameters[key] != value]:
            raise InputError(
                f"Fitting {name} chooses its {chosen[0]}, so it cannot be given too. Leave it out."
            )
        return fitted


def learners(
    methods: Sequence[str],
    models: Sequence[str | Path],
    settings: Mapping[str, Any],
    features: Sequence[str],
    columns: TableSource | None,
) -> dict[str, Learner]:
    """By name. Each takes those of the settings that it has; `features` are added to a classifier's own.

    With none named, they are all of the `columns` file.
    """
    if columns and methods and not features and "features" not in settings and not models:
        features = column_names(columns)
    settings = {name: value for name, value in settings.items() if value is not None}
    found = {name: _named(name, settings, features) for name in methods}
    loaded = {str(path): load_model(path) for path in models}
    names = [*found, *(model.method.name for model in loaded.values())]
    for path, model in loaded.items():
        own = {"threshold": settings["threshold"]} if "threshold" in settings else {}
        found[model.method.name if names.count(model.method.name) == 1 else path] = Learner(
            model.using(**own), own
        )
    taken = {name for each in found.values() for name in each.settings}
    if unused := sorted((settings.keys() | ({"features"} if features else set())) - taken):
        raise InputError(
            f"{' and '.join(found)} cannot be given {unused[0]}. Leave it out, or name a method that takes it."
        )
    return found


def usual_method(features: Sequence[str], columns: TableSource | None) -> MethodName:
    return "logistic" if features or columns else DEFAULT


def _named(name: str, settings: Mapping[str, Any], features: Sequence[str]) -> Learner:
    method = method_named(name)
    own = {key: value for key, value in settings.items() if key in method.settings}
    method = method.using(**own)
    if features and "features" in method.settings:
        own["features"] = list(dict.fromkeys([*method.parameters["features"], *features]))
    return Learner(Model(method.using(**own)), own, not method.needs_fitting and "features" not in own)


def single_values(method: Method) -> dict[str, Any]:
    """The parameters that can be read at a glance: no weights or trees."""
    return {name: value for name, value in method.parameters.items() if type(value) in (str, int, float)}
