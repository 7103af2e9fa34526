"""A dictionary in OntoLex-Lemon, Wikidata's lexemes and DBnary among them."""

from collections import Counter
from collections.abc import Iterator

from semalign_neo.errors import InputError
from semalign_neo.readers.documents import FileReading
from semalign_neo.readers.multilingual import Text, choose_gloss_language, choose_language, gloss_of
from semalign_neo.readers.pos import part_of_speech
from semalign_neo.readers.rdf import dbnary
from semalign_neo.readers.rdf.dbnary import TRANSLATION
from semalign_neo.readers.rdf.triples import Triples, absolute_iri, identifier
from semalign_neo.readers.scratch import scratch
from semalign_neo.records import Form, Reading, Sense

_ENTRY = ("canonicalForm", "lemma", "sense", "evokes")
_CONCEPT = ("reference", "isLexicalizedSenseOf")
_DEFINITION = ("definition", "gloss")
_RELATIONS = {
    **{name: name for name in ("synonym", "antonym", "hypernym", "hyponym", "meronym", "holonym", "similar")},
    **{"broader": "hypernym", "narrower": "hyponym", "related": "related", "relatedTerm": "related"},
    **dict.fromkeys(("translation", "translatableAs", "directEquivalent", "P5972"), TRANSLATION),
    **{"P5973": "synonym", "P5974": "antonym", "P6593": "hypernym"},  # Wikidata's
}
_EXAMPLES = ("example", "usageExample", "P5831")
_WIKIDATA_POS = {
    **{"Q1084": "noun", "Q147276": "noun", "Q7884789": "noun"},  # with proper nouns and toponyms
    **{"Q24905": "verb", "Q1778442": "verb", "Q34698": "adjective", "Q380057": "adverb"},
}
_SCHEMA = """
    CREATE TABLE members (n INTEGER PRIMARY KEY, meaning, node, entry, lemma, language, rank);
    CREATE TABLE dbnary_links (node, type, target);
"""
_INDEXES = """
    CREATE INDEX by_meaning ON members (meaning);
    CREATE INDEX by_node ON members (node);
    CREATE INDEX links_by_node ON dbnary_links (node);
"""
_MEMBERS = "SELECT node, entry, lemma, language, rank FROM members WHERE meaning = ? ORDER BY n"
_LANGUAGES = """
    SELECT language, count(*) FROM triples WHERE property IN ('writtenRep', 'lemma') AND language != ''
    GROUP BY language ORDER BY min(rowid)
"""


def records(reading: FileReading) -> Iterator[Sense | Form]:
    with scratch(_SCHEMA) as disk:
        graph = Triples(reading.documents, disk)
        if not any(graph.subjects(*_ENTRY)) and any(graph.subjects("prefLabel")):
            raise InputError(
                f"{reading.documents} holds SKOS concepts, not OntoLex entries. Import it with `kind` skos."
            )
        declared = filter(None, map(graph.declared_language, graph.subjects("language")))
        reading.language = choose_language(dict(disk.rows(_LANGUAGES)), reading) or next(declared, None)
        graph.describe(reading)
        defined_in: Counter[str] = Counter()
        for entry in graph.subjects(*_ENTRY):
            yield from _entry(graph, entry, defined_in, reading)
        reading.gloss_language = choose_gloss_language(defined_in, reading.language, reading)
        disk.executescript(_INDEXES)
        for (meaning,) in disk.execute("SELECT meaning FROM members GROUP BY meaning ORDER BY min(n)"):
            yield from _sense(graph, meaning, reading)


def _written(graph: Triples, entry: str, *properties: str) -> list[Text]:
    forms = graph.names(entry, *properties)
    return [word for form in forms for word in graph.texts(form, "writtenRep", "representation")]


def _headwords(graph: Triples, entry: str) -> list[Text]:
    return _written(graph, entry, "canonicalForm") or graph.texts(entry, "lemma")


def _pos(graph: Triples, *nodes: str) -> str | None:
    for node in nodes:
        stated = graph.local_names(node, "partOfSpeech", "dbnary:partOfSpeech", "lexicalCategory")
        for name in stated or graph.local_names(node, "type"):
            if pos := _WIKIDATA_POS.get(name) or part_of_speech(name):
                return pos
    return None


def _entry(graph: Triples, entry: str, defined_in: Counter[str], reading: Reading) -> Iterator[Form]:
    """Note which meanings the entry has. A sense with no definition of its own stands for its concept."""
    words = _headwords(graph, entry) or graph.texts(entry, "label")
    senses = graph.names(entry, "sense")
    for sense in senses:  # grows as it is read
        senses += [sub for sub in graph.names(sense, "subsense") if sub not in senses]
    senses = dbnary.in_order(graph, senses)
    meanings = {}
    for sense in senses:
        concepts = [] if graph.texts(sense, *_DEFINITION) else graph.names(sense, *_CONCEPT)
        meanings[next((node for node in concepts if graph.texts(node, *_DEFINITION)), sense)] = sense
    referred = {node for sense in senses for node in graph.names(sense, *_CONCEPT)}
    meanings |= {node: node for node in graph.names(entry, "evokes") if node not in referred}
    if not meanings and graph.texts(entry, *_DEFINITION):
        meanings[entry] = entry
    if not words or not meanings:
        reading.skipped["no gloss" if words else "no lemma"] += 1
    for rank, (meaning, node) in enumerate(meanings.items(), 1):
        for word in words:
            graph.disk.add("members", None, meaning, node, entry, word.text, word.language, rank)
    if own := [word.text for word in words if word.language in ("", reading.language)]:
        for meaning in meanings:
            defined_in.update({text.language: 1 for text in graph.texts(meaning, *_DEFINITION)})
        for link in dbnary.links(graph, entry, senses):
            graph.disk.add("dbnary_links", *link)
        for form in dict.fromkeys(_written(graph, entry, "otherForm", "lexicalForm")):
            if form.text != own[0]:
                yield Form(form.text, own[0], _pos(graph, entry))


def _sense(graph: Triples, meaning: str, reading: Reading) -> Iterator[Sense]:
    own_codes = ("", reading.language)
    members = graph.disk.rows(_MEMBERS, meaning)
    own = [(node, entry, lemma, rank) for node, entry, lemma, code, rank in members if code in own_codes]
    definitions = graph.texts(meaning, *_DEFINITION)
    if not own or not definitions:
        reading.skipped["no gloss" if own else "entry in another language"] += 1
        return
    nodes = list(dict.fromkeys([meaning, *(node for node, *_ in own)]))
    entries = list(dict.fromkeys(entry for _, entry, *_ in own))
    ranks = {lemma: rank for *_, lemma, rank in own}
    sense = Sense(
        identifier(meaning),
        gloss_of(definitions, reading.gloss_language, reading.skipped),
        list(ranks),
        _pos(graph, *entries, meaning),
        list(ranks.values()),
        examples=[example.text for node in nodes for example in graph.texts(node, *_EXAMPLES)],
        labels=[label for node in nodes for label in graph.labels(node, reading.language)],
        translations=[f"{code}:{lemma}" for _, _, lemma, code, _ in members if code not in own_codes],
        url=absolute_iri(meaning),
        ili=next(iter(graph.local_names(meaning, "ili")), None),
        place=f"entry {identifier(entries[0]) or own[0][2]}",
    )
    for node in dict.fromkeys([*nodes, *entries]):
        _relate(graph, node, sense, reading.language)
    sense.translations = list(dict.fromkeys(sense.translations))
    yield sense


def _relate(graph: Triples, node: str, sense: Sense, language: str | None) -> None:
    """Add the relations stated directly, those that are nodes with a source and a target, and DBnary's."""
    stated = [(_RELATIONS[value.property], value) for value in graph.values(node, *_RELATIONS)]
    for relation in graph.names(node, "sourceOf"):
        category = next(iter(graph.local_names(relation, "category")), "related")
        is_translation = "Translation" in graph.local_names(relation, "type")
        type_ = TRANSLATION if is_translation else _RELATIONS.get(category, category)
        stated += [(type_, value) for value in graph.values(relation, "target")]
    for type_, value in stated:
        literal = [Text(value.language, value.text)] if value.literal else []
        _attach(graph, sense, type_, value.text, literal, language)
    for type_, target in graph.disk.rows("SELECT type, target FROM dbnary_links WHERE node = ?", node):
        if type_ == TRANSLATION:
            sense.translations.append(target)
        elif _headwords(graph, target) or _members(graph, target):
            _attach(graph, sense, type_, target, [], language)
        else:
            entries = graph.names(target, "dbnary:describes")
            described = (word.text for entry in entries for word in _headwords(graph, entry))
            sense.word_relations.append((type_, next(described, dbnary.page_title(target))))


def _attach(
    graph: Triples, sense: Sense, type_: str, target: str, words: list[Text], language: str | None
) -> None:
    """`target` is an entry, a sense, or these words."""
    words = words or _headwords(graph, target)
    members = [] if words else _members(graph, target)
    if type_ == TRANSLATION:
        words = words or [Text(code, lemma) for _, code, lemma in members]
        sense.translations += [":".join(word) for word in words if word.language not in ("", language)]
    elif words:
        sense.word_relations.append((type_, words[0].text))
    elif other := identifier(members[0][0] if members else target):
        sense.relations.append((type_, other))


def _members(graph: Triples, node: str) -> list[tuple[str, str, str]]:
    return graph.disk.rows("SELECT meaning, language, lemma FROM members WHERE node = ?", node)
