"""Wordnets of other languages whose links to WordNet 3.0 are known, and their word lists."""

import argparse
import csv
import lzma
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from semalign_neo import readers
from semalign_neo.alignment.across.translations import WordPair
from semalign_neo.encoders.choice import MULTILINGUAL_ACROSS, TABLE_PREFIX, Encoders
from semalign_neo.encoders.models import CROSS_ENCODER, LABSE
from semalign_neo.lexicon import Lexicon
from semalign_neo.records import Resource, Sense

GLOSSARIES = Path(__file__).parents[1] / "tests" / "fixtures" / "glossary"
WORDNETS = {"it": "it-italwordnet", "tr": "tr-kenet", "et": "et-estwn"}
# The specialist glossaries that are left out of fitting together with each wordnet.
LEFT_OUT_WITH = {"it": ("nl", "pl"), "tr": ("ru", "sv"), "et": ("fi", "fr")}
RANKER_TERMS = 2_000  # of each wordnet
_WRITTEN_FROM_ENGLISH = "TUR10-1200000"  # and all later ids of KeNet, probably


@dataclass(frozen=True)
class LinkedWordnet:
    language: str
    senses: list[Sense]
    exact: dict[str, list[int]]  # by id: rows of WordNet. Empty where WordNet is known to lack the sense.
    word_list: list[WordPair]

    def sample(self, size: int, *, for_fitting: bool, linked: bool = True) -> list[Sense]:
        """Whole words, so that homonyms stay together. No word is both fitted and measured."""
        senses = [
            sense for sense in self.senses if sense.id in self.exact and bool(self.exact[sense.id]) == linked
        ]
        senses.sort(key=lambda sense: zlib.crc32(sense.lemmas[0].encode()))
        size = min(size, len(senses) // 2)
        return senses[:size] if for_fitting else senses[len(senses) - size :]

    def ranker_sample(self) -> tuple[list[Sense], list[Sense]]:
        """Senses that WordNet has, and a fifth as many that it lacks."""
        return (
            self.sample(RANKER_TERMS, for_fitting=True),
            self.sample(RANKER_TERMS // 5, for_fitting=True, linked=False),
        )

    def lexicon(self, senses: list[Sense], language: str = "", gloss_language: str = "") -> Lexicon:
        resource = Resource(self.language, language=language or self.language, gloss_language=gloss_language)
        return Lexicon.from_senses(resource, senses)


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared" / "data")
    parser.add_argument("--cache", type=Path, required=True, help="a folder for vectors and left-out rankers")
    return parser


def left_out_table(cache: Path, language: str) -> Path:
    return cache.absolute() / f"english-labse-without-{language}.npz"


def encoders_without(language: str, encoder: str, cache: Path) -> Encoders:
    """Those of a run, with a table and projection that have not seen the language's links."""
    if encoder != LABSE:
        return MULTILINGUAL_ACROSS
    return Encoders(TABLE_PREFIX + str(left_out_table(cache, language).with_suffix("")), LABSE, CROSS_ENCODER)


def linked_wordnet(language: str, data: Path, wordnet: Lexicon) -> LinkedWordnet:
    folder, name = data / "across", WORDNETS[language]
    links = list(_rows(folder / f"{name}.gold.tsv.xz"))
    relations: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for (source, _, relation), row in zip(
        links, wordnet.rows([link[1] for link in links]).tolist(), strict=True
    ):
        if row >= 0 and not (language == "tr" and source >= _WRITTEN_FROM_ENGLISH):
            relations[source][relation].append(row)
    exact = {
        source: rows.get("exact", [])
        for source, rows in relations.items()
        if "exact" in rows or [*rows] == ["narrower"]
    }
    records = readers.read("table", folder / f"{name}.tsv.xz").records
    words = [
        WordPair(word, english, "word list")
        for word, english, _ in _rows(folder / f"words-{language}-en.tsv.xz")
    ]
    return LinkedWordnet(language, [record for record in records if isinstance(record, Sense)], exact, words)


def specialist_glossaries(wordnet: Lexicon, left_out_with: str) -> Iterator[LinkedWordnet]:
    """Terms with full definitions, many of them rare words. They are model-written and model-labelled."""
    with (GLOSSARIES / "six-languages.model-labelled.tsv").open(encoding="utf-8") as file:
        rows = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
    for language, own in groupby(rows, itemgetter(0)):
        senses, exact = [], {}
        for number, (_, term, definition, keys) in enumerate(own):
            senses.append(Sense(str(number), definition, [term]))
            exact[str(number)] = wordnet.rows(keys.split()).tolist()
        if language in LEFT_OUT_WITH[left_out_with]:
            yield LinkedWordnet(language, senses, exact, [])


def _rows(path: Path) -> Iterator[list[str]]:
    with lzma.open(path, "rt", encoding="utf-8") as file:
        next(file)
        yield from csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
