"""Wiktionary as wiktextract writes it and kaikki.org serves it: raw or post-processed, any edition."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from urllib.parse import quote

from semalign_neo.readers.documents import Documents, FileReading
from semalign_neo.readers.kaikki.editions import edition_of
from semalign_neo.readers.kaikki.entry import entry_records
from semalign_neo.readers.kaikki.lines import Clues, Entry, Heading, T, checked_lines, decode
from semalign_neo.readers.languages import shortest_code
from semalign_neo.readers.multilingual import choose_language
from semalign_neo.readers.pos import part_of_speech
from semalign_neo.records import Form, Sense

_LINES_FOR_LANGUAGE = 2000
_LINES_FOR_EDITION = 200
# Words that inflect as nouns or verbs and serve as adjectives, as in Japanese and Korean.
_ADJECTIVES = ("adj_noun", "adj_verb", "adnominal")


def records(reading: FileReading) -> Iterator[Sense | Form]:
    documents, skipped, wanted = reading.documents, reading.skipped, reading.options.wanted
    edition = edition_of(_sample(documents, Clues, _LINES_FOR_EDITION))
    reading.language = reading.options.language or _commonest_language(reading)
    reading.gloss_language = edition and shortest_code(edition)
    reading.licence = "https://creativecommons.org/licenses/by-sa/4.0/"
    languages: Counter[str] = Counter()
    for line, name, number in checked_lines(documents.streams(), skipped):
        heading = decode(Heading, line, name, number)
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
            entry, place = decode(Entry, line, name, number), documents.place(name, number)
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


def _sample(documents: Documents, part: type[T], size: int) -> list[T]:
    with closing(documents.streams(quiet=True)) as streams:
        return [decode(part, *line) for line in islice(checked_lines(streams, Counter()), size)]


def _commonest_language(reading: FileReading) -> str | None:
    codes = (heading.lang_code for heading in _sample(reading.documents, Heading, _LINES_FOR_LANGUAGE))
    return choose_language(Counter(sorted(map(shortest_code, filter(None, codes)))), reading)
