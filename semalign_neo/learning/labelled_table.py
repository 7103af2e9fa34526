"""The features of the pairs that a user labelled, for `train` and `evaluate`."""

from collections.abc import Iterator
from contextlib import contextmanager

from semalign_neo.alignment.features.table import FeatureTable
from semalign_neo.alignment.options import RunOptions
from semalign_neo.alignment.prepare import prepare
from semalign_neo.alignment.recipe import Recipe
from semalign_neo.alignment.scoring import feature_table
from semalign_neo.learning.gold import Gold, Labels
from semalign_neo.store.database import Database


@contextmanager
def labelled_table(
    db: Database, labels: Labels, recipe: Recipe, options: RunOptions
) -> Iterator[tuple[Gold, FeatureTable]]:
    with prepare(db, recipe, labels.comparison, options) as prepared:
        gold = labels.among(prepared)
        yield gold, feature_table(recipe, prepared, gold.candidates, options.columns)
