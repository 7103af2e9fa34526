"""Small lexicons for tests."""

from pathlib import Path

import semalign_neo as sa
from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.methods import method_named
from semalign_neo.alignment.model_file import Model
from semalign_neo.alignment.options import RunOptions
from semalign_neo.alignment.prepare import prepare
from semalign_neo.alignment.recipe import resolve
from semalign_neo.alignment.scored_pairs import ScoredPairs
from semalign_neo.alignment.scoring import feature_table
from semalign_neo.lexicon import Lexicon

FIXTURES = Path(__file__).parent / "fixtures"


def lexicon(*senses, kind="wiktionary", language="en", name="x"):
    """From (lemmas, pos, gloss) triples or records. Rows follow the order given."""
    records = [
        sa.Sense(f"{number:03}", each[2], each[0].split("|"), each[1]) if isinstance(each, tuple) else each
        for number, each in enumerate(senses)
    ]
    return Lexicon.from_senses(sa.Resource(name, kind, language), records)


def import_rows(db, folder, name, *rows, **options):
    """Import (id, lemma, gloss) rows as a table."""
    path = folder / f"{name}.tsv"
    path.write_text("\n".join(map("\t".join, [("id", "lemma", "gloss"), *rows])), encoding="utf-8")
    return sa.import_resource(db, "table", path, **{"language": "en", **options})


def import_fixtures(db):
    sa.import_resource(db, "wordnet", FIXTURES / "wordnet")
    sa.import_resource(db, "wiktionary", FIXTURES / "wiktionary.jsonl")


def scored(source, target, method="gloss", pairs=None, cache=None, **options):
    """What a method makes of two lexicons' pairs and their rivals, with no database."""
    comparison = Comparison.between(source, target, cache)
    recipe = resolve(None, comparison, [Model(method_named(method))], RunOptions(**options))
    with prepare(None, recipe, comparison, RunOptions(**options)) as prepared:
        return ScoredPairs.of(feature_table(recipe, prepared, pairs), *recipe.methods)
