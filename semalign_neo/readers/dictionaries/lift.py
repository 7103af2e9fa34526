"""A lexicon in LIFT, as FieldWorks and WeSay write it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count

from semalign_neo.readers.documents import Documents, FileReading
from semalign_neo.readers.languages import language_of_tag
from semalign_neo.readers.multilingual import Meaning, Pointer, Text, Variant, in_one_language
from semalign_neo.readers.pos import part_of_speech
from semalign_neo.readers.xml import Element, elements, plain_text
from semalign_neo.records import Record, Sense

# Among the writing systems.
_NO_WORDS = re.compile(r"-(zxxx|audio|tone)\b", re.I)
_PHONETIC = re.compile(r"-(fonipa|fonupa|fonxsamp)\b", re.I)
# An interlinear gloss has no spaces: go.on.foot, elder_sister. Not so e.g. or 1SG.POSS.
_JOINED_WORDS = re.compile(r"_|(?<=[^\W\dA-Z]{2})\.(?=[^\W\dA-Z])|(?<=\.a)\.(?=\w)")
_LABELS = "(?i)semantic[-_ ]?domain|domain-type|usage-type"
# FieldWorks names a relation for what its target is. Other types keep the project's own name.
_RELATIONS = {
    **{"generic": "hypernym", "hyperonym": "hypernym", "specific": "hyponym"},
    **{"whole": "part_holonym", "part": "part_meronym"},
    **{"synonyms": "synonym", "antonyms": "antonym", "opposite": "antonym"},
    **dict.fromkeys(("compare", "confer", "_component-lexeme", "baseform", "main"), "related"),
}


def records(reading: FileReading) -> Iterator[Record]:
    return in_one_language(_items(reading.documents, reading.skipped), reading)


def _items(documents: Documents, skipped: Counter[str]) -> Iterator[Meaning | Variant]:
    numbers = count()  # a sense needs a key even if it has no id
    for name, stream in documents.streams():
        for entry in elements(stream, name, ("entry",)):
            if entry.get("dateDeleted"):
                skipped["deleted entry"] += 1
            else:
                yield from _entry(entry, documents.place(name, entry.sourceline), numbers, skipped)


def _entry(
    entry: Element, place: str, numbers: Iterator[int], skipped: Counter[str]
) -> Iterator[Meaning | Variant]:
    # Where there is a citation form, the lexical unit is a stem that no dictionary lists.
    cited, stems = _texts(entry, "citation/form"), _texts(entry, "lexical-unit/form")
    cited_in = {form.language for form in cited}
    headwords = [*cited, *(stem for stem in stems if stem.language not in cited_in)]
    if not headwords:
        skipped["no lemma"] += 1
        return
    looked_up = [stem for stem in stems if stem not in headwords]
    for variant in entry.iterfind("{*}variant"):
        is_allomorph = _traits(variant, "morph-type|environment")
        (looked_up if is_allomorph else headwords).extend(_texts(variant, "form"))
    yield from (Variant(form, headwords[0].text) for form in looked_up)

    main_entries = [link for link in entry.iterfind("{*}relation") if _traits(link, "variant-type")]
    for link in main_entries:
        yield from (Variant(form, key=link.get("ref", "")) for form in headwords)
    if entry.find("{*}sense") is None:
        skipped["spelling variant" if main_entries else "no gloss"] += 1
    keys: dict[Element, str] = {}  # of those that have become senses
    for node in entry.iter("{*}sense", "{*}subsense"):
        meaning = _meaning(node, entry, headwords, place)
        if meaning.definitions:
            keys[node] = f"sense {next(numbers)}"
            meaning.keys.append(keys[node])
            parents = [keys[above] for above in node.iterancestors() if above in keys]
            meaning.pointers += [Pointer("subsense_of", parent) for parent in parents[:1]]
            yield meaning
        elif node.find("{*}subsense") is None:
            skipped["no gloss"] += 1


def _meaning(node: Element, entry: Element, headwords: list[Text], place: str) -> Meaning:
    marks = [
        mark
        for level in (node, *node.iterancestors("{*}sense", "{*}subsense"))
        for mark in level.iterfind("{*}grammatical-info")
    ]
    reversals = _texts(node, "reversal/form")
    equivalents = [
        Text(language, word if " " in word else _JOINED_WORDS.sub(" ", word))
        for language, words in _texts(node, "gloss") or reversals
        for word in map(str.strip, words.split(";"))
        if word.strip("*?")  # which stand for a gloss that is still to be found
    ]
    definitions = _texts(node, "definition/form")
    defined_in = {definition.language for definition in definitions}
    definitions += [gloss for gloss in equivalents if gloss.language not in defined_in]
    sense = Sense(
        node.get("id", "").strip(),
        pos=part_of_speech(marks[0].get("value")) if marks else None,
        labels=list(filter(None, _traits(node, _LABELS))),
        translations=[
            ":".join(word) for word in reversals if word.language not in ("", headwords[0].language)
        ],
        place=place,
    )
    return Meaning(
        sense,
        headwords,
        definitions,
        equivalents,
        _texts(node, "example/form"),
        pointers=[*_pointers(node), *_pointers(entry)],
        entry_keys=list(filter(None, (entry.get("id"), entry.get("guid")))),
    )


def _texts(node: Element, path: str) -> list[Text]:
    """The text of each form or gloss at the path. Transcriptions count only where nothing is spelled."""
    spelled: list[Text] = []
    transcribed: list[Text] = []
    for form in node.iterfind("{*}" + path.replace("/", "/{*}")):
        written = form.find("{*}text")
        text = plain_text(form if written is None else written)
        system = form.get("lang", "")
        if text and not _NO_WORDS.search(system):
            (transcribed if _PHONETIC.search(system) else spelled).append(Text(language_of_tag(system), text))
    return spelled or transcribed


def _traits(node: Element, names: str) -> list[str]:
    traits = node.iterfind("{*}trait")
    return [trait.get("value", "") for trait in traits if re.match(names, trait.get("name", ""))]


def _pointers(node: Element) -> Iterator[Pointer]:
    for relation in node.iterfind("{*}relation"):
        type_ = relation.get("type", "related").strip().lower()
        if key := relation.get("ref"):
            yield Pointer(_RELATIONS.get(type_, type_), key)
