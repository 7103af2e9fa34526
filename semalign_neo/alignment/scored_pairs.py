"""What a run made of each candidate. Links, explanations and review all follow from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from semalign_neo.alignment.features.table import Columns, FeatureTable
from semalign_neo.alignment.methods.base import Method
from semalign_neo.decisions.selection import NO_PAIRS, Pairs
from semalign_neo.lexicon import Lexicon
from semalign_neo.records import INVERSE, RELATIONS, Link, strength
from semalign_neo.runtime.arrays import Array, pack, positions

ATTACHED = "search for a parent"  # the name of that stage
BEFORE_JUDGE = "before_judge"  # the signal that keeps the method's own confidence
_INVERSE = np.array([RELATIONS.index(INVERSE[name]) for name in RELATIONS], np.int8)
# The type of each outcome, and its value where nothing is said of it.
_UNSAID: dict[str, tuple[type, object]] = {
    **dict.fromkeys(("score", "confidence", "strength"), (np.float32, np.nan)),
    "relation": (np.int8, RELATIONS.index("exact")),
    **dict.fromkeys(("linked", "eligible"), (bool, False)),
    **dict.fromkeys(("stage", "origin", "via", "judge"), (object, None)),
}
OUTCOMES = ("source", "target", *_UNSAID)


@dataclass(frozen=True)
class ScoredPairs:
    source: Array  # rows in the two lexicons
    target: Array
    score: Array
    confidence: Array  # NaN where the method has none
    strength: Array  # what the pairs are ordered by, and the threshold applies to
    relation: Array  # places in RELATIONS
    linked: Array  # by the method, before the cardinality and the decisions
    eligible: Array  # only a rival could keep it from being linked
    stage: Array  # a name, or None
    origin: Array
    via: Array
    judge: Array  # the name of the judge that settled it, or None
    signals: Columns = field(default_factory=dict)

    @classmethod
    def between(cls, source: Array, target: Array, signals: Columns, **outcomes: Any) -> Self:
        """An outcome is an array, one value for all pairs, or None."""
        for name, (kind, unsaid) in _UNSAID.items():
            outcomes[name] = np.full(
                len(source), unsaid if outcomes.get(name) is None else outcomes[name], kind
            )
        return cls(source, target, signals=signals, **outcomes)

    @classmethod
    def of(cls, table: FeatureTable, method: Method) -> Self:
        prediction, candidates = method.predict(table), table.candidates
        outcomes = dict(vars(prediction))
        return cls.between(
            candidates.source,
            candidates.target,
            outcomes.pop("signals") or {name: table[name] for name in method.features},
            **outcomes,
            strength=np.nan_to_num(strength(prediction)),
            eligible=method.eligible(table, prediction),
            origin=candidates.origin,
            via=candidates.via,
        )

    @classmethod
    def empty(cls) -> Self:
        return cls.between(*NO_PAIRS, {})

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """A signal that a part lacks is NaN there."""
        columns = {name: np.concatenate([getattr(part, name) for part in parts]) for name in OUTCOMES}
        signals = {
            name: np.concatenate([part.signals.get(name, np.full(len(part), np.nan)) for part in parts])
            for name in dict.fromkeys(name for part in parts for name in part.signals)
        }
        return cls(**columns, signals=signals)

    def __len__(self) -> int:
        return len(self.source)

    @property
    def pairs(self) -> Pairs:
        return Pairs(self.source, self.target)

    @property
    def has_confidence(self) -> bool:
        return not np.isnan(self.confidence).all()

    @property
    def measure(self) -> str:
        """The name under which users see the pairs' strength."""
        return "confidence" if self.has_confidence else "score"

    @property
    def turned_down(self) -> Array:
        """The parents that a judge is against, and that are linked only because every term gets one."""
        return np.asarray((self.stage == ATTACHED) & self.linked & ~self.eligible)

    def find(self, source: Array, target: Array) -> Array:
        """The place of each given pair of rows, or -1."""
        keys = pack(self.source, self.target)
        order = np.argsort(keys, kind="stable")
        return np.append(order, -1)[positions(keys[order], pack(source, target))]

    def take(self, places: Array | slice) -> Self:
        signals = {name: values[places] for name, values in self.signals.items()}
        return type(self)(**{name: getattr(self, name)[places] for name in OUTCOMES}, signals=signals)

    def at(self, places: Array) -> Self:
        """Like `take`, but -1 gives a pair of no senses, of which nothing is said."""
        return self.joined([self, self.between(np.array([-1]), np.array([-1]), {})]).take(places)

    def turned(self) -> Self:
        """Read from the target to the source."""
        return replace(self, source=self.target, target=self.source, relation=_INVERSE[self.relation])

    def links(self, source: Lexicon, target: Lexicon) -> list[Link]:
        """All these pairs as they would be written."""
        ids = source.column("id", self.source), target.column("id", self.target)
        relations = [RELATIONS[relation] for relation in self.relation.tolist()]
        marks = [False] * len(self), (self.stage == ATTACHED).tolist(), self.judge
        return list(map(Link, *ids, rounded(self.score), relations, rounded(self.confidence), *marks))


def rounded(values: Array) -> list[float | None]:
    """As users see them: six places, and None for what is missing or infinite."""
    return np.where(np.isfinite(values), values.astype(float).round(6), None).tolist()  # type: ignore[call-overload]
