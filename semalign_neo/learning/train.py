"""Fitting a method to a user's labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from semalign_neo.alignment.features import needs_of
from semalign_neo.alignment.gloss_pairs import gloss_table
from semalign_neo.alignment.label_sets import LabelSet
from semalign_neo.alignment.methods import MethodName
from semalign_neo.alignment.methods.base import Labelled
from semalign_neo.alignment.model_file import Model, save_model
from semalign_neo.alignment.options import RunOptions
from semalign_neo.alignment.recipe import method_between, resolve
from semalign_neo.encoders.choice import NO_ENCODER
from semalign_neo.encoders.devices import on_its_device
from semalign_neo.engines import EngineChoice
from semalign_neo.errors import InputError
from semalign_neo.learning.gold import GoldFiles, Labels, paths
from semalign_neo.learning.labelled_glosses import labelled, labelled_rows
from semalign_neo.learning.labelled_table import labelled_table
from semalign_neo.learning.learners import Learner, learners, single_values, usual_method
from semalign_neo.store.database import Database
from semalign_neo.tables.outputs import Output
from semalign_neo.tables.sources import TableLike, TableSource, optional_table, table_sources


@dataclass(frozen=True)
class Training:
    file: str
    method: str
    pairs: int  # that it was fitted to
    links: int
    unresolved: int
    not_candidates: int
    parameters: dict[str, Any]  # the single-valued ones


@on_its_device
def train(
    db: Database,
    source: str,
    target: str,
    gold: GoldFiles = None,
    *,
    output: str | Path,
    method: MethodName | None = None,
    reviewed: bool = False,
    partial: bool = False,
    settings: Mapping[str, Any] | None = None,
    features: Sequence[str] = (),
    columns: TableLike | None = None,
    wordlist: TableLike | None = None,
    engine: EngineChoice = "auto",
    encoder: str | None = None,
    device: str | None = None,
    overwrite: bool = False,
) -> Training:
    """Fit a method to the gold's pairs, or with no `gold` to the reviewed ones, and save it for `align`."""
    gold, columns = table_sources(gold), optional_table(columns)
    file = Output(output, overwrite=overwrite, inputs=paths(gold, columns, wordlist))
    name = method_between(db, source, target, method or usual_method(features, columns))
    learner = _learner(name, settings, features, columns)
    options = RunOptions(engine=engine, encoder=encoder, columns=columns, wordlist=wordlist, fitting=True)
    labels = Labels(db, source, target, gold, reviewed, partial)
    recipe = resolve(db, labels.comparison, [learner.model], options, labels.listed.candidates)
    with labelled_table(db, labels, recipe, options) as (pairs, table):
        data, suited = pairs.labelled(table), learner.with_method(*recipe.methods)
        return _fit(suited, {pairs.name: data}, file, len(pairs.unresolved), len(pairs) - len(data.pairs))


@on_its_device
def train_on_glosses(
    files: GoldFiles,
    language: str,
    *,
    output: str | Path,
    method: MethodName | None = None,
    settings: Mapping[str, Any] | None = None,
    features: Sequence[str] = (),
    encoder: str | None = None,
    device: str | None = None,
    overwrite: bool = False,
) -> Training:
    """The same for labelled MWSA files, with no database. The model serves `classify` and `align`."""
    tables = table_sources(files)
    file = Output(output, overwrite=overwrite, inputs=paths(tables))
    learner, data = _learner(method or "gloss", settings, features, None), {}
    if not tables or len({given.name for given in tables}) < len(tables):
        raise InputError("Give one or more files of gloss pairs, no two with the same name.")
    for name, rows in {given.name: labelled_rows(given) for given in tables}.items():
        suited, table, pairs = gloss_table(rows, language, learner.model, encoder)
        learner, data[name] = learner.with_method(suited), labelled(rows, table, pairs)
    return _fit(learner, data, file, 0, 0)


def _learner(
    method: str, settings: Mapping[str, Any] | None, features: Sequence[str], columns: TableSource | None
) -> Learner:
    learner = learners([method], [], settings or {}, features, columns)[method]
    if not learner.learns:
        raise InputError(f"{method} has nothing to fit. Align with it as it is.")
    return learner


def _fit(
    learner: Learner, data: dict[str, Labelled], file: Output, unresolved: int, not_candidates: int
) -> Training:
    method, comparison = learner.fit(list(data.values())), next(iter(data.values())).table.comparison
    encoder = (
        comparison.encoders.encoder or NO_ENCODER if "encoders" in needs_of(method.all_features) else None
    )
    fitted_on = [LabelSet.of(name, part) for name, part in data.items()]
    with file.writing() as path:
        save_model(path, Model(method, fitted_on, comparison.language, encoder))
    pairs, links = sum(each.pairs for each in fitted_on), sum(each.links for each in fitted_on)
    return Training(str(path), method.name, pairs, links, unresolved, not_candidates, single_values(method))
