"""A first run: the real WordNet against a small glossary of river words."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from semalign_neo.alignment.align import align
from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.methods import method_named
from semalign_neo.alignment.model_file import Model
from semalign_neo.alignment.options import RunOptions
from semalign_neo.alignment.outcomes import Outcomes
from semalign_neo.alignment.prepare import prepare
from semalign_neo.alignment.recipe import resolve
from semalign_neo.alignment.scoring import score
from semalign_neo.errors import InputError
from semalign_neo.importing.import_resource import import_resource
from semalign_neo.ontologization.reference_wordnet import reference_wordnet
from semalign_neo.runtime.progress import say
from semalign_neo.store.background import background_changes
from semalign_neo.store.database import Database
from semalign_neo.store.links import links
from semalign_neo.store.resources import stored
from semalign_neo.store.snapshots import load_lexicon

GLOSSARY = Path(__file__).with_name("glossary.tsv")
NAME = "demo"
WORD = "harbour"


@dataclass(frozen=True)
class Demo:
    wordnet: str
    links: list[dict[str, Any]]
    word: str
    scores: list[dict[str, Any]]  # SemAlign's, through GDS, for each candidate of that word
    outcomes: Outcomes


def demo(db: Database) -> Demo:
    """Score one word through GDS, and align the glossary with WordNet. Only `demo` and WordNet are added."""
    earlier = stored(db).get(NAME)
    if earlier and earlier.get("version") != NAME:
        raise InputError(
            f"This database has a resource of your own named {NAME}. Run the demo in another database."
        )
    with background_changes(db):
        import_resource(db, "table", GLOSSARY, name=NAME, language="en", version=NAME, licence="Apache-2.0")
        wordnet = reference_wordnet(db, [load_lexicon(db, NAME)])
        assert wordnet
        comparison = Comparison.of(db, NAME, wordnet)
        options = RunOptions(lemmas=[WORD], engine="gds")
        recipe = resolve(db, comparison, [Model(method_named("semalign"))], options)
        with prepare(db, recipe, comparison, options) as prepared:
            say(f"Scoring “{WORD}” with SemAlign, through GDS.")
            walked, *_ = score(db, recipe, prepared, options)
        outcomes = align(db, NAME, wordnet).outcomes
    ours, theirs = comparison.lexicons
    scored = zip(walked.target.tolist(), walked.score.tolist(), strict=True)
    scores = [
        {"id": (sense := theirs.sense(row)).id, "gloss": sense.gloss, "score": value} for row, value in scored
    ]

    found: list[dict[str, Any]] = []
    for link in links(db, NAME, wordnet):
        term, synset = (
            ours.sense(ours.rows([link.source_id])[0]),
            theirs.sense(theirs.rows([link.target_id])[0]),
        )
        found.append(
            {"term": term.lemmas[0], "definition": term.gloss, "id": synset.id, "gloss": synset.gloss}
            | {"lemmas": synset.lemmas, "relation": link.relation, "confidence": link.confidence}
        )
    found.sort(key=lambda row: row["term"].lower())
    return Demo(wordnet, found, WORD, sorted(scores, key=lambda row: -row["score"]), outcomes)
