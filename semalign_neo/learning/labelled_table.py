"""The features of the pairs that a user labelled, for `train` and `evaluate`."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.features.table import FeatureTable
from semalign_neo.alignment.options import RunOptions
from semalign_neo.alignment.prepare import prepare
from semalign_neo.alignment.recipe import Recipe, resolve
from semalign_neo.alignment.scoring import feature_table
from semalign_neo.learning.gold import Gold, GoldFiles, load_gold
from semalign_neo.learning.learners import Learner
from semalign_neo.store.database import Database


@contextmanager
def labelled_table(
    db: Database,
    source: str,
    target: str,
    learners: Iterable[Learner],
    options: RunOptions,
    files: GoldFiles,
    reviewed: bool,
    partial: bool,
) -> Iterator[tuple[Recipe, Gold, FeatureTable]]:
    """Labels are read as soon as the candidates are known: at once, or between languages after the search."""
    comparison, models = Comparison.of(db, source, target), [learner.model for learner in learners]
    gold = None if comparison.is_across else load_gold(db, comparison, files, reviewed, partial)
    recipe = resolve(db, comparison, models, options, None if gold is None else gold.candidates)
    with prepare(db, recipe, comparison, options) as prepared:
        if gold is None:
            gold = load_gold(db, prepared, files, reviewed, partial)
        yield recipe, gold, feature_table(recipe, prepared, gold.candidates, options.columns)
