"""A file in several languages as a resource: one language gives the lemmas, one the glosses, the rest translations.

Which they are, and where a relation leads, is known only at the end of the file, so its meanings wait on disk.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple
from unicodedata import normalize

from msgspec import Struct

from semalign_neo.errors import InputError
from semalign_neo.readers.documents import FileReading
from semalign_neo.readers.ids import reference
from semalign_neo.readers.scratch import Scratch, scratch
from semalign_neo.records import Form, Sense
from semalign_neo.runtime.progress import warn

UNDETERMINED = "und"  # the language of a translation that states none
NO_GLOSS_KEPT = "no gloss (the sense was kept)"
_DEFINITION_WEIGHT = 10  # against a sense that has only equivalents, in choosing the glosses' language
_INVERSES = {"hyponym": "hypernym", "instance_hyponym": "instance_hypernym"}
_SCHEMA = """
    CREATE TABLE keys (key TEXT PRIMARY KEY, sense TEXT, lemma TEXT) WITHOUT ROWID;
    CREATE TABLE implied (key TEXT, type TEXT, target TEXT, PRIMARY KEY (key, type, target)) WITHOUT ROWID;
"""


class Text(NamedTuple):
    language: str  # "" where the file does not say
    text: str


class Pointer(NamedTuple):
    """A relation to whatever has this key in the file, or else to the word."""

    type: str
    key: str
    word: str = ""


class Meaning(Struct, gc=False, tag=True, omit_defaults=True):
    """A sense in all its languages. `sense` holds what does not depend on the language."""

    sense: Sense
    terms: list[Text]
    definitions: list[Text] = []
    equivalents: list[Text] = []  # translations that serve as the gloss where there is no definition
    examples: list[Text] = []
    labels: list[Text] = []
    parts_of_speech: list[Text] = []
    pointers: list[Pointer] = []
    keys: list[str] = []  # by which pointers name this sense, besides its id
    entry_keys: list[str] = []  # by which they name its word


class Variant(Struct, gc=False, tag=True):
    """A form by which to look up a lemma: the one given, or that of whatever has this key."""

    form: Text
    lemma: str = ""
    key: str = ""
    pos: str | None = None


def choose_language(found: Mapping[str, int], reading: FileReading) -> str | None:
    """The language of the lemmas: the one given, or the commonest, of which the first wins a tie."""
    documents, given = reading.documents, reading.options.language
    stated = [code for code, _ in Counter(found).most_common() if code]
    if given:
        if stated and given not in found and "" not in found:
            raise InputError(
                f"{documents} has no entry in {given!r}. Set `language` to one of: {', '.join(stated[:20])}."
            )
        return given
    commonest = max(found, key=found.__getitem__, default="")
    if commonest and len(stated) > 1:
        listed = ", ".join(stated[:10]) + " and more" * (len(stated) > 10)
        warn(f"{documents} has several languages: {listed}. Taking {commonest!r}, since none was chosen.")
    return commonest or None


def choose_gloss_language(found: Mapping[str, int], language: str | None, reading: FileReading) -> str | None:
    """That of the lemmas, unless another is given or has more than twice as many definitions."""
    commonest = max(found, key=found.__getitem__, default="")
    own = sum(count for code, count in found.items() if code in ("", language))
    return reading.options.gloss_language or (language if 2 * own >= found.get(commonest, 0) else commonest)


def in_language(texts: Iterable[Text], language: str | None) -> list[str]:
    """Those in the language or in none, each once."""
    return _composed(text for code, text in texts if code in ("", language))


def _composed(texts: Iterable[str]) -> list[str]:
    """FieldWorks, for one, writes letters and their accents apart."""
    return list(dict.fromkeys(normalize("NFC", text) for text in texts))


def gloss_of(definitions: list[Text], language: str | None, skipped: Counter[str]) -> str:
    """The definitions in the language or, if there are none, in the language of the first."""
    chosen = in_language(definitions, language)
    if definitions and not chosen:
        skipped["gloss in another language (the sense was kept)"] += 1
        chosen = in_language(definitions, definitions[0].language)
    return "; ".join(chosen)


def in_one_language(
    items: Iterable[Meaning | Variant], reading: FileReading, *, retag: bool = False
) -> Iterator[Sense | Form]:
    """The records that the items give. A language that is set on the reading meanwhile wins ties.

    With `retag`, a given language that no term has is taken to correct the file's commonest tag.
    """

    def chosen(item: Meaning | Variant) -> Iterator[Meaning | Variant]:
        if isinstance(item, Variant):
            if language is None or item.form.language in ("", language):
                yield item
        elif _fill_in(item, language, gloss_language, reading.skipped):
            yield _remembered(item, disk)
        else:
            reading.skipped["entry in another language"] += 1

    with scratch(_SCHEMA) as disk:
        census = _Census()
        as_read = disk.spooled(map(census.counted, items), Meaning | Variant)
        language, gloss_language = census.choose(reading, retag)
        for item in disk.spooled(chain.from_iterable(map(chosen, as_read)), Meaning | Variant):
            if isinstance(item, Meaning):
                yield _related(item, disk)
            elif lemma := item.lemma or _named(item.key, disk)[1]:
                yield Form(normalize("NFC", item.form.text), normalize("NFC", lemma), item.pos)


class _Census:
    """How many meanings have a term in each language, and which languages define them."""

    def __init__(self) -> None:
        self._terms: Counter[str] = Counter()
        self._glosses: dict[str, Counter[str]] = {}  # by the language of the terms
        self._translated_into: set[str] = set()

    def counted(self, item: Meaning | Variant) -> Meaning | Variant:
        if isinstance(item, Meaning):
            weights = {text.language: 1 for text in item.equivalents}
            self._translated_into.update(weights)
            weights |= {text.language: _DEFINITION_WEIGHT for text in item.definitions}
            for language in dict.fromkeys(term.language for term in item.terms):
                self._terms[language] += 1
                self._glosses.setdefault(language, Counter()).update(weights)
        return item

    def choose(self, reading: FileReading, retag: bool) -> tuple[str | None, str | None]:
        """Set the reading's two languages, and return the tags under which the file has them."""
        documents, given, stated = reading.documents, reading.options.language, reading.language
        found = dict(sorted(self._terms.items(), key=lambda counted: counted[0] != stated))
        tag: str | None
        if retag and given and given not in found:
            tag = max(found, key=found.__getitem__, default="") or given
        else:
            tag = choose_language(found, reading)
        glosses = sum((self._glosses.get(code, Counter()) for code in {tag or "", ""}), Counter[str]())
        gloss_tag = choose_gloss_language(glosses, tag, reading)
        if gloss_tag == UNDETERMINED:
            raise InputError(
                f"{documents} has translations in place of definitions, and does not state their language. "
                "Set `gloss_language`, such as en."
            )
        reading.language = given or tag or (stated if retag else None)
        if not reading.language and gloss_tag in self._translated_into:
            raise InputError(
                f"{documents} translates into {gloss_tag!r}, and does not state the language of its headwords. "
                "Set `language`, such as de."
            )
        reading.gloss_language = reading.language if gloss_tag == tag else gloss_tag
        return tag, gloss_tag


def _fill_in(
    meaning: Meaning, language: str | None, gloss_language: str | None, skipped: Counter[str]
) -> bool:
    """Complete the sense, if it has a term in the language."""
    sense = meaning.sense
    language = language or meaning.terms[0].language
    sense.lemmas = in_language(meaning.terms, language)
    if not sense.lemmas:
        return False
    equivalents = [] if gloss_language == language else in_language(meaning.equivalents, gloss_language)
    if equivalents and not in_language(meaning.definitions, gloss_language):
        sense.gloss = "; ".join(equivalents)
    else:
        own = [text for text in meaning.equivalents if text.language == language]
        sense.gloss = gloss_of(meaning.definitions or own, gloss_language, skipped)
    if not sense.gloss:
        skipped[NO_GLOSS_KEPT] += 1
    foreign = [text for text in (*meaning.terms, *meaning.equivalents) if text.language not in ("", language)]
    sense.translations = _composed([*map(":".join, foreign), *sense.translations])
    sense.examples += in_language(meaning.examples, language)
    sense.labels += in_language(meaning.labels, language)
    marked = in_language(meaning.parts_of_speech, language) or {pos for _, pos in meaning.parts_of_speech}
    sense.pos = sense.pos or (next(iter(marked)) if len(marked) == 1 else None)
    return True


def _remembered(meaning: Meaning, disk: Scratch) -> Meaning:
    """Note its keys, and return as much of it as is still needed."""
    sense = meaning.sense
    target, lemma = reference(sense), sense.lemmas[0]
    keys = [key for key in (sense.id, *meaning.keys) if key]
    rows = [(key, target, lemma) for key in keys] + [(key, "", lemma) for key in meaning.entry_keys]
    disk.executemany("INSERT OR IGNORE INTO keys VALUES (?, ?, ?)", rows)
    for type_, key, _ in meaning.pointers:
        if type_ in _INVERSES:  # a hierarchy may be stated from the top only
            disk.add("implied", key, _INVERSES[type_], target)
    return Meaning(sense, [], pointers=meaning.pointers, keys=keys)


def _named(key: str, disk: Scratch) -> tuple[str, str]:
    """The sense that has this key, if it is a sense's, and its lemma."""
    return disk.execute("SELECT sense, lemma FROM keys WHERE key = ?", (key,)).fetchone() or ("", "")


def _related(meaning: Meaning, disk: Scratch) -> Sense:
    sense = meaning.sense
    for type_, key, word in meaning.pointers:
        target, lemma = _named(key, disk)
        if target or not (word or lemma):
            sense.relations.append((type_, target or key))
        else:
            sense.word_relations.append((type_, word or lemma))
    for key in meaning.keys:
        sense.relations += disk.rows("SELECT type, target FROM implied WHERE key = ?", key)
    sense.relations = list(dict.fromkeys(sense.relations))
    sense.word_relations = list(dict.fromkeys(sense.word_relations))
    return sense
