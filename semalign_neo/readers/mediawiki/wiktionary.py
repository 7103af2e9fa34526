"""The German Wiktionary as MediaWiki XML, the only source of its editors' sense links to Wikipedia."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import partial

from semalign_neo.errors import InputError
from semalign_neo.readers.documents import Documents, FileReading
from semalign_neo.readers.languages import language_name
from semalign_neo.readers.mediawiki.dump import LICENCE, parsed_articles, site_of
from semalign_neo.readers.mediawiki.wiktionary_page import LANGUAGE, parse
from semalign_neo.records import Form, Sense
from semalign_neo.runtime.progress import warn

_SAMPLED_BYTES = 2**22
_CODES = "de en fr it es pt nl sv da la pl cs ru uk tr".split()
_LANGUAGES = {code: language_name(code, "de") or code for code in _CODES}  # as the headings name them


def records(reading: FileReading) -> Iterator[Sense | Form]:
    documents, wanted = reading.documents, reading.options.wanted
    site = site_of(reading, "wiktionary")
    if site.language != "de":
        folder = "dictionary" if site.language in (None, "en") else f"{site.language}wiktionary"
        raise InputError(
            f"{documents}, line 1: only the German Wiktionary is read from MediaWiki XML, and this edition is "
            f"{site.language or 'not named'}. Import its JSON Lines from https://kaikki.org/{folder}/."
        )
    language = reading.options.language or _default_language(documents)
    if language not in _LANGUAGES:
        raise InputError(
            f"{documents}: entries in {language} are not read from XML, only those in {', '.join(_LANGUAGES)}. "
            "Import the JSON Lines from https://kaikki.org/dewiktionary/ instead."
        )
    reading.language, reading.gloss_language, reading.licence = language, "de", LICENCE
    for found, reasons in parsed_articles(reading, site, partial(parse, site, _LANGUAGES[language])):
        reading.skipped.update(reasons)
        for record in found:
            if not wanted or wanted(record.lemma if isinstance(record, Form) else record.lemmas[0]):
                yield record
            elif isinstance(record, Sense):
                reading.skipped["lemma not wanted"] += 1


def _default_language(documents: Documents) -> str:
    """German, unless an excerpt has none: then the commonest language of its first pages."""
    with closing(documents.streams(quiet=True)) as streams:
        _, stream = next(streams)
        found = Counter(LANGUAGE.findall(stream.read(_SAMPLED_BYTES).decode(errors="replace")))
    if found["Deutsch"] or not found:
        return "de"
    language = max(_LANGUAGES, key=lambda code: found[_LANGUAGES[code]])
    warn(f"{documents} begins with no German entry. Taking {language!r}, since no language was chosen.")
    return language
