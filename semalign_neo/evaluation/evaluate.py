"""Scoring methods on a gold set."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from importlib.metadata import version
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from semalign_neo.alignment.judging import JudgeLike, Judging
from semalign_neo.alignment.judging.asking import Hearing
from semalign_neo.alignment.judging.options import checked_judge
from semalign_neo.alignment.judging.stage import require_confidence
from semalign_neo.alignment.methods import CandidateChoice, MethodName
from semalign_neo.alignment.options import RunOptions
from semalign_neo.alignment.recipe import Recipe, method_between, resolve
from semalign_neo.alignment.searching import Searcher
from semalign_neo.encoders.devices import on_its_device
from semalign_neo.engines import EngineChoice
from semalign_neo.evaluation import Setup, plots, statistics
from semalign_neo.evaluation.pair_table import Mistake, mistakes, write_pairs
from semalign_neo.evaluation.setups import Division, Experiment, Outcome
from semalign_neo.evaluation.statistics import MEASURES, Interval, Measures
from semalign_neo.learning.gold import GoldFiles, Labels, paths
from semalign_neo.learning.labelled_table import labelled_table
from semalign_neo.learning.learners import Learner, learners, single_values, usual_method
from semalign_neo.runtime.arrays import Array
from semalign_neo.runtime.progress import warn
from semalign_neo.store.database import Database
from semalign_neo.tables.outputs import Output
from semalign_neo.tables.sources import TableLike, optional_table, table_sources
from semalign_neo.tables.spreadsheets import table_ending


@dataclass(frozen=True)
class Result(Measures):
    setup: str
    intervals: dict[str, Interval | None]
    by_pos: dict[str, Measures]
    parameters: list[dict[str, Any]]  # the single-valued ones, for each fold
    features: list[str]
    errors: list[Mistake] | None


@dataclass(frozen=True)
class Difference:
    """The first method less the second."""

    first: str
    second: str
    f1: float
    f1_interval: Interval | None
    mcnemar_p: float
    accuracy_z: float
    accuracy_p: float
    recall_z: float
    recall_p: float


@dataclass(frozen=True)
class Evaluation:
    source: str
    target: str
    gold: str
    pairs: int  # distinct, and scored
    links: int
    unresolved: int  # rows left out because an id names no sense
    unresolved_ids: list[str]
    not_candidates: int  # scored as predicted unlinked
    tuning_pairs: int  # set aside by the tuned set-up
    folds: int
    seed: int
    engine: str | None
    version: str
    checksums: dict[str, str]
    methods: dict[str, Result]
    differences: list[Difference]
    judging: Judging | None = None


@on_its_device
def evaluate(
    db: Database,
    source: str,
    target: str,
    gold: GoldFiles = None,
    *,
    methods: Sequence[MethodName] = (),
    models: Sequence[str | Path] = (),
    reviewed: bool = False,
    partial: bool = False,
    setup: Setup = "auto",
    folds: int = 5,
    items: int = 100,
    tune_on: tuple[str, str, TableLike] | None = None,
    seed: int = 0,
    candidates: CandidateChoice | None = None,
    threshold: float | None = None,
    beta: float | None = None,
    settings: Mapping[str, Any] | None = None,
    features: Sequence[str] = (),
    columns: TableLike | None = None,
    wordlist: TableLike | None = None,
    judge: JudgeLike | None = None,
    judge_model: str | None = None,
    judge_limit: int | None = None,
    errors: bool = False,
    pairs_file: str | Path | None = None,
    curve_file: str | Path | None = None,
    surface_file: str | Path | None = None,
    engine: EngineChoice = "auto",
    encoder: str | None = None,
    device: str | None = None,
    overwrite: bool = False,
) -> Evaluation:
    """Score the gold's pairs, or with no `gold` the reviewed ones. No link is written.

    By default a method is scored as `align` would run it, and is cross-validated if it must be fitted or has
    seen these labels. `tune_on` is the source, target and gold file of another pair.
    A `judge` settles the doubtful ones among the gold's pairs, for each method that gives a confidence.
    """
    division = Division.checked(setup, tune_on is not None, folds, items, seed)
    chosen_judge = checked_judge(judge, judge_model, judge_limit)
    hearing = Hearing(db, chosen_judge) if chosen_judge else None
    if pairs_file:
        table_ending(Path(pairs_file))
    for path in filter(None, (curve_file, surface_file)):
        plots.require_drawable(Path(path))
    gold, columns = table_sources(gold), optional_table(columns)
    tuning_gold = table_sources(tune_on[2] if tune_on else None)
    inputs = paths(gold, models, columns, tuning_gold, wordlist)
    files = pairs_file, curve_file, surface_file
    outputs = [Output(path, overwrite=overwrite, inputs=inputs) if path else None for path in files]
    given = {"threshold": threshold, "beta": beta, **(settings or {})}
    if not methods and not models:
        methods = [usual_method(features, columns)]
    names = [
        method_between(db, source, target, name)
        for name in ([methods] if isinstance(methods, str) else methods)
    ]
    named = learners(names, models, given, features, columns)
    surface = plots.surface_method(each.method for each in named.values()) if surface_file else None
    options = RunOptions(
        candidates=candidates,
        engine=engine,
        encoder=encoder,
        columns=columns,
        wordlist=wordlist,
        fitting=division.setup not in ("auto", "unsupervised"),
    )
    labels = Labels(db, source, target, gold, reviewed, partial)
    tuning = Labels(db, *tune_on[:2], tuning_gold, False, partial) if tune_on else None
    division.require_possible(named.values(), labels.listed, tuning.listed if tuning else None)
    recipe = resolve(
        db, labels.comparison, [each.model for each in named.values()], options, labels.listed.candidates
    )
    if hearing:
        require_confidence(recipe.methods, searches=any(each.search.looked_up for each in recipe.fitted))
    suited = list(map(Learner.with_method, named.values(), recipe.methods))
    with ExitStack() as stack:
        other = None
        if tuning:
            plain = dataclasses.replace(options, candidates="lemmas", wordlist=None)
            its_recipe = resolve(
                db, tuning.comparison, [each.model for each in suited], plain, tuning.listed.candidates
            )
            other = stack.enter_context(labelled_table(db, tuning, its_recipe, plain))
        pairs, table = stack.enter_context(labelled_table(db, labels, recipe, options))
        experiment, outcomes = Experiment(pairs, table, division, other, hearing), {}
        for name, learner, fitted in zip(named, suited, recipe.fitted, strict=True):
            searcher = Searcher(db, replace(recipe, fitted=[fitted]), table.comparison, listed=pairs.pairs)
            outcomes[name] = experiment.run(learner, searcher)
        writers: tuple[Callable[..., None], ...] = write_pairs, plots.precision_recall, plots.f1_surface
        for output, write, shown in zip(outputs, writers, (outcomes, outcomes, surface), strict=True):
            if output:
                with output.writing() as path:
                    write(path, experiment, shown)
    return _evaluation(experiment, outcomes, recipe, errors, hearing.report if hearing else None)


def _evaluation(
    experiment: Experiment,
    outcomes: dict[str, Outcome],
    recipe: Recipe,
    errors: bool,
    judging: Judging | None,
) -> Evaluation:
    labels, seed = experiment.gold, experiment.division.seed
    unscored = np.all(
        [experiment.pairs < 0, *(np.isnan(each.pairs.strength) for each in outcomes.values())], axis=0
    )
    if unscored.any():
        warn(f"{unscored.sum():,} listed pairs are no candidates, and count as predicted unlinked.")
    scored = experiment.scored
    truth = labels.linked[scored]
    samples = {
        name: statistics.resampled(truth, outcome.pairs.linked[scored], labels.groups[scored], seed)
        for name, outcome in outcomes.items()
    }
    results = {name: _result(experiment, outcomes[name], samples[name], errors) for name in outcomes}
    right = {name: outcome.pairs.linked[scored] == truth for name, outcome in outcomes.items()}
    differences = [
        Difference(
            one,
            two,
            results[one].f1 - results[two].f1,
            statistics.interval((samples[one] - samples[two])[MEASURES.index("f1")]),
            statistics.mcnemar(right[one], right[two]),
            *statistics.z_test(right[one], right[two]),
            *statistics.z_test(right[one][truth], right[two][truth]),
        )
        for one, two in combinations(outcomes, 2)
    ]
    return Evaluation(
        source=recipe.source,
        target=recipe.target,
        gold=labels.name,
        pairs=len(truth),
        links=int(truth.sum()),
        unresolved=len(labels.unresolved),
        unresolved_ids=list(dict.fromkeys(labels.unresolved)),
        not_candidates=int(unscored[scored].sum()),
        tuning_pairs=int((~scored).sum()),
        folds=len(np.unique(experiment.fold)),
        seed=seed,
        engine=recipe.engine,
        version=version("semalign-neo"),
        checksums={each.name: each.resource.checksum for each in labels.comparison.lexicons},
        methods=results,
        differences=differences,
        judging=judging,
    )


def _result(experiment: Experiment, outcome: Outcome, samples: Array, errors: bool) -> Result:
    gold, scored = experiment.gold, experiment.scored

    def measures(chosen: Array) -> Measures:
        return Measures.of(gold.linked[chosen], outcome.pairs.linked[chosen])

    return Result(
        **vars(measures(scored)),
        setup=outcome.setup,
        intervals=dict(zip(MEASURES, map(statistics.interval, samples), strict=True)),
        by_pos={pos: measures(scored & (gold.pos == pos)) for pos in np.unique(gold.pos[scored]).tolist()},
        parameters=[single_values(method) for method in outcome.fitted],
        features=list(outcome.pairs.signals),
        errors=mistakes(experiment, outcome) if errors else None,
    )
