"""What every method is: features in, a decision for each candidate out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self, TypeVar

import numpy as np
from msgspec import Meta, ValidationError, convert, to_builtins

from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.features.table import Columns, FeatureTable
from semalign_neo.encoders.choice import Encoders
from semalign_neo.errors import InputError
from semalign_neo.records import RELATIONS
from semalign_neo.runtime.arrays import Array

NO_LINK = -1
LINK = len(RELATIONS)  # a label that says "linked" and not how
Probability = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=0, lt=2**31)]
Settings = dict[str, tuple[Any, Any]]  # for each parameter: its type, and its default


@dataclass(frozen=True)
class Prediction:
    """For each pair of a table."""

    score: Array
    linked: Array
    relation: Array | None = None  # places in RELATIONS; None means all exact
    confidence: Array | None = None
    stage: Array | None = None  # the name of the stage that settled it, where the method has stages
    signals: Columns | None = None  # what the method read; None means its features


@dataclass(frozen=True)
class Labelled:
    """Some pairs of a table, each with a place in RELATIONS, or LINK, or NO_LINK."""

    table: FeatureTable
    pairs: Array
    labels: Array

    @property
    def linked(self) -> Array:
        return np.asarray(self.labels != NO_LINK)


class Method:
    """Its whole state is `parameters`, which are plain JSON data."""

    name: ClassVar[str]
    settings: ClassVar[Settings] = {}
    needs_fitting: ClassVar[bool] = False  # it has no usable defaults
    gives_probability: ClassVar[bool] = False  # its predictions have a confidence

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        self.parameters = dict(parameters or {})
        for name, (kind, default) in self.settings.items():
            value = self.parameters.get(name, default)
            try:
                self.parameters[name] = to_builtins(convert(value, kind))
            except ValidationError as error:
                raise InputError(f"The {name} of {self.name} cannot be {value!r:.60}. {error}.") from None

    def using(self, **settings: Any) -> Self:
        """A copy with the user's settings; None leaves one as it is."""
        given = {name: value for name, value in settings.items() if value is not None}
        if unknown := given.keys() - self.settings.keys():
            raise InputError(f"The method {self.name} takes no {' or '.join(sorted(unknown))}.")
        plain = {
            name: value.item() if isinstance(value, np.generic) else value for name, value in given.items()
        }
        return type(self)(self.parameters | plain)

    @property
    def features(self) -> tuple[str, ...]:
        """The columns that it reads for every pair."""
        return ()

    @property
    def all_features(self) -> tuple[str, ...]:
        """Those, and the columns that later stages read for some pairs."""
        return self.features

    def suited_to(self, comparison: Comparison, encoders: Encoders, fitting: bool = False) -> Self:
        """The method with the weights for these lexicons and encoders."""
        return self

    def predict(self, table: FeatureTable) -> Prediction:
        raise NotImplementedError

    def eligible(self, table: FeatureTable, prediction: Prediction) -> Array:
        """Whether only a rival could keep each pair from being linked."""
        return prediction.linked

    def fit(self, data: list[Labelled]) -> Self:
        """A copy fitted to these labels. A method with nothing to fit returns itself."""
        return self

    def shares(self, signals: Columns, stage: str | None) -> Mapping[str, float | None]:
        """Each signal's part in the decision of the one pair in `signals`, where the method adds them up."""
        return {}


class Choosing(Method):
    """Chooses among a sense's candidates, with no threshold."""

    def eligible(self, table: FeatureTable, prediction: Prediction) -> Array:
        return np.isin(table.candidates.source, table.candidates.source[prediction.linked])


Fitted = TypeVar("Fitted", bound=Method)


def gathered(data: list[Labelled], column: Callable[[FeatureTable], Array]) -> Array:
    """A column's values at all the labelled pairs."""
    return np.concatenate([column(part.table)[part.pairs] for part in data])


def all_linked(data: list[Labelled]) -> Array:
    return np.concatenate([part.linked for part in data])


def best_of(methods: list[Fitted], data: list[Labelled]) -> Fitted:
    """The one with the highest F1; the first of equals."""
    gold = all_linked(data)

    def f1(method: Method) -> float:
        linked = gathered(data, lambda table: method.predict(table).linked)
        return float(2 * (linked & gold).sum() / max(linked.sum() + gold.sum(), 1))

    return max(methods, key=f1)


def best_threshold(scores: Array, linked: Array) -> tuple[float, float]:
    """The threshold with the highest F1 when pairs above it are linked, and that F1."""
    values, which = np.unique(np.nan_to_num(scores), return_inverse=True)
    # Counts when the i-th value and all above it are linked.
    right, all_ = (np.cumsum(np.bincount(which, weights)[::-1])[::-1] for weights in (linked, None))
    f1 = 2 * right / (all_ + linked.sum())
    best = int(f1.argmax())
    return float(values[best] + (values[best - 1] if best else 0)) / 2, float(f1[best])


class Thresholded(Method):
    """Links the pairs whose `score` is above a threshold."""

    def score(self, table: FeatureTable) -> Array:
        return table[self.features[0]]

    def predict(self, table: FeatureTable) -> Prediction:
        score = self.score(table)
        return Prediction(score, score > self.parameters["threshold"])

    def variants(self) -> list[Self]:
        """The settings, other than the threshold, among which fitting chooses. Ties go to the first."""
        return [self]

    def fit(self, data: list[Labelled]) -> Self:
        linked = all_linked(data)
        tried = [(*best_threshold(gathered(data, each.score), linked), each) for each in self.variants()]
        threshold, _, best = max(tried, key=lambda result: result[1])
        return best.using(threshold=threshold)
