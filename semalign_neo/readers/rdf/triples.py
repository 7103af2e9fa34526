"""RDF as triples to look up. They come in any order, so they wait on disk."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import pyoxigraph

from semalign_neo.readers.documents import Documents
from semalign_neo.readers.languages import language_of_tag
from semalign_neo.readers.markup import shown_text
from semalign_neo.readers.multilingual import Text
from semalign_neo.readers.rdf.syntaxes import BASE, statements
from semalign_neo.readers.scratch import Scratch
from semalign_neo.records import Reading

_INVERSES = {
    "isSenseOf": "sense",
    "isEvokedBy": "evokes",
    "lexicalizedSense": "isLexicalizedSenseOf",
    "isReferenceOf": "reference",
    "source": "sourceOf",
    "dbnary:isTranslationOf": "dbnary:translation",
    "rdf:subject": "subjectOf",
    "exemplifies": "usageExample",
}
# Wikidata states an example of the lexeme, and names the sense in a qualifier.
_WIKIDATA_EXAMPLE = {"statement/P5831": "value", "qualifier/P6072": "exemplifies"}
_LITERALS = ("value", "literalForm", "nodeLiteral")
_WHOLE_RESOURCES = {"Lexicon", "Dataset", "Ontology", "LexicographicResource", "ConceptScheme"}


class Value(NamedTuple):
    property: str
    text: str  # a literal, an IRI, or a blank node as "_:name"
    language: str
    literal: bool


def local_name(iri: str) -> str:
    return iri[max(iri.rfind("#"), iri.rfind("/")) + 1 :]


def identifier(node: str) -> str:
    """The IRI as the file has it, less the "#" of a relative one. "" for a blank node."""
    return "" if node.startswith("_:") else node.removeprefix(BASE).removeprefix("#")


def absolute_iri(node: str) -> str | None:
    return None if node.startswith(("_:", BASE)) else node


class Triples:
    """Properties go by local name, as vocabularies come in versions."""

    def __init__(self, documents: Documents, disk: Scratch) -> None:
        self.disk = disk
        self._about = lru_cache(maxsize=1024)(self._fetch)
        disk.execute("CREATE TABLE triples (subject, property, text, language, literal)")
        disk.executemany("INSERT INTO triples VALUES (?, ?, ?, ?, ?)", _rows(documents))
        disk.execute("CREATE INDEX by_subject ON triples (subject)")

    def subjects(self, *properties: str) -> Iterator[str]:
        """The nodes that have any of these, in the order of the file."""
        wanted = ", ".join("?" * len(properties))
        query = (
            f"SELECT subject FROM triples WHERE property IN ({wanted}) GROUP BY +subject ORDER BY min(rowid)"
        )
        return (subject for (subject,) in self.disk.execute(query, properties))

    def values(self, node: str, *properties: str) -> list[Value]:
        about = self._about(node)
        return [value for name in properties if name in about for value in about[name]]

    def names(self, node: str, *properties: str) -> list[str]:
        return [value.text for value in self.values(node, *properties)]

    def local_names(self, node: str, *properties: str) -> list[str]:
        return [local_name(value.text) for value in self.values(node, *properties)]

    def texts(self, node: str, *properties: str) -> list[Text]:
        """The literals that are not empty, whether given at once or as the value of a node."""
        return [
            Text(
                text.language or ("" if value.literal else self.declared_language(value.text) or ""),
                text.text,
            )
            for value in self.values(node, *properties)
            for text in ([value] if value.literal else self.values(value.text, *_LITERALS))
            if text.literal and text.text
        ]

    def labels(self, node: str, language: str | None) -> list[str]:
        """Its subjects and notes on usage, in words."""
        labels = []
        for value in self.values(node, "usage", "subject", "domain", "register"):
            if value.literal:
                labels.append(value.text)
            elif names := self.texts(value.text, "value", "label", "prefLabel"):
                labels.append(min(names, key=lambda name: name.language != language).text)
            else:
                labels.append(local_name(identifier(value.text)))
        return list(filter(None, labels))

    def declared_language(self, node: str) -> str | None:
        """By a tag, or an IRI that ends in one. Wikidata's items for languages do not."""
        tags = map(language_of_tag, self.local_names(node, "language"))
        return next((tag for tag in tags if tag.isalpha()), None)

    def describe(self, reading: Reading) -> None:
        """Take the licence and version of the whole resource."""
        for node in self.subjects("license", "rights", "versionInfo", "hasVersion"):
            is_in_language = self.declared_language(node) in (None, reading.language)
            types = set(self.local_names(node, "type"))
            if "ConceptScheme" in types or (types & _WHOLE_RESOURCES and is_in_language):
                licences = (
                    name for name in self.names(node, "license", "rights") if not name.startswith("_:")
                )
                versions = iter(self.names(node, "versionInfo", "hasVersion"))
                reading.licence = reading.licence or next(licences, None)
                reading.version = reading.version or next(versions, None)

    def _fetch(self, node: str) -> dict[str, dict[Value, None]]:
        about: dict[str, dict[Value, None]] = {}
        for row in self.disk.execute("SELECT * FROM triples WHERE subject = ? ORDER BY rowid", (node,)):
            about.setdefault(row[1], {})[Value(*row[1:])] = None
        return about


def _rows(documents: Documents) -> Iterator[tuple[str, str, str, str, bool]]:
    for number, (file, stream) in enumerate(documents.streams()):
        for quad in statements(stream, file):
            subject, name, value = _node(quad.subject, number), _property(quad.predicate.value), quad.object
            if not name:
                continue
            if isinstance(value, pyoxigraph.Literal):
                yield subject, name, shown_text(value.value), language_of_tag(value.language), True
            elif name in _INVERSES:
                yield _node(value, number), _INVERSES[name], subject, "", False
            else:
                yield subject, name, _node(value, number), "", False


@lru_cache(maxsize=4096)
def _property(iri: str) -> str | None:
    """The local name, with a prefix where another vocabulary means something else by it."""
    if "wikidata.org/prop/" in iri and "/prop/direct/" not in iri:
        return _WIKIDATA_EXAMPLE.get(iri.partition("/prop/")[2])  # the rest repeats the direct statements
    if "/dbnary#" in iri:
        return f"dbnary:{local_name(iri)}"
    return "rdf:subject" if iri.endswith("rdf-syntax-ns#subject") else local_name(iri)


def _node(term: object, file_number: int) -> str:
    """A blank node's name holds only within its file."""
    return term.value if isinstance(term, pyoxigraph.NamedNode) else f"_:{file_number}{term}"
