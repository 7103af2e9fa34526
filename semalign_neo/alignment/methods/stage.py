"""One stage of `gloss` or `joint`: a logistic model for whether two senses are linked, and another for how."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from scipy.special import expit, softmax

from semalign_neo.alignment.features import (
    DIRECTED,
    GLOSS_FEATURES,
    SIMILARITIES,
    SIZES,
    STANDINGS,
    STRICT_STANDINGS,
    THIRD_FEATURES,
    VERBATIM,
    WORDING,
    Column,
)
from semalign_neo.alignment.features.readings import Reading
from semalign_neo.alignment.features.table import Columns, FeatureTable
from semalign_neo.alignment.methods import linear
from semalign_neo.alignment.methods.base import Labelled, Probability
from semalign_neo.records import INVERSE, RELATIONS
from semalign_neo.runtime.arrays import Array, positions

PENALTY = 10.0
SURE = 0.7  # the least probability of meaning the very same, for a link that is called exact
CLEAR_DIRECTION = 2  # times as likely as the opposite, for a link that is called broader or narrower
GRAPH_FEATURES = ("definitional", "ppr", "structural", "distance")
GRAPH_INPUTS = (*GRAPH_FEATURES, *(f"{name}_margin" for name in GRAPH_FEATURES))
ENCODED_INPUTS = ("encoded", "encoded_margin")
# None of them depends on which resource is the source.
_LINK_INPUTS = (
    *WORDING,
    *STANDINGS,
    *SIZES,
    *STRICT_STANDINGS,
    *ENCODED_INPUTS,
    *GRAPH_INPUTS,
    *THIRD_FEATURES,
)
_RELATION_INPUTS = (*SIMILARITIES, "lower_margin", "lower_share", "assigned", *DIRECTED)
_NAMED_RELATIONS = RELATIONS[: RELATIONS.index("related") + 1]  # what the relation model tells apart
_TURNED = np.array([RELATIONS.index(INVERSE[name]) for name in _NAMED_RELATIONS])
_EXACT, _CLOSE, _RELATED = map(RELATIONS.index, ("exact", "close", "related"))
_DIRECTIONS = [RELATIONS.index("broader"), RELATIONS.index("narrower")]
_READING_NAMES = {"table": "static table", "large": "large encoder"}


class Stage(Struct, frozen=True):
    """It settles the pairs whose confidence after the earlier stages lies in its `band`."""

    reading: Reading
    link: linear.Weights
    relation: linear.Weights | None = None  # None where the labels named no relation but `exact`
    band: tuple[Probability, Probability] = (0, 1)
    floor: Probability = 0  # glosses whose blend is below it are not linked, however few their rivals

    def __post_init__(self) -> None:
        linear.check(self.link, _LINK_INPUTS, 2)
        if self.relation:
            linear.check(self.relation, _RELATION_INPUTS, len(_NAMED_RELATIONS))

    @property
    def walks_graphs(self) -> bool:
        return "definitional" in self.link

    @property
    def asks_a_third(self) -> bool:
        return "third" in self.link

    @property
    def name(self) -> str:
        reading = "encoder" if "encoded" in self.link else _READING_NAMES.get(self.reading, self.reading)
        return ", ".join(
            [reading, *["graphs"] * self.walks_graphs, *["third dictionary"] * self.asks_a_third]
        )

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(map(str, (*self._columns, *self._pair_columns)))

    @property
    def _pair_columns(self) -> list[Column]:
        encoded = [Column("encoded", "encoder")] if "encoded" in self.link else []
        return [*encoded, *map(Column, GRAPH_FEATURES if self.walks_graphs else ())]

    @property
    def _columns(self) -> list[Column]:
        read = (*GLOSS_FEATURES, *(name for name in STRICT_STANDINGS if name in self.link))
        third = THIRD_FEATURES if self.asks_a_third else ()
        return [*(Column(name, self.reading) for name in read), *map(Column, third)]

    def settles(self, table: FeatureTable, confidence: Array) -> Array:
        """The places of its pairs."""
        places = np.flatnonzero((confidence >= self.band[0]) & (confidence <= self.band[1]))
        return places[~np.isnan(table.only(places)["third"])] if self.asks_a_third else places

    def signals(self, table: FeatureTable) -> Columns:
        table.compute(map(str, self._columns))
        signals = {column.name: table[str(column)] for column in self._columns}
        return signals | (self._with_margins(table) if self._pair_columns else {})

    def _with_margins(self, table: FeatureTable) -> Columns:
        """The costly features, for these pairs and for the strongest rival of each of their senses alone."""
        words = table.with_rivals()
        own = positions(words.pairs, table.pairs)
        rivals = words.candidates.strongest_rivals(words["blend@table"])[:, own]
        needed = np.union1d(own, rivals[rivals >= 0])
        words.only(needed).compute(map(str, self._pair_columns))
        signals: Columns = {}
        for column in self._pair_columns:
            values = np.full(len(words) + 1, np.nan, np.float32)  # the last stands for no rival
            values[needed] = words.only(needed)[str(column)]
            row, other = _closeness(column.name, values[own]) - _closeness(column.name, values[rivals])
            signals |= {
                column.name: values[own],
                f"{column.name}_margin": (np.fmin(row, other) + np.fmax(row, other)) / 2,
            }
        return signals

    def inputs(self, signals: Columns) -> Columns:
        return {name: _closeness(name, signals[name]) for name in self.link if name != linear.BIAS}

    def confidence(self, signals: Columns) -> Array:
        confidence = expit(linear.log_odds(self.link, self.inputs(signals))[:, 0])
        if self.floor:
            ceiling = np.interp(signals["blend"] / self.floor, [0, 1, 1.5], [0.05, 0.35, 1])
            confidence = np.minimum(confidence, ceiling)
        return np.asarray(confidence)

    def relations(self, signals: Columns, confidence: Array, *, must_choose: bool = False) -> Array:
        """The MWSA task has no `close`, so there the likelier direction is named however slight its lead."""
        odds = linear.log_odds(self.relation, signals) if self.relation else np.empty((len(confidence), 0))
        chances = softmax(np.column_stack([np.zeros(len(confidence)), odds]), axis=1)
        relation = chances.argmax(axis=1)
        # Where a rival has the very same gloss, this pair is near at best.
        relation[(relation == _EXACT) & (signals["verbatim_rival"] > 0)] = _RELATED
        if self.relation and not must_choose:
            less, more = np.sort(chances[:, _DIRECTIONS], axis=1).T
            relation[np.isin(relation, _DIRECTIONS) & (more < CLEAR_DIRECTION * less)] = _CLOSE
        is_sure = (confidence * chances[:, _EXACT] >= SURE) | (signals["characters"] > VERBATIM)
        return np.where((relation == _EXACT) & ~is_sure, _CLOSE, relation)

    def shares(self, signals: Columns) -> dict[str, float]:
        terms = linear.terms(self.link, self.inputs(signals))
        return {name: float(term[0, 0]) for name, term in terms.items()}

    def reading_also(self, names: Sequence[str]) -> Self:
        """With weights for these inputs too, which add nothing until it is fitted."""
        return replace(self, link={name: [0.0, 0.0] for name in names} | self.link)

    def fit(
        self,
        data: Sequence[Labelled],
        prior: Self | None = None,
        importance: Sequence[float] | None = None,
        penalty: float = PENALTY,
    ) -> Self:
        """Each part's pairs count by its `importance`. With few labels, the result stays near the `prior`."""
        earlier_link, earlier_relation = (prior.link, prior.relation) if prior else (None, None)
        weights = np.repeat(importance or [1.0] * len(data), [len(part.pairs) for part in data])
        labels = np.concatenate([part.labels for part in data])
        parts = [self._labelled_signals(part) for part in data]
        signals = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        link = linear.fit(
            self.inputs(signals),
            (labels >= 0).astype(int),
            2,
            weights,
            penalty,
            earlier_link,
            never_against=(*ENCODED_INPUTS, *GRAPH_INPUTS),
        )
        # A set that calls every link exact does not tell relations apart.
        typed = np.concatenate(
            [_typed(part.labels) & (part.labels[_typed(part.labels)] > 0).any() for part in data]
        )
        if not typed.any():
            return replace(self, link=link, relation=earlier_relation)
        # Each link is also seen from the other side, so that swapping the resources swaps broader and narrower.
        both_ways = {
            name: np.r_[signals[name][typed], signals[name][typed] * (-1 if name in DIRECTED else 1)]
            for name in _RELATION_INPUTS
        }
        relations, halves = np.r_[labels[typed], _TURNED[labels[typed]]], np.tile(weights[typed], 2) / 2
        relation = linear.fit(
            both_ways, relations, len(_NAMED_RELATIONS), halves, penalty / 4, earlier_relation
        )
        return replace(self, link=link, relation=relation)

    def _labelled_signals(self, part: Labelled) -> Columns:
        distinct, which = np.unique(part.pairs, return_inverse=True)
        return {name: values[which] for name, values in self.signals(part.table.only(distinct)).items()}


def _closeness(name: str, values: Array) -> Array:
    """A distance may be infinite, so it counts by its inverse."""
    return 1 / values if name == "distance" else values


def _typed(labels: Array) -> Array:
    return np.asarray((labels >= 0) & (labels < len(_NAMED_RELATIONS)))
