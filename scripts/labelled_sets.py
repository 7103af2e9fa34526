"""The labelled sets behind the shipped models, each as a table of features, and how the models are fitted."""

import argparse
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.features import SIZES, STANDINGS, STRICT_STANDINGS, THIRD_FEATURES, WORDING
from semalign_neo.alignment.gloss_pairs import gloss_table
from semalign_neo.alignment.methods.base import Labelled
from semalign_neo.alignment.methods.joint import Gloss, Joint
from semalign_neo.alignment.methods.stage import ENCODED_INPUTS, GRAPH_INPUTS, Stage
from semalign_neo.alignment.model_file import Model
from semalign_neo.alignment.options import RunOptions
from semalign_neo.alignment.prepare import prepare
from semalign_neo.alignment.recipe import resolve
from semalign_neo.alignment.scoring import feature_table
from semalign_neo.encoders.choice import choose_encoders
from semalign_neo.evaluation.statistics import Measures
from semalign_neo.learning.gold import read_gold
from semalign_neo.learning.labelled_glosses import labelled
from semalign_neo.lexicon import Lexicon
from semalign_neo.readers import read
from semalign_neo.readers.mwsa import read_mwsa
from semalign_neo.records import Resource
from semalign_neo.store.database import Database
from semalign_neo.store.snapshots import load_lexicon

ROOT = Path(__file__).parents[1]
GLOSSARIES = ROOT / "tests" / "fixtures" / "glossary"
# Each set's target, gold file, and how much one of its pairs counts. Large and silver sets count for less.
ENGLISH = {
    "wn-wt": ("wt", "wn-wt.model-labelled.tsv", 1.5),
    "wn-webster": ("webster", "wn-webster.tsv", 0.5),
    "wn-ow": ("ow", "wn-ow.silver.tsv", 0.3),
    "harbour": ("harbour", "harbour-wn.model-labelled.tsv", 1.0),
    "trades": ("trades", "trades-wn.model-labelled.tsv", 1.0),
}
LANGUAGES = {
    "eu": "basque", "bg": "bulgarian", "nl": "dutch", "en": "english_nuig", "et": "estonian", "de": "german",
    "hu": "hungarian", "ga": "irish", "it": "italian", "pt": "portuguese", "ru": "russian", "sr": "serbian",
    "sl": "slovene", "es": "spanish",
}  # fmt: skip
LARGEST_WORD = 400  # pairs. A few huge words would outweigh all others, and Russian "с" is not labelled.
LANGUAGE_PENALTY = 15.0
# For each kind of English job: what it reads of a pair's rivals, and the band of the encoder's stage.
JOBS = {
    "glossary": (STRICT_STANDINGS, (0.03, 0.97)),
    "small": ((*STANDINGS, *SIZES), (0.05, 0.95)),
    "whole": ((*STANDINGS, *SIZES), (0.3, 0.5)),
}
LARGE_BAND, THIRD_BAND = (0.1, 0.9), (0.05, 0.95)
CHARACTERS_FLOOR = 0.08


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--db", required=True, help="a database with wn (3.0), wt, webster and ow")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    return parser


def english_sets(db: Database, data: Path) -> dict[str, Labelled]:
    """Each can give any stage's features, whatever the size of its resources."""
    wordnet, sets = load_lexicon(db, "wn"), {}
    for name, (target, file, _) in ENGLISH.items():
        own = (GLOSSARIES / file).exists()
        comparison = Comparison.between(
            wordnet, glossary(target) if own else load_lexicon(db, target), db.cache
        )
        gold = read_gold((GLOSSARIES if own else data / "gold") / file, comparison)
        options = RunOptions(engine="batch")
        recipe = resolve(db, comparison, [Model(Joint())], options)
        third = "webster" if target == "wt" else "wt"
        recipe = msgspec.structs.replace(recipe, encoders=choose_encoders("en", large=True), third=third)
        with prepare(db, recipe, comparison, options) as prepared:
            sets[name] = gold.labelled(feature_table(recipe, prepared, gold.candidates))
    return sets


def glossary(name: str) -> Lexicon:
    return Lexicon.from_senses(Resource(name), read("table", GLOSSARIES / f"{name}.tsv").records)


def mwsa(data: Path, language: str, cache: Path, encoder: str | None = None) -> Labelled:
    rows = read_mwsa(data / "gold" / "mwsa" / f"{LANGUAGES[language]}.tsv.xz")
    sizes = Counter(row[:2] for row in rows)
    rows = [row for row in rows if sizes[row[:2]] <= LARGEST_WORD]
    _, table, pairs = gloss_table(rows, language, Model(Gloss()), encoder, cache)
    return labelled(rows, table, pairs)


def folds(part: Labelled, count: int) -> np.ndarray:
    """By the first lemma of the target's sense, so that rivals stay together."""
    lemmas = part.table.comparison.target.column("lemmas", part.table.candidates.target[part.pairs])
    return np.array([zlib.crc32(forms[0].lower().encode()) % count for forms in lemmas])


def unfitted(
    reading: str, inputs: Sequence[str] = (*STANDINGS, *SIZES), band: tuple[float, float] = (0, 1)
) -> Stage:
    return Stage(
        reading, {"bias": [0, 0]}, None, band, CHARACTERS_FLOOR * (reading == "characters")
    ).reading_also([*WORDING, *inputs])


def english_stages(method: str, job: str) -> list[Stage]:
    """Unfitted. Only small jobs can afford a third dictionary."""
    rivals, band = JOBS[job]
    later = (*rivals, *(GRAPH_INPUTS if method == "joint" else ()))
    stages = [unfitted("table", rivals)]
    if job == "whole":  # the encoder reads a pair and its two strongest rivals, not the whole word
        return [
            *stages,
            unfitted("table", (*later, *ENCODED_INPUTS), band),
            unfitted("large", later, LARGE_BAND),
        ]
    for reading, its_band in (("encoder", band), ("large", LARGE_BAND)):
        stages.append(unfitted(reading, later, its_band))
        stages.append(unfitted(reading, (*later, *THIRD_FEATURES), THIRD_BAND))
    return stages


def fit_english(stages: Sequence[Stage], sets: Mapping[str, Labelled]) -> list[Stage]:
    """A word with one sense in two general dictionaries is nearly always a link, which a glossary must not learn."""
    is_for_glossaries = STRICT_STANDINGS[0] in stages[0].link
    parts = [
        some(part, part.table["both_unrivalled@table"][part.pairs] == 0)
        if is_for_glossaries and not (GLOSSARIES / ENGLISH[name][1]).exists()
        else part
        for name, part in sets.items()
    ]
    return [stage.fit(parts, importance=[ENGLISH[name][2] for name in sets]) for stage in stages]


def some(part: Labelled, chosen: np.ndarray) -> Labelled:
    return replace(part, pairs=part.pairs[chosen], labels=part.labels[chosen])


def language_stages(encoder: str | None) -> list[Stage]:
    return (
        [unfitted("characters")]
        if encoder == "none"
        else [unfitted("encoder"), unfitted("large", band=LARGE_BAND)]
    )


def fit_general(stages: Iterable[Stage], sets: Sequence[Labelled]) -> list[Stage]:
    """For any language. Each counts by its links, so that none leads by its size."""
    return [
        stage.fit(sets, importance=[min(1.0, 500 / part.linked.sum()) for part in sets]) for stage in stages
    ]


def fit_language(general: Iterable[Stage], part: Labelled) -> list[Stage]:
    """Where the language's labels link many glosses that share no characters, that stage has no floor."""
    stages = [stage.fit([part], stage, penalty=LANGUAGE_PENALTY) for stage in general]
    unbounded = [msgspec.structs.replace(stage, floor=0) for stage in stages]
    is_contradicted = f1(unbounded, part) > f1(stages, part) + 0.005
    return unbounded if is_contradicted else stages


def f1(stages: list[Stage], part: Labelled) -> float:
    return Measures.of(part.linked, Gloss().with_stages(stages).predict(part.table).linked[part.pairs]).f1
