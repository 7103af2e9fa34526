"""Wiktionary as wiktextract writes it and kaikki.org serves it: raw or post-processed, any edition."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any
from urllib.parse import quote

from semalign_neo.readers.documents import Documents, FileReading, Streams
from semalign_neo.readers.kaikki.editions import edition_of
from semalign_neo.readers.kaikki.entry import entry_records
from semalign_neo.readers.kaikki.lines import CLUES, ENTRY, HEADING, checked, decode
from semalign_neo.readers.languages import shortest_code
from semalign_neo.readers.multilingual import choose_language
from semalign_neo.readers.pos import part_of_speech
from semalign_neo.records import Form, Sense
from semalign_neo.runtime.source import lines

_LINES_FOR_LANGUAGE = 2000
_LINES_FOR_EDITION = 200
# Words that inflect as nouns or verbs and serve as adjectives, as in Japanese and Korean.
_ADJECTIVES = ("adj_noun", "adj_verb", "adnominal")


def records(reading: FileReading) -> Iterator[Sense | Form]:
    documents, skipped, wanted = reading.documents, reading.skipped, reading.options.wanted
    edition = edition_of(_sample(documents, CLUES, _LINES_FOR_EDITION))
    reading.language = reading.options.language or _commonest_language(reading)
    reading.gloss_language = edition and shortest_code(edition)
    reading.licence = "https://creativecommons.org/licenses/by-sa/4.0/"
    languages: Counter[str] = Counter()
    for line, name, number in _lines(documents.streams(), skipped):
        heading = decode(HEADING, line, name, number)
        if heading.lang_code:
            language = shortest_code(heading.lang_code)
            languages[language] += 1
            reading.language = reading.language or language
            if language != reading.language:
                skipped["entry in another language"] += 1
                continue
        pos = "adjective" if heading.pos in _ADJECTIVES else part_of_speech(heading.pos)
        if heading.redirect or heading.pos == "soft-redirect":
            skipped["redirect"] += 1
            if heading.title and heading.redirect and (not wanted or wanted(heading.redirect)):
                yield Form(heading.title, heading.redirect)
        elif not (word := (heading.word or "").strip()):
            skipped["no word"] += 1
        elif wanted and not wanted(word):
            skipped["lemma not wanted"] += 1
        else:
            entry, place = decode(ENTRY, line, name, number), documents.place(name, number)
            if not pos and heading.pos not in (None, "", "unknown"):
                skipped["other part of speech"] += len(entry.senses or ()) or 1
                continue
            url = edition and f"https://{edition}.wiktionary.org/wiki/{quote(word.replace(' ', '_'))}"
            for record in entry_records(word, pos, entry, skipped):
                if isinstance(record, Sense):
                    record.url, record.place = url, place
                yield record
    if reading.options.language:
        choose_language(languages, reading)  # refuses one that no entry has


def _lines(streams: Streams, skipped: Counter[str]) -> Iterator[tuple[bytes, str, int]]:
    for name, stream in streams:
        for number, raw in lines(stream, name):
            yield checked(raw, name, number, skipped), name, number


def _sample(documents: Documents, decoder: Any, size: int) -> list[Any]:
    with closing(documents.streams(quiet=True)) as streams:
        return [decode(decoder, *line) for line in islice(_lines(streams, Counter()), size)]


def _commonest_language(reading: FileReading) -> str | None:
    codes = (heading.lang_code for heading in _sample(reading.documents, HEADING, _LINES_FOR_LANGUAGE))
    return choose_language(Counter(sorted(map(shortest_code, filter(None, codes)))), reading)
