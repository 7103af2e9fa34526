"""What DBnary adds to OntoLex: sense numbers, translations as nodes, and relations to Wiktionary's pages."""

from collections.abc import Iterator
from urllib.parse import unquote

from semalign_neo.readers.languages import language_of_tag
from semalign_neo.readers.rdf.triples import Triples, local_name
from semalign_neo.readers.sense_hints import levels, sense_finder

TRANSLATION = "translation"
_RELATIONS = {
    **{
        f"dbnary:{name}": name for name in ("synonym", "antonym", "hypernym", "hyponym", "meronym", "holonym")
    },
    **{"dbnary:troponym": "troponym", "dbnary:approximateSynonym": "similar"},
}


def in_order(graph: Triples, senses: list[str]) -> list[str]:
    """By their numbers, if all have one."""
    numbers = {sense: levels(_number(graph, sense)) for sense in senses}
    return sorted(senses, key=numbers.__getitem__) if all(numbers.values()) else senses


def links(graph: Triples, entry: str, senses: list[str]) -> Iterator[tuple[str, str, str]]:
    """Each sense's relations and translations as (sense, type, target); the entry's go to the senses they name."""
    for sense in senses:
        for type_, target, _ in _stated(graph, sense):
            yield sense, type_, target
    of_entry = list(_stated(graph, entry))
    if not of_entry or not senses:
        return
    numbers = [_number(graph, sense) or str(place) for place, sense in enumerate(senses, 1)]
    glosses = [" ".join(text for _, text in graph.texts(sense, "definition")) for sense in senses]
    meant = sense_finder(numbers, glosses)
    for type_, target, holder in of_entry:
        yield from ((senses[place], type_, target) for place in meant(*_clue(graph, holder)))


def page_title(page: str) -> str:
    return unquote(local_name(page)).replace("_", " ")


def _stated(graph: Triples, node: str) -> Iterator[tuple[str, str, str]]:
    """Type, target, and the node that may say which sense is meant. A translation's target is `de:Haus`."""
    for holder in graph.names(node, "dbnary:translation"):
        named = graph.names(holder, "dbnary:targetLanguage", "dbnary:targetLanguageCode")
        for language, word in graph.texts(holder, "dbnary:writtenForm"):
            if language := language or language_of_tag(local_name(next(iter(named), ""))):
                yield TRANSLATION, f"{language}:{word}", holder
    holders: dict[str, str] = {}
    for holder in graph.names(node, "subjectOf"):
        holders |= dict.fromkeys(graph.names(holder, "object"), holder)
    for value in graph.values(node, *_RELATIONS):
        yield _RELATIONS[value.property], value.text, holders.get(value.text, "")


def _clue(graph: Triples, holder: str) -> tuple[str, str]:
    numbers = [_number(graph, gloss) for gloss in graph.names(holder, "dbnary:gloss")]
    return ", ".join(numbers), " ".join(text for _, text in graph.texts(holder, "dbnary:gloss"))


def _number(graph: Triples, node: str) -> str:
    return ", ".join(graph.names(node, "dbnary:senseNumber"))
