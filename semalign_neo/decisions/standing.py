"""The decisions in force, looked up by their senses."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar

from semalign_neo.decisions.cardinality import limits
from semalign_neo.records import ACCEPT, Decision

Subject = tuple[str | None, str | None]  # a pair of ids, or one sense with None for the other
Side = TypeVar("Side")  # a sense's id, or the numbers of many senses


def subjects_of(source: Side, target: Side, absent: Side) -> list[tuple[Side, Side]]:
    """What a decision is about if it settles this pair: the pair itself or, as "no match", one sense alone."""
    return [(source, target), (source, absent), (absent, target)]


def senses_used_up(decision: Decision) -> Subject:
    """The senses that an acceptance takes under a cardinality. A broader sense stays free: it has many kinds."""
    return (
        None if decision.relation == "broader" else decision.source_id,
        None if decision.relation == "narrower" else decision.target_id,
    )


class Standing:
    """Decisions that do not contradict each other. Of several that agree, the first stands for all."""

    def __init__(self, decisions: Iterable[Decision] = ()) -> None:
        self.by_pair: dict[Subject, Decision] = {}
        self._on: dict[Subject, list[Decision]] = defaultdict(list)
        self._accepted: dict[Subject, list[Decision]] = defaultdict(list)
        for decision in decisions:
            if not decision.stale:
                self.add(decision)

    def add(self, decision: Decision) -> None:
        self.by_pair.setdefault(decision.pair, decision)
        self._on[decision.pair].append(decision)
        if decision.verdict == ACCEPT:
            for subject in subjects_of(*decision.pair, None)[1:]:
                self._accepted[subject].append(decision)

    def met_by(self, decision: Decision) -> list[Decision]:
        """Those that it repeats or contradicts. A sense cannot have both an accepted link and no match."""
        if decision.verdict == ACCEPT:
            return [other for each in subjects_of(*decision.pair, None) for other in self._on.get(each, ())]
        return [*self._on.get(decision.pair, ()), *self._accepted.get(decision.pair, ())]

    def contradicted_by(self, decision: Decision) -> list[Decision]:
        return [other for other in self.met_by(decision) if not agree(decision, other)]

    def rivals_of(self, decision: Decision, cardinality: str) -> list[Decision]:
        """The other acceptances that use up a sense which the cardinality allows only one link."""
        if decision.verdict != ACCEPT:
            return []
        return [
            other
            for side, limited in enumerate(limits(cardinality))
            if limited and senses_used_up(decision)[side]
            for other in self._accepted.get(subjects_of(*decision.pair, None)[1 + side], ())
            if other.pair != decision.pair and senses_used_up(other)[side]
        ]

    def on(self, source_id: str | None, target_id: str | None) -> Decision | None:
        """The decision on the pair, or else a "no match" on either sense."""
        return next(filter(None, map(self.by_pair.get, subjects_of(source_id, target_id, None))), None)


def agree(one: Decision, other: Decision) -> bool:
    """Whether both say the same. An acceptance that names no relation agrees with any."""
    return (one.pair, one.verdict) == (other.pair, other.verdict) and (
        one.relation == other.relation or None in (one.relation, other.relation)
    )
