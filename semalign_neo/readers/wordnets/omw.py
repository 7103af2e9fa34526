"""The Open Multilingual Wordnet's tab files: words, definitions and examples, by WordNet 3.0's offsets."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from semalign_neo.errors import InputError
from semalign_neo.readers.documents import FileReading
from semalign_neo.readers.languages import language_of_tag
from semalign_neo.readers.multilingual import Meaning, Text, Variant, in_one_language
from semalign_neo.readers.scratch import Scratch, scratch
from semalign_neo.readers.wordnets.licences import Edition, name_licences
from semalign_neo.readers.wordnets.terms import POS
from semalign_neo.records import Record, Sense
from semalign_neo.runtime.source import text_lines

_SCHEMA = "CREATE TABLE facts (synset TEXT, type TEXT, number INTEGER, language TEXT, text TEXT)"
_SYNSET = re.compile(r"(\d{8})-([a-z])")
_TYPE = re.compile(r"(?:([\w-]+):)??(lemma|lemma:brokenplural|def|exe)")
_GAPS = ("GAP!", "PSEUDOGAP!")  # the language has no word for the synset
# The files name a language's standard variety, where every other resource names the language.
_LANGUAGES = {"als": "sq", "arb": "ar", "cmn": "zh", "qcn": "zh", "zsm": "ms"}


def records(reading: FileReading) -> Iterator[Record]:
    if given := reading.options.language:
        reading.options = replace(reading.options, language=_language(given))
    with scratch(_SCHEMA) as disk:
        files = reading.documents.streams()
        editions = [edition for file in files for edition in _stage(*file, disk, reading.skipped)]
        yield from in_one_language(_meanings(disk, reading.skipped), reading)
    name_licences(editions, reading)


def _language(code: str) -> str:
    code = language_of_tag(code)
    return _LANGUAGES.get(code, code)


def _meanings(disk: Scratch, skipped: Counter[str]) -> Iterator[Meaning | Variant]:
    facts = disk.execute("SELECT * FROM facts ORDER BY synset, number, rowid")
    for synset, rows in groupby(facts, itemgetter(0)):
        texts: dict[str, list[Text]] = {"lemma": [], "def": [], "exe": [], "lemma:brokenplural": []}
        for _, type_, _, language, text in rows:
            texts[type_] += [Text(language, text)] if text else []
        if not texts["lemma"]:
            skipped["no lemma"] += 1
            continue
        sense = Sense(synset, pos=POS[synset[-1]], place=f"synset {synset}")
        yield Meaning(sense, texts["lemma"], texts["def"], examples=texts["exe"])
        yield from (Variant(form, key=synset, pos=sense.pos) for form in texts["lemma:brokenplural"])


def _stage(name: str, stream: io.BufferedReader, disk: Scratch, skipped: Counter[str]) -> Iterator[Edition]:
    """Put the file's lines on disk, and tell of each header: name, language, site, licence."""
    named = re.search(r"wn-\w+-([a-z]{3})\.tab", name)
    language = _language(named[1]) if named else ""
    for number, cells in _rows(name, stream):
        if cells[0].startswith("#"):
            if len(cells) > 1 and re.fullmatch(r"[a-z]{2,3}(-\w+)?", cells[1]):
                language = _language(cells[1])
                yield language, cells[3] if len(cells) > 3 else None, None
            continue
        synset = _SYNSET.fullmatch(cells[0])
        if not synset or len(cells) < 2:
            raise InputError(
                f"{name}, line {number}: expected a synset such as 00001740-n, a tab, `lemma`, `def` or `exe`, "
                "a tab and a text. Correct or remove the line."
            )
        type_ = _TYPE.fullmatch(cells[1])
        if synset[2] not in POS:
            skipped["other part of speech"] += 1
        elif not type_:
            skipped["line of another type"] += 1
        elif len(cells) < 3 or cells[2] in _GAPS:
            skipped["no word"] += 1
        else:
            is_lemma, own = "lemma" in type_[2], _language(type_[1]) if type_[1] else language
            order, text = (0, cells[2].replace("_", " ")) if is_lemma else _numbered(cells[2:], name, number)
            disk.add("facts", synset[0].replace("s", "a"), type_[2], order, own, text)


def _numbered(cells: list[str], name: str, line: int) -> tuple[int, str]:
    """A definition or an example, with its place among the synset's."""
    if not re.fullmatch(r"\d{1,6}", cells[0]):
        if len(cells) > 1:
            raise InputError(
                f"{name}, line {line}: expected a number before the text, but found {cells[0]!r}."
            )
        return 0, cells[0]
    return int(cells[0]), " ".join(cells[1:])


def _rows(name: str, stream: io.BufferedReader) -> Iterator[tuple[int, list[str]]]:
    """The cells of each line that has any, less the quotes and empty cells that a spreadsheet adds."""
    advice = ". Save it so, or set `encoding`, such as windows-1252."
    for number, line in enumerate(text_lines(stream, name, "utf-8", advice), 1):
        cells = [" ".join(_unquoted(cell.strip()).split()) for cell in line.split("\t")]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _unquoted(cell: str) -> str:
    quoted = cell.startswith('"') and re.fullmatch(r'"((?:[^"]|"")*+)"', cell)
    return quoted[1].replace('""', '"') if quoted else cell
