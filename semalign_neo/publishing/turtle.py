"""What the Turtle files share."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, serialize

from semalign_neo.publishing.iris import is_iri, resource_iri
from semalign_neo.publishing.mappings import SKOS, edition
from semalign_neo.records import Resource
from semalign_neo.runtime.files import whole_file

_PREFIXES = {
    "skos": SKOS,
    "dcterms": "http://purl.org/dc/terms/",
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "void": "http://rdfs.org/ns/void#",
}
Term = NamedNode | BlankNode | Literal
Statement = tuple[NamedNode | BlankNode, str, Term | None]  # a CURIE between; left out if it ends in None


def write_turtle(path: Path, statements: Iterable[Statement]) -> None:
    triples = (Triple(subject, term(name), value) for subject, name, value in statements if value is not None)
    with whole_file(path) as draft, draft.open("wb") as file:
        serialize(triples, file, RdfFormat.TURTLE, prefixes=_PREFIXES)


def term(curie: str) -> NamedNode:
    prefix, _, local = curie.partition(":")
    return NamedNode(_PREFIXES[prefix] + local)


def remark_on(triple: Statement, name: str, remark: str) -> Iterator[Statement]:
    """OWL's way to say something of a triple, which SSSOM's RDF takes too. `name` is that of a blank node."""
    annotation = BlankNode(name)
    yield annotation, "rdf:type", term("owl:Axiom")
    yield annotation, "owl:annotatedSource", triple[0]
    yield annotation, "owl:annotatedProperty", term(triple[1])
    yield annotation, "owl:annotatedTarget", triple[2]
    yield annotation, "rdfs:comment", text(remark, "en")


def licence_term(licence: str | None) -> Term | None:
    if licence is None:
        return None
    return NamedNode(licence) if licence.startswith("http") and is_iri(licence) else Literal(licence)


def dataset(resource: Resource) -> NamedNode:
    return NamedNode(str(resource_iri(resource.name)))


def about_datasets(resources: list[Resource]) -> Iterator[Statement]:
    for resource in resources:
        node = dataset(resource)
        yield node, "rdf:type", term("void:Dataset")
        yield node, "dcterms:title", Literal(resource.name)
        yield node, "dcterms:language", Literal(resource.language)
        yield node, "owl:versionInfo", Literal(edition(resource))
        yield node, "dcterms:license", licence_term(resource.licence)


def text(words: str, language: str) -> Literal:
    try:
        return Literal(words, language=language)
    except ValueError:  # a code that RDF does not take, such as some wikis have
        return Literal(words)
