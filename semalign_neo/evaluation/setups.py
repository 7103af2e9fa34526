"""The set-ups: what a method is fitted to before it predicts the gold's pairs. Never a label that is then scored."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self, get_args

import numpy as np

from semalign_neo.alignment.features.table import FeatureTable
from semalign_neo.alignment.judging.asking import Hearing
from semalign_neo.alignment.judging.stage import with_judged_pairs
from semalign_neo.alignment.label_sets import marks, seen_in
from semalign_neo.alignment.methods.base import Labelled, Method
from semalign_neo.alignment.scored_pairs import ScoredPairs
from semalign_neo.alignment.searching import Searcher
from semalign_neo.errors import InputError, require_choice
from semalign_neo.evaluation import Setup
from semalign_neo.learning.gold import Gold
from semalign_neo.learning.learners import Learner
from semalign_neo.runtime.arrays import Array
from semalign_neo.runtime.progress import warn

_STRAY = 0.02  # the share of a set that two dictionaries have in common with the shipped labels by chance


class Outcome(NamedTuple):
    """One method's answer for each pair of the gold. One that is no candidate, or is not scored, has no numbers."""

    setup: str
    fitted: list[Method]
    pairs: ScoredPairs


@dataclass(frozen=True)
class Division:
    """How the gold's pairs are divided into those to fit to and those to score."""

    setup: Setup
    folds: int
    items: int
    seed: int

    @classmethod
    def checked(cls, setup: Setup, has_other: bool, folds: int, items: int, seed: int) -> Self:
        require_choice(setup, "a set-up", get_args(Setup))
        if folds < 2 or items < 1 or seed < 0:
            raise InputError("Give at least 2 folds, at least 1 item and a seed of 0 or more.")
        if setup != "auto" and has_other != (setup == "transfer"):
            raise InputError("`tune_on` belongs with the transfer set-up, which needs it.")
        return cls("transfer" if has_other else setup, folds, items, seed)

    def require_possible(self, learners: Iterable[Learner], listed: Gold, tuning: Gold | None) -> None:
        """As far as that shows before any candidate is searched for or scored."""
        for learner in learners if self.setup == "unsupervised" else ():
            if learner.learns and (learner.labels_seen or not learner.ready):
                raise InputError(
                    f"{learner.method.name} learns from labels, so it has no unsupervised set-up."
                )
        if self.setup == "tuned" and not listed.comparison.is_across:
            tuning_subset(listed, self.items, self.seed)
        if tuning and _also_scored(tuning, listed).all():
            raise InputError(
                "The set to tune on has only pairs of the set to be scored. Tune on other pairs."
            )


class Experiment:
    """A gold set, its features, and the division of its pairs that every method shares."""

    def __init__(
        self,
        gold: Gold,
        table: FeatureTable,
        division: Division,
        tuning: tuple[Gold, FeatureTable] | None,
        hearing: Hearing | None,
    ) -> None:
        self.gold, self.table, self.division, self._hearing = gold, table, division, hearing
        self._other = _apart(*tuning, gold) if tuning else None
        self.pairs = table.candidates.find(gold.source, gold.target)
        self.fold = folds_of(gold.groups, division.folds, division.seed)
        self.scored = np.ones(len(gold), bool)
        if division.setup == "tuned":
            self.scored = ~tuning_subset(gold, division.items, division.seed)

    def run(self, learner: Learner, searcher: Searcher | None = None) -> Outcome:
        """The `searcher` follows a method that is not fitted here, as it would in `align`."""
        if not learner.learns:
            return self._outcome("unsupervised", [(learner.method, self.scored)], searcher)
        labels = learner.shipped_labels
        if labels and seen_in(labels, self.gold.labelled(self.table)).mean() > _STRAY:
            # The shipped weights would give these labels away.
            learner = learner.with_method(learner.method.using(prior=False))
        if self.division.setup == "tuned":
            return self._outcome("tuned", [(self._fit(learner, ~self.scored), self.scored)])
        if self._other:
            return self._outcome("transfer", [(learner.fit([self._other]), self.scored)])
        if self.division.setup == "cross-validated" or not learner.ready:
            return self._outcome("cross-validated", self._cross_validated(learner, self.scored))
        seen = self._seen(learner)
        if not seen.any():
            name = "fitted on other labels" if learner.labels_seen else "unsupervised"
            return self._outcome(name, [(learner.method, self.scored)], searcher)
        name = "cross-validated" + f" on the {seen.sum():,} pairs whose lemmas it has seen" * (not seen.all())
        return self._outcome(name, [*self._cross_validated(learner, seen), (learner.method, ~seen)])

    def _seen(self, learner: Learner) -> Array:
        """The groups in which it knows a label."""
        groups, listed = self.gold.groups, self.pairs >= 0
        if not learner.labels_seen:
            return np.zeros(len(groups), bool)
        unseen = np.setdiff1d(
            groups[listed], groups[listed][seen_in(learner.labels_seen, self.gold.labelled(self.table))]
        )
        # A group with no candidate goes with the rest: nothing predicts it.
        return ~np.isin(groups, unseen) & (listed | (len(unseen) == 0))

    def _fit(self, learner: Learner, chosen: Array) -> Method:
        return learner.fit([self.gold.labelled(self.table, chosen)])

    def _cross_validated(self, learner: Learner, wanted: Array) -> list[tuple[Method, Array]]:
        return [
            (self._fit(learner, self.fold != fold), wanted & (self.fold == fold))
            for fold in np.unique(self.fold[wanted])
        ]

    def _outcome(
        self, setup: str, parts: list[tuple[Method, Array]], searcher: Searcher | None = None
    ) -> Outcome:
        predictions, fitted = [ScoredPairs.empty()], []
        for method, chosen in parts:
            predicted = ScoredPairs.of(self.table, method)
            if searcher:
                predicted = searcher.with_counterparts(predicted)
            places = predicted.find(*self.gold.pairs.take(chosen))
            if (places >= 0).any():
                predictions.append(predicted.take(places[places >= 0]))
                fitted.append(method)
        scored = ScoredPairs.joined(predictions)
        if self._hearing and scored.has_confidence:
            threshold = fitted[0].parameters.get("threshold")
            scored = with_judged_pairs(self._hearing, self.table.comparison, scored, threshold)
            setup += ", with a judge"
        return Outcome(setup, fitted, scored.at(scored.find(*self.gold.pairs)))


def _also_scored(tuning: Gold, scored: Gold) -> Array:
    """Dictionaries copy from each other, so another pair's gold may hold the very same two glosses."""
    return np.isin(marks(tuning.comparison, tuning.pairs), marks(scored.comparison, scored.pairs))


def _apart(tuning: Gold, table: FeatureTable, scored: Gold) -> Labelled:
    if (same := _also_scored(tuning, scored)).any():
        warn(f"{same.sum():,} pairs to tune on have the glosses of a pair to be scored, and are left out.")
    return tuning.labelled(table, ~same)


def folds_of(groups: Array, folds: int, seed: int) -> Array:
    """Each pair's fold. The groups are dealt out in random order."""
    count = int(groups.max()) + 1
    return np.asarray(np.random.default_rng(seed).permutation(count)[groups] % min(folds, count))


def tuning_subset(gold: Gold, items: int, seed: int) -> Array:
    """Whole groups, drawn at random until they hold `items` source senses."""
    turn = folds_of(gold.groups, len(gold), seed)
    turns = np.sort(turn[np.unique(gold.source, return_index=True)[1]])
    if items >= len(turns) or turns[items - 1] == turns[-1]:
        raise InputError(
            f"{gold.name} has {len(turns):,} source senses, so tuning on {items:,} leaves none to score. Lower `items`."
        )
    return np.asarray(turn <= turns[items - 1])
