"""One kaikki entry, a word with one part of speech and one etymology, as senses and forms."""

import re
from collections import Counter
from collections.abc import Iterator

from semalign_neo.readers.ids import reference
from semalign_neo.readers.kaikki.editions import without_notice
from semalign_neo.readers.kaikki.lines import Entry, Item, Items, Linked, Meaning
from semalign_neo.readers.sense_hints import sense_finder
from semalign_neo.records import Form, Sense

_RELATIONS = {field: field.removesuffix("s") for field in Linked.__struct_fields__}
_POINTER_TAGS = {"form-of", "alt-of"}
# Cells of an inflection table that are no forms of the word.
_NOT_FORMS = {"table-tags", "inflection-template", "class", "auxiliary", "romanization", "classifier"}
_NOTE = re.compile(r"\[[^\]]*\]|\([^)]*\)")
_WORD = re.compile(r"\w+")


def entry_records(word: str, pos: str | None, entry: Entry, skipped: Counter[str]) -> Iterator[Sense | Form]:
    numbers = []
    by_glosses: dict[tuple[str, ...], Sense] = {}
    senses = []
    forms: dict[tuple[str, str], None] = {}
    for position, meaning in enumerate(entry.senses or [Meaning()], 1):
        targets = meaning.form_of or meaning.alt_of or entry.form_of
        if targets or not _POINTER_TAGS.isdisjoint(meaning.tags or ()):
            variant = meaning.alt_of or "alt-of" in (meaning.tags or ())
            skipped["spelling variant" if variant else "inflection"] += 1
            forms.update({(word, item.word): None for item in _items(targets) if item.word})
        elif glosses := _glosses(meaning):
            sense = _sense(word, pos, entry, meaning, glosses)
            if parent := by_glosses.get(glosses[:-1]):
                sense.relations.append(("subsense_of", reference(parent)))
            by_glosses[glosses] = sense
            numbers.append(str(meaning.sense_index or position))
            senses.append(sense)
        else:
            skipped["no gloss"] += 1
    if senses:
        _share_out(entry, senses, numbers, skipped)
        forms.update({(form, word): None for form in _forms(word, entry.forms)})
        for sense in senses:
            sense.translations = _unique(sense.translations)
            if sense.word_relations:
                sense.word_relations = [
                    pair for pair in dict.fromkeys(sense.word_relations) if pair[1] != word
                ]
            yield sense
    yield from (Form(form, lemma, pos) for form, lemma in forms if form != lemma)


def _glosses(meaning: Meaning) -> tuple[str, ...]:
    """Its own gloss, after those of the senses above it; none if its own has yet to be written."""
    glosses = [
        without_notice(gloss) for gloss in meaning.glosses or meaning.raw_glosses or () if gloss.strip()
    ]
    return tuple(filter(None, glosses)) if glosses and glosses[-1] else ()


def _sense(word: str, pos: str | None, entry: Entry, meaning: Meaning, glosses: tuple[str, ...]) -> Sense:
    # A sub-sense's own gloss is the last. One that is only a note on grammar needs its parent's too.
    own = glosses[-2:] if _NOTE.fullmatch(glosses[-1]) else glosses[-1:]
    labels = [
        *(meaning.tags or ()),
        *(meaning.raw_tags or ()),
        *(meaning.topics or ()),
        meaning.qualifier or "",
    ]
    sense = Sense(
        id="" if meaning.id is None else str(meaning.id),
        gloss=" ".join(" ".join(own).split()),
        lemmas=[word],
        pos=pos,
        examples=_unique(
            [item if isinstance(item, str) else item.text or "" for item in meaning.examples or ()]
        ),
        labels=_unique(labels),
        categories=_unique(_topical(meaning.categories)),
    )
    for type_, item in _related(meaning):
        _attach(sense, type_, item)
    for link in meaning.links or ():
        target, _, anchor = "".join(link[-1:]).partition("#")
        # A foreign word's gloss links to words of the edition's language, unless the anchor says otherwise.
        native = anchor.startswith(entry.lang or "#") or entry.lang_code == "en"
        # The others stand in its labels or in its parent's gloss.
        if native and target and ":" not in target and link[0] in sense.gloss:
            sense.word_relations.append(("link", target))
    return sense


def _share_out(entry: Entry, senses: list[Sense], numbers: list[str], skipped: Counter[str]) -> None:
    """Give each of the entry's own relations and translations to the senses that it names."""
    if not (related := list(_related(entry))):
        return
    meant = sense_finder(numbers, [" ".join([sense.gloss, *sense.labels]) for sense in senses])
    for type_, item in related:
        places = meant(str(item.sense_index or ""), item.sense or "")
        for place in places:
            _attach(senses[place], type_, item)
        if not places:
            skipped["relation or translation of no sense"] += 1


def _related(holder: Linked) -> Iterator[tuple[str, Item]]:
    for field, type_ in _RELATIONS.items():
        if items := getattr(holder, field):
            yield from ((type_, item) for item in _items(items) if item.word)


def _attach(sense: Sense, type_: str, item: Item) -> None:
    if type_ != "translation":
        sense.word_relations.append((type_, item.word or ""))
    elif language := item.lang_code or item.code:
        sense.translations.append(f"{'und' if language == 'unknown' else language}:{item.word}")


def _forms(word: str, forms: Items) -> Iterator[str]:
    for item in _items(forms):
        # "will have gone" is no word to look up.
        form = item.form or ""
        if (
            form.count(" ") <= word.count(" ")
            and _WORD.search(form)
            and _NOT_FORMS.isdisjoint(item.tags or ())
        ):
            yield form


def _topical(categories: Items) -> list[str]:
    """Subjects only ("en:Birds"). The rest is upkeep, which would tie unrelated senses together."""
    names = []
    for category in categories or ():
        name = category if isinstance(category, str) else category.orig or ""
        if subject := re.match(r"[a-z]{2,3}(?:-[a-z]{3})*:(.+)", name):
            names.append(subject[1])
        elif isinstance(category, Item) and category.kind in ("topical", "lifeform", "place"):
            names.append(category.name or "")
    return names


def _items(items: Items) -> list[Item]:
    return [Item(word=item) if isinstance(item, str) else item for item in items or ()]


def _unique(texts: list[str]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text] if texts else texts
