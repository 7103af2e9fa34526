"""All that a recipe needs before a pair is scored: downloads, imports, graphs, and a search between languages."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from semalign_neo.alignment.across.comparing import with_searched_candidates
from semalign_neo.alignment.comparison import Comparison, Networks
from semalign_neo.alignment.options import RunOptions
from semalign_neo.alignment.recipe import Recipe
from semalign_neo.encoders.choice import fetch_encoders
from semalign_neo.engines import Engine
from semalign_neo.engines.batch import BatchEngine
from semalign_neo.engines.gds import GdsEngine
from semalign_neo.errors import SemAlignError
from semalign_neo.lexicon import LAYOUT, Lexicon
from semalign_neo.ontologization.network import semantic_network
from semalign_neo.ontologization.ontologize import ensure_ontologized
from semalign_neo.ontologization.reference_wordnet import reference_wordnet
from semalign_neo.readers import READERS, read
from semalign_neo.readers.releases import locate
from semalign_neo.records import Resource
from semalign_neo.runtime.files import fingerprint
from semalign_neo.runtime.machine import downloads_folder
from semalign_neo.runtime.progress import warn
from semalign_neo.store.database import Database
from semalign_neo.store.snapshots import load_lexicon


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
    if comparison.from_gloss_pairs and comparison.language == "en":
        comparison = replace(comparison, quoted_dictionary=_wordnet())
    if db and comparison.is_across:
        comparison = with_searched_candidates(db, comparison, options)
    if db and recipe.engine:
        with closing(GdsEngine(db) if recipe.engine == "gds" else BatchEngine()) as engine:
            yield replace(comparison, networks=_networks(db, recipe, comparison, engine))
    else:
        yield comparison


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


def _wordnet() -> Lexicon | None:
    """WordNet 3.0 with no database. Pairs often quote its glosses without their synonyms and examples."""
    resource = Resource("wn", "wordnet", "en")
    folder = downloads_folder() / "wordnet" / fingerprint(READERS, LAYOUT)
    if (saved := Lexicon.load(resource, folder)) is None:
        try:
            Lexicon.from_senses(resource, read("wordnet", locate("wordnet", None)).records).save(folder)
        except (SemAlignError, OSError):
            warn(f"WordNet cannot be fetched into {downloads_folder()}, so quoted glosses lack its synonyms.")
            return None
    return saved or Lexicon.load(resource, folder)
