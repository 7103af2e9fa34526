"""All that a recipe needs before a pair is scored: downloads, imports, graphs, and a search between languages."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from semalign_neo.alignment.across.comparing import with_searched_candidates
from semalign_neo.alignment.comparison import Comparison, Networks
from semalign_neo.alignment.features.table import FeatureTable
from semalign_neo.alignment.options import RunOptions
from semalign_neo.alignment.own_columns import add_columns
from semalign_neo.alignment.recipe import Recipe
from semalign_neo.encoders.choice import fetch_encoders
from semalign_neo.engines import Engine, EngineName
from semalign_neo.engines.batch import BatchEngine
from semalign_neo.ontologization.network import semantic_network
from semalign_neo.ontologization.ontologize import ensure_ontologized
from semalign_neo.ontologization.reference_wordnet import reference_wordnet
from semalign_neo.runtime.arrays import Array
from semalign_neo.runtime.memory import require_memory
from semalign_neo.runtime.progress import say
from semalign_neo.store.database import Database
from semalign_neo.store.snapshots import load_lexicon
from semalign_neo.tables.sources import TableSource


@contextmanager
def prepare(
    db: Database | None, recipe: Recipe, comparison: Comparison, options: RunOptions
) -> Iterator[Comparison]:
    """The comparison with all its candidates, and with what their features need."""
    encoders = fetch_encoders(recipe.encoders, *comparison.languages_read, named=recipe.named_encoder)
    for search_encoders in {fitted.search.encoders for fitted in recipe.fitted}:
        fetch_encoders(search_encoders, comparison.target.resource.gloss_language)
    third = load_lexicon(db, recipe.third) if db and recipe.third else None
    comparison = replace(comparison, encoders=encoders, third=third)
    if db and comparison.is_across:
        comparison = with_searched_candidates(db, comparison, options)
    if db and recipe.engine:
        with closing(open_engine(db, recipe.engine)) as engine:
            yield replace(comparison, networks=_networks(db, recipe, comparison, engine))
    else:
        yield comparison


def feature_table(
    recipe: Recipe, prepared: Comparison, pairs: Array | None = None, columns: TableSource | None = None
) -> FeatureTable:
    """The table of these pairs and their rivals, or of all pairs, with the features that every pair needs."""
    table = FeatureTable(prepared) if pairs is None else FeatureTable(prepared, pairs).with_rivals()
    require_memory(f"Scoring {len(table):,} pairs", pairs=len(table))
    if recipe.engine:
        say(f"Scoring {len(table):,} candidate pairs. Graphs are walked by the {recipe.engine} engine.")
    features = [column for method in recipe.methods for column in method.features]
    if columns:
        add_columns(table, columns, features)
    table.compute(features)
    return table


def open_engine(db: Database, name: EngineName) -> Engine:
    if name == "batch":
        return BatchEngine()
    from semalign_neo.engines.gds import GdsEngine

    return GdsEngine(db)


def _networks(db: Database, recipe: Recipe, comparison: Comparison, engine: Engine) -> Networks:
    if recipe.reference and not comparison.is_across:
        reference_wordnet(db, comparison.lexicons)
    lexicons = {lexicon.name: lexicon for lexicon in comparison.lexicons}
    graphs, fingerprints = {}, {}
    for name in recipe.ontologized:
        if name not in lexicons:
            lexicons[name] = load_lexicon(db, name)
        fingerprints[name] = ensure_ontologized(db, lexicons[name], comparison.encoders)
        graphs[name] = semantic_network(db, lexicons[name])
    return Networks(engine, lexicons.get(recipe.reference or ""), graphs, fingerprints)
