"""A dictionary in TEI P5 or TEI Lex-0, those of FreeDict and WikDict among them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from semalign_neo.readers.dictionaries.licences import licence_in
from semalign_neo.readers.dictionaries.tei_text import (
    Spelling,
    is_ending,
    is_example,
    is_translation,
    quotations,
    spellings,
    text_of,
)
from semalign_neo.readers.dictionaries.xinclude import elements_with_includes
from semalign_neo.readers.documents import Documents, FileReading
from semalign_neo.readers.languages import language_name, language_named, language_of_tag
from semalign_neo.readers.multilingual import UNDETERMINED, Meaning, Pointer, Text, Variant, in_one_language
from semalign_neo.readers.pos import part_of_speech
from semalign_neo.readers.xml import XML_ID, Element, is_include, language_of, local_name, plain_text
from semalign_neo.records import Record, Sense
from semalign_neo.runtime.source import base_name

_ENTRIES = ("entry", "entryFree", "superEntry")
_RECORDS = ("teiHeader", *_ENTRIES)
_LEVELS = {*_ENTRIES, "hom", "re", "sense"}
_RELATIONS = {"syn": "synonym", "ant": "antonym", "hype": "hypernym", "hypo": "hyponym", "mero": "meronym"}
_FREEDICT_POS = {"pn": "noun", "vti": "verb", "vr": "verb"}
_Parts = dict[str, list[Element]]


@dataclass(frozen=True)
class _Inherited:
    """What an entry or a sense hands down to the senses inside it."""

    lemmas: tuple[Text, ...] = ()
    pos: str | None = None
    labels: tuple[str, ...] = ()
    word_relations: tuple[tuple[str, str], ...] = ()
    translations: tuple[Text, ...] = ()  # of a level that only groups senses
    entry_keys: tuple[str, ...] = ()
    parent: str | None = None  # the key of the sense of which they are sub-senses


def records(reading: FileReading) -> Iterator[Record]:
    # A file's one tag is often that of its front matter.
    return in_one_language(_Dictionary(reading).items(), reading, retag=True)


def included_files(documents: Documents) -> list[Path]:
    """The files that the documents bring in by XInclude."""
    found = elements_with_includes(documents, _RECORDS, Counter(), quiet=True)
    return [Path(name) for name, element in found if is_include(element)]


class _Dictionary:
    def __init__(self, reading: FileReading) -> None:
        self._reading, self._skipped = reading, reading.skipped
        self._given_target = language_of_tag(reading.options.gloss_language)
        self._source = self._target = ""  # the two languages of a bilingual dictionary, by its header
        self._is_freedict = False
        self._defined_in = ""  # the language of a definition that states none
        self._numbers = count()

    def items(self) -> Iterator[Meaning | Variant]:
        for name, element in elements_with_includes(self._reading.documents, _RECORDS, self._skipped):
            if local_name(element) == "teiHeader":
                self._read_header(element, base_name(name))
            elif not is_include(element):
                yield from self._level(element, _Inherited(), name)

    def _read_header(self, header: Element, file_name: str) -> None:
        reading = self._reading
        if (licence := header.find(".//{*}licence")) is not None:
            reading.licence = licence.get("target") or licence_in(licence) or plain_text(licence) or None
        else:
            reading.licence = licence_in(header.find(".//{*}availability")) or reading.licence
        if (edition := header.find(".//{*}editionStmt/{*}edition")) is not None:
            reading.version = edition.get("n") or plain_text(edition) or None
        roles = {each.get("role"): language_of_tag(each.get("ident")) for each in header.iter("{*}language")}
        title = plain_text(header.find(".//{*}title"))
        pair = _freedict_languages(title, file_name)
        self._is_freedict = pair is not None
        self._source = pair[0] if pair else roles.get("sourceLanguage") or roles.get("objectLanguage", "")
        self._target = pair[1] if pair else roles.get("targetLanguage", "")
        self._defined_in = "" if not pair else self._source if "WikDict" in title else self._target
        reading.language = reading.language or self._source or None

    def _level(self, node: Element, above: _Inherited, name: str) -> Iterator[Meaning | Variant]:
        parts = _parts(node)
        words = self._words(parts, above)
        headwords = [word for role, word in words if role == "lemma"]
        derived = [word for role, word in words if role == "derived"]
        if (headwords or derived) and above.lemmas and local_name(node) in ("entry", "re"):
            above = _Inherited()  # a phrase or derivative is a word of its own
        if derived and not headwords:
            headwords, derived, above = derived, [], replace(above, pos=None, word_relations=())
        if any(plain_text(mark) == "suffix" for group in parts.get("gramGrp", ()) for mark in group):
            headwords = [
                Text(code, re.sub(r"^\b", "-", word)) for code, word in headwords
            ]  # WikDict drops it
        variants = [word for role, word in words if role == "variant"]
        lemmas = tuple(dict.fromkeys([*(headwords or above.lemmas), *variants]))
        if lemmas:
            _write_out_headword(parts, lemmas[0].text)
        word_relations, pointers = _references(parts)
        word_relations += [("derived", word.text) for word in derived]
        own_id = node.get(XML_ID, "")
        here = _Inherited(
            lemmas,
            _pos(parts, above.pos),
            (*above.labels, *filter(None, map(_expanded, parts.get("usg", ())))),
            (*above.word_relations, *word_relations),
            (*above.translations, *self._translations(parts, lemmas)),
            (*above.entry_keys, own_id) if own_id and headwords else above.entry_keys,
        )
        for role, word in words:
            if role == "inflected" and lemmas:
                yield Variant(Text(lemmas[0].language, word.text), lemmas[0].text, pos=here.pos)

        below = parts.get("sense", [])
        definitions = self._definitions(parts)
        if not definitions and (below or not here.translations):
            self._skipped.update(["no gloss"] if not below and local_name(node) != "re" else [])
        elif not lemmas:
            self._skipped["no lemma"] += 1
        else:
            sense = Sense(
                own_id,
                pos=here.pos,
                examples=[text for _, text in _quoted(filter(is_example, _citations(parts)))],
                labels=list(dict.fromkeys(here.labels)),
                word_relations=list(here.word_relations),
                place=self._reading.documents.place(name, node.sourceline),
            )
            key = f"sense {next(self._numbers)}"  # which no xml:id can be
            pointers += [Pointer("subsense_of", above.parent)] if above.parent else []
            yield Meaning(
                sense,
                list(lemmas),
                definitions,
                list(here.translations),
                pointers=pointers,
                keys=[key],
                entry_keys=list(here.entry_keys),
            )
            here = replace(here, translations=(), parent=key if local_name(node) == "sense" else None)
        for child in below:
            yield from self._level(child, here, name)

    def _words(self, parts: _Parts, above: _Inherited) -> list[tuple[str, Text]]:
        """The level's own words, each with its role. An ending is one only in an entry for that ending."""
        found = [
            word for form in (*parts.get("form", ()), *parts.get("orth", ())) for word in spellings(form)
        ]
        named = [word.word for word in found if word.role in ("lemma", "derived")]
        named += [word.text for word in above.lemmas]
        if named:
            found = [word for word in found if not is_ending(word, named[0])]
        elif all(word.role != "variant" for word in found):
            found = [word._replace(role="lemma") for word in found if word.role == found[0].role]
        return [(word.role, Text(self._headword_language(word), word.word)) for word in found]

    def _headword_language(self, word: Spelling) -> str:
        in_entry = language_of(word.element, up_to=_ENTRIES)
        around = language_of(word.element)
        return in_entry or (self._source or around if self._is_freedict else around or self._source)

    def _definitions(self, parts: _Parts) -> list[Text]:
        definitions = []
        for definition in parts.get("def") or parts.get("gloss", []):
            text = text_of(definition)
            if any(map(is_example, definition.iterdescendants())):
                text = re.sub(r"(\s+[:;,.])+(?=\s|$)", "", text).rstrip(" :;,–—")  # which led to them
            if text:
                definitions.append(Text(language_of(definition) or self._defined_in, text))
        return definitions

    def _translations(self, parts: _Parts, lemmas: tuple[Text, ...]) -> Iterator[Text]:
        own = {lemma.language for lemma in lemmas}
        for quotation, text in _quoted(filter(is_translation, _citations(parts))):
            stated = language_of(quotation, up_to=("cit", "trans", "tr"))
            around = language_of(quotation)
            unstated = self._target or (around if around not in own else "") or self._given_target
            yield Text(stated or unstated or UNDETERMINED, text)


def _freedict_languages(title: str, file_name: str) -> tuple[str, str] | None:
    """FreeDict states them in the name of a file, `gle-pol.tei`, and in its title, `Irish-Polish FreeDict ...`."""
    codes = re.match(r"([a-z]{3})-([a-z]{3})\.tei", file_name)
    if codes and ("FreeDict" in title or language_name(language_of_tag(codes[2]))):
        return language_of_tag(codes[1]), language_of_tag(codes[2])
    if names := re.match(r"([\w ]+?) ?[-–] ?([\w ]+?) FreeDict", title):
        return language_named(names[1]) or "", language_named(names[2]) or ""
    return None


def _parts(node: Element) -> _Parts:
    """The children by name. Those that hold senses share the name "sense", which keeps their order."""
    parts: _Parts = {}
    for child in node:
        for part in child if local_name(child) == "dictScrap" else (child,):
            name = local_name(part)
            parts.setdefault("sense" if name in _LEVELS else name, []).append(part)
    return parts


def _write_out_headword(parts: _Parts, headword: str) -> None:
    """An empty `oRef` stands for it, as ~ does in print."""
    for part in (*parts.get("def", ()), *parts.get("cit", ()), *parts.get("eg", ())):
        for reference in part.iter("{*}oRef"):
            if not plain_text(reference).strip("~"):
                reference.text = headword


def _citations(parts: _Parts) -> list[Element]:
    """Those beside the definitions, and those inside them."""
    citations = [*parts.get("cit", ()), *parts.get("eg", ()), *parts.get("trans", ()), *parts.get("tr", ())]
    for definition in parts.get("def", ()):
        inside = definition.iter("{*}cit", "{*}eg")
        citations += [each for each in inside if next(each.iterancestors("{*}cit", "{*}eg"), None) is None]
    return citations


def _quoted(citations: Iterator[Element]) -> list[tuple[Element, str]]:
    return [
        (each, text) for citation in citations for each in quotations(citation) if (text := text_of(each))
    ]


def _references(parts: _Parts) -> tuple[list[tuple[str, str]], list[Pointer]]:
    """The relations to words, and those to other elements of the file."""
    word_relations, pointers = [], []
    for xr in parts.get("xr", ()):
        written = xr.get("type", "").lower()
        type_ = next((name for start, name in _RELATIONS.items() if written.startswith(start)), "related")
        for reference in xr.iter("{*}ref", "{*}ptr"):
            word, key = text_of(reference), reference.get("target", "").removeprefix("#")
            if key and (reference.get("type") == "sense" or not word):
                pointers.append(Pointer(type_, key))
            elif word:
                word_relations.append((type_, word))
    return word_relations, pointers


def _pos(parts: _Parts, inherited: str | None) -> str | None:
    grammar = [*parts.get("gramGrp", ()), *parts.get("pos", ()), *parts.get("gram", ())]
    in_forms = [group for form in parts.get("form", ()) for group in form.iter("{*}gramGrp", "{*}pos")]
    grammar = grammar or in_forms[:1]
    marks = [
        mark for part in grammar for mark in part.iter() if "pos" in (local_name(mark), mark.get("type"))
    ]
    printed = part_of_speech(" ".join(map(plain_text, grammar)))
    if not marks:
        return inherited or printed
    found = {
        part_of_speech(mark.get("norm"))
        or part_of_speech(_expanded(mark))
        or part_of_speech(plain_text(mark))
        or _FREEDICT_POS.get(plain_text(mark))
        for mark in marks
    }
    return found.pop() or printed if len(found) == 1 else None


def _expanded(mark: Element) -> str:
    return mark.get("expand") or text_of(mark) or mark.get("norm") or mark.get("value") or ""
