"""SKOS mapping triples in Turtle, with a VoID description of the link set."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from pyoxigraph import BlankNode, Literal, NamedNode

from semalign_neo.publishing.mappings import PREDICATES, MappingSet
from semalign_neo.publishing.turtle import (
    Statement,
    about_datasets,
    dataset,
    licence_term,
    remark_on,
    term,
    text,
    write_turtle,
)


def write(path: Path, links: MappingSet) -> None:
    write_turtle(path, chain(_description(links), about_datasets(links.resources), _mappings(links)))


def _description(links: MappingSet) -> Iterator[Statement]:
    """A VoID link set has one target, so several make a set each, within one data set."""
    whole, is_one = NamedNode(links.iri), len(links.targets) == 1
    yield whole, "rdf:type", term("void:Linkset" if is_one else "void:Dataset")
    yield whole, "dcterms:title", Literal(links.title)
    yield whole, "dcterms:description", Literal(links.provenance)
    yield whole, "dcterms:license", licence_term(links.licence)
    for number, target in enumerate(links.targets):
        part = whole if is_one else BlankNode(f"links{number}")
        if not is_one:
            yield whole, "void:subset", part
            yield part, "rdf:type", term("void:Linkset")
        yield part, "void:subjectsTarget", dataset(links.source)
        yield part, "void:objectsTarget", dataset(target)


def _mappings(links: MappingSet) -> Iterator[Statement]:
    labelled: set[NamedNode] = set()
    for number, mapping in enumerate(links.mappings):
        sides = (mapping.source, links.source), (mapping.target, mapping.other)
        labels = {
            NamedNode(str(end.iri)): text(end.label, resource.language) for end, resource in sides if end
        }
        first, last = next(iter(labels)), next(reversed(labels))
        if mapping.link:
            triple = first, f"skos:{PREDICATES[mapping.link.relation]}", last
            yield triple
            if mapping.remark:
                yield from remark_on(triple, f"remark{number}", mapping.remark)
        elif mapping.source and mapping.target:
            denial = BlankNode(f"rejected{number}")
            yield denial, "rdf:type", term("owl:NegativePropertyAssertion")
            yield denial, "owl:sourceIndividual", first
            yield denial, "owl:assertionProperty", term("skos:exactMatch")
            yield denial, "owl:targetIndividual", last
        else:  # SKOS has no way to say it to a program
            other = mapping.other if mapping.source else links.source
            yield first, "skos:editorialNote", text(f"No match in {other.name}.", "en")
        yield from ((node, "rdfs:label", label) for node, label in labels.items() if node not in labelled)
        labelled.update(labels)
