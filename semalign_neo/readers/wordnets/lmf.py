"""WN-LMF: Open English WordNet and the wordnets of other languages, in one file or spread over several."""

import re
from collections import Counter
from collections.abc import Iterator

from semalign_neo.errors import InputError
from semalign_neo.readers.documents import Documents, FileReading
from semalign_neo.readers.languages import shortest_code
from semalign_neo.readers.multilingual import (
    Text,
    choose_gloss_language,
    choose_language,
    gloss_of,
    in_language,
)
from semalign_neo.readers.scratch import Scratch, scratch
from semalign_neo.readers.wordnets import own_lmf
from semalign_neo.readers.wordnets.licences import Edition, name_licences
from semalign_neo.readers.wordnets.terms import DOMAINS, LMF_RELATIONS, POS, unquoted
from semalign_neo.readers.xml import Element, elements, local_name, plain_text
from semalign_neo.records import Form, Sense

# A `word` is LMF's Sense: one lemma in one synset. Our sense is the synset.
_SCHEMA = """
    CREATE TABLE entries (id TEXT PRIMARY KEY, lemma TEXT, pos TEXT) WITHOUT ROWID;
    CREATE TABLE forms (form TEXT, entry TEXT, language TEXT);
    CREATE TABLE words (id TEXT, entry TEXT, synset TEXT, language TEXT, n INTEGER, key TEXT);
    CREATE TABLE synsets (id TEXT, language TEXT, ili TEXT, pos, label, members, note, place);
    CREATE TABLE texts (owner TEXT, tag TEXT, language TEXT, text TEXT);
    CREATE TABLE relations (source TEXT, type TEXT, target TEXT);
"""
_JOIN = """
    CREATE TABLE lemmas AS SELECT words.*, lemma, pos,
        row_number() OVER (PARTITION BY language, lemma, pos ORDER BY words.rowid) AS position
    FROM words JOIN entries ON entries.id = entry ORDER BY words.rowid;
    CREATE INDEX lemmas_by_synset ON lemmas (synset);
    CREATE INDEX words_by_id ON words (id);
    CREATE INDEX synsets_by_ili ON synsets (ili);
    CREATE INDEX texts_by_owner ON texts (owner);
    CREATE INDEX relations_by_source ON relations (source);
"""
_LEMMAS = """
    SELECT id, entry, lemma, pos, coalesce(n + ?, position), key FROM lemmas
    WHERE synset = ? AND language = ?
"""
_TRANSLATIONS = """
    SELECT DISTINCT language || ':' || lemma FROM lemmas
    WHERE language <> ? AND synset IN (SELECT ? UNION SELECT id FROM synsets WHERE ili = ?)
"""
_RELATIONS = """
    SELECT type, coalesce((SELECT synset FROM words WHERE id = target), target)
    FROM relations WHERE source = ?
"""
_TEXTS = "SELECT language, text FROM texts WHERE owner = ? AND tag = ? ORDER BY rowid"
_DEFINED_IN = """
    SELECT language, count(DISTINCT owner) FROM texts
    WHERE tag = 'Definition' AND EXISTS (SELECT 1 FROM lemmas WHERE synset = owner AND lemmas.language = ?)
    GROUP BY language ORDER BY min(rowid)
"""
_FORMS = "SELECT form, lemma, pos FROM forms JOIN entries ON id = entry WHERE language = ? AND form <> lemma"
_HOMELESS = "SELECT count(*) FROM words WHERE language = ? AND synset NOT IN (SELECT id FROM synsets)"
_SENSE_KEY = re.compile(r"__(\d)\.(\d\d)\.(\d\d)\.(.*)\.(\d\d)?$")
_OTHER_CLASSES = set("cpx")  # conjunctions, adpositions, and the like


def records(reading: FileReading) -> Iterator[Sense | Form]:
    skipped = reading.skipped
    with scratch(_SCHEMA) as disk:
        editions = list(dict.fromkeys(_stage(reading.documents, disk, skipped)))
        languages = {edition[0]: 1 for edition in editions}
        reading.language = language = choose_language(languages, reading)
        name_licences(editions, reading)
        disk.executescript(_JOIN)
        defined_in = dict(disk.rows(_DEFINED_IN, language))
        reading.gloss_language = choose_gloss_language(defined_in, language, reading)
        # Sense numbers start from 1, but from 0 in the source files of Open English WordNet.
        shift = disk.value("SELECT 1 FROM words WHERE n = 0") or 0
        for synset, own, ili, pos, label, members, note, place in disk.execute("SELECT * FROM synsets"):
            sense = Sense(synset, pos=pos, labels=[label] if label else [], ili=ili, place=place)
            sense.examples = _examples(synset, language, disk)
            _add_words(sense, members.split(), shift, language, disk)
            if not sense.lemmas:
                if not (reading.is_our_export and own_lmf.is_borrowed(synset)):
                    skipped["no lemma" if own == language else "synset in another language"] += 1
                continue
            definitions = _texts(synset, "Definition", disk) or _texts(synset, "ILIDefinition", disk)
            sense.gloss = gloss_of(definitions, reading.gloss_language, skipped)
            if not sense.gloss:  # as in most wordnets of other languages; its ILI and relations still serve
                skipped["no gloss (the synset was kept)"] += 1
            if len(languages) > 1:
                sense.translations = [word for (word,) in disk.rows(_TRANSLATIONS, language, synset, ili)]
            if note.startswith(own_lmf.NOTE):
                own_lmf.restore(sense, note)
                reading.is_our_export = True
            yield sense
        if count := disk.value(_HOMELESS, language):
            skipped["word of a missing synset"] = count
        yield from (Form(*row) for row in disk.execute(_FORMS, (language,)))


def _stage(documents: Documents, disk: Scratch, skipped: Counter[str]) -> Iterator[Edition]:
    """Put every entry and synset on disk, and tell of which wordnet each is."""
    tags = ("LexicalEntry", "ExternalLexicalEntry", "Synset", "ExternalSynset")
    for name, stream in documents.streams():
        for element in elements(stream, name, tags, skipped):
            lexicon = element.getparent()
            language = shortest_code(_needed(lexicon, "language", name))
            yield language, lexicon.get("license"), lexicon.get("version")
            if element.tag.endswith("Entry"):
                _stage_entry(element, language, name, disk, skipped)
                continue
            _stage_additions(element, language, name, disk)
            if local_name(element) == "Synset":
                disk.add(
                    "synsets",
                    _needed(element, "id", name),
                    language,
                    None
                    if element.get("ili") in ("", "in")
                    else element.get("ili"),  # "in" asks for a new one
                    POS.get(element.get("partOfSpeech")),
                    element.get("lexfile") or _dublin_core(element, "subject"),
                    element.get("members", ""),
                    element.get("note", ""),
                    documents.place(name, element.sourceline),
                )


def _stage_entry(entry: Element, language: str, name: str, disk: Scratch, skipped: Counter[str]) -> None:
    # Entry ids like "w1" may recur in the lexicons of other languages.
    entry_id = f"{language} {_needed(entry, 'id', name)}"
    for child in entry:
        tag = local_name(child)
        if tag == "Lemma":
            if child.get("partOfSpeech") in _OTHER_CLASSES:
                skipped["other part of speech"] += 1
                return
            lemma = " ".join(_needed(child, "writtenForm", name).split())
            disk.add("entries", entry_id, lemma, POS.get(child.get("partOfSpeech")))
            if disk.value("SELECT lemma FROM entries WHERE id = ?", entry_id) != lemma:
                raise InputError(
                    f"{name}, line {entry.sourceline}: the id {entry.get('id')!r} is given to two different "
                    "entries. Give each its own."
                )
        elif tag == "Form" and child.get("writtenForm"):
            disk.add("forms", child.get("writtenForm"), entry_id, language)
        elif tag == "Sense":
            synset, key = _needed(child, "synset", name), _dublin_core(child, "identifier")
            number = int(child.get("n")) if re.fullmatch(r"\d{1,6}", child.get("n", "")) else None
            disk.add("words", child.get("id"), entry_id, synset, language, number, key)
        if tag.endswith("Sense"):
            _stage_additions(child, language, name, disk)


def _stage_additions(owner: Element, language: str, name: str, disk: Scratch) -> None:
    """The relations and texts of a word or a synset, to which an extension may add."""
    for child in owner:
        tag = local_name(child)
        if tag in ("SenseRelation", "SynsetRelation") and child.get("note") != own_lmf.REVERSED:
            type_ = _needed(child, "relType", name)
            type_ = (type_ == "other" and _dublin_core(child, "type")) or LMF_RELATIONS.get(type_, type_)
            disk.add("relations", owner.get("id"), type_, _needed(child, "target", name))
        elif tag in ("Definition", "ILIDefinition", "Example") and (text := plain_text(child)):
            disk.add("texts", owner.get("id"), tag, shortest_code(child.get("language") or language), text)


def _add_words(sense: Sense, members: list[str], shift: int, language: str | None, disk: Scratch) -> None:
    order = {member: place for place, member in enumerate(members)}
    words = disk.rows(_LEMMAS, shift, sense.id, language)
    words.sort(key=lambda word: order.get(word[0], order.get(word[1].partition(" ")[2], len(order))))
    relations = disk.rows(_RELATIONS, sense.id)
    ranks: dict[str, int] = {}
    for word_id, _, lemma, pos, rank, key in words:
        ranks.setdefault(lemma, rank)
        sense.pos = sense.pos or pos
        sense.sense_keys += _sense_keys(lemma, word_id or "", key or "")
        sense.examples += _examples(word_id, language, disk)
        relations += disk.rows(_RELATIONS, word_id)
    sense.lemmas, sense.ranks = list(ranks), list(ranks.values())
    sense.relations = [relation for relation in dict.fromkeys(relations) if relation[1] != sense.id]
    for type_, target in sense.relations:
        if type_ in DOMAINS and (domain := disk.execute(_LEMMAS, (0, target, language)).fetchone()):
            sense.labels += [] if domain[2] in sense.labels else [domain[2]]


def _sense_keys(lemma: str, word_id: str, identifier: str) -> list[str]:
    """Older releases give the key in dc:identifier; newer ones write it into the id, as `bank__1.14.00..`."""
    if "%" in identifier:
        return [identifier]
    if not (parts := _SENSE_KEY.search(word_id)):
        return []
    tail = re.sub("-ap(os)?-", "'", ":".join(parts.groups("")))
    return [f"{lemma.lower().replace(' ', '_')}%{tail}"]


def _texts(owner: str, tag: str, disk: Scratch) -> list[Text]:
    return list(map(Text._make, disk.execute(_TEXTS, (owner, tag))))


def _examples(owner: str, language: str | None, disk: Scratch) -> list[str]:
    """Those in the language or, if there are none, all."""
    examples = _texts(owner, "Example", disk)
    texts = in_language(examples, language) or [example.text for example in examples]
    return [unquoted(text) if re.fullmatch(r'"[^"]*"[^"]*', text) else text for text in texts]


def _dublin_core(element: Element, attribute: str) -> str | None:
    """The namespace of these attributes differs between versions of the format."""
    return next((value for name, value in element.items() if name.endswith(f"}}{attribute}")), None)


def _needed(element: Element, attribute: str, name: str) -> str:
    if value := element.get(attribute, "").strip():
        return value
    raise InputError(
        f"{name}, line {element.sourceline}: <{local_name(element)}> has no {attribute}, "
        "which WN-LMF requires. Correct it there."
    )
