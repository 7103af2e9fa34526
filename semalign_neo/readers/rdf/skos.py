"""A thesaurus in SKOS or SKOS-XL. A concept is a sense."""

from collections.abc import Iterator

from semalign_neo.errors import InputError
from semalign_neo.readers.documents import FileReading
from semalign_neo.readers.languages import language_of_tag
from semalign_neo.readers.multilingual import Meaning, Pointer, Variant, in_one_language
from semalign_neo.readers.pos import part_of_speech
from semalign_neo.readers.rdf.triples import Triples, absolute_iri, identifier
from semalign_neo.readers.scratch import scratch
from semalign_neo.records import Record, Sense

_DEFINITIONS = ("definition", "scopeNote", "description", "comment")  # by preference, in each language
_RELATIONS = {
    **{"broader": "hypernym", "broaderGeneric": "hypernym", "broaderInstantial": "instance_hypernym"},
    **{"narrower": "hyponym", "narrowerGeneric": "hyponym", "narrowerInstantial": "instance_hyponym"},
    **{"broaderPartitive": "part_holonym", "narrowerPartitive": "part_meronym", "related": "related"},
    **{"broaderPreferred": "hypernym", "broaderNonPreferred": "hypernym"},  # the Getty vocabularies'
}
_NOT_CONCEPTS = {"ConceptScheme", "Collection", "OrderedCollection", "ConceptGroup", "ThesaurusArray"}


def records(reading: FileReading) -> Iterator[Record]:
    reading.language = "en"  # triples have no order to settle a tie
    return in_one_language(_items(reading), reading)


def _items(reading: FileReading) -> Iterator[Meaning | Variant]:
    with scratch() as disk:
        graph = Triples(reading.documents, disk)
        graph.describe(reading)
        concepts = 0
        for node in graph.subjects("type", "prefLabel"):
            if not _is_concept(graph, node):
                continue
            meaning = _meaning(graph, node, language_of_tag(reading.options.language) or "en")
            concepts += bool(meaning.terms)
            if _is_deprecated(graph, node):
                reading.skipped["deprecated concept"] += 1
            elif not meaning.terms:
                reading.skipped["no lemma"] += 1
            else:
                yield meaning
                yield from (Variant(form, key=meaning.keys[0]) for form in graph.texts(node, "hiddenLabel"))
        if not concepts and any(graph.subjects("canonicalForm", "lemma", "sense")):
            raise InputError(
                f"{reading.documents} holds OntoLex entries, not SKOS concepts. Import it with `kind` ontolex."
            )


def _is_concept(graph: Triples, node: str) -> bool:
    """Many thesauri give their concepts a class of their own, or none."""
    types = set(graph.local_names(node, "type"))
    if "Concept" in types:
        return True
    is_placed = bool(graph.values(node, "inScheme", "topConceptOf", *_RELATIONS))
    return bool(graph.values(node, "prefLabel")) and not types & _NOT_CONCEPTS and (is_placed or not types)


def _is_deprecated(graph: Triples, node: str) -> bool:
    """In OWL's way, or in that of the European Union's vocabularies."""
    statuses = map(str.lower, graph.local_names(node, "status"))
    return "deprecated" in statuses or bool({"true", "1"} & set(graph.names(node, "deprecated")))


def _meaning(graph: Triples, node: str, label_language: str) -> Meaning:
    marks = map(part_of_speech, graph.local_names(node, "partOfSpeech"))
    sense = Sense(
        identifier(node),
        pos=next(marks, None),
        labels=graph.labels(node, label_language),
        url=absolute_iri(node),
        place=f"concept {identifier(node)}".strip(),
    )
    preferred = graph.texts(node, "prefLabel") or graph.texts(node, "label")
    meaning = Meaning(
        sense,
        [*preferred, *graph.texts(node, "altLabel")],
        examples=graph.texts(node, "example"),
        keys=[sense.id or node],
    )
    for name in _DEFINITIONS:
        defined_in = {definition.language for definition in meaning.definitions}
        meaning.definitions += [text for text in graph.texts(node, name) if text.language not in defined_in]
    for value in graph.values(node, *_RELATIONS):
        word = value.text if value.literal else ""
        meaning.pointers.append(
            Pointer(_RELATIONS[value.property], identifier(value.text) or value.text, word)
        )
    return meaning
