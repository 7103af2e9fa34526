"""The statements of a file in Turtle, N-Triples, N-Quads or RDF/XML."""

import io
import re
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

from lxml import etree
from pyoxigraph import Quad, RdfFormat, parse

from semalign_neo.errors import InputError
from semalign_neo.readers.xml import elements, root_name
from semalign_neo.runtime.source import MAX_NESTING, SNIFFED_BYTES, base_name, stream_of, too_deep, too_large

BASE = "semalign:/"  # not the file's own address, or ids would change when it is moved


def statements(stream: io.BufferedReader, name: str) -> Iterator[Quad]:
    """Read leniently, because published dictionaries have spaces in IRIs and odd language tags."""
    if root_name(stream.peek(SNIFFED_BYTES)[:SNIFFED_BYTES]) == "RDF":
        return _from_xml(stream, name)
    return _from_turtle(stream, name)


def _from_turtle(stream: io.BufferedReader, name: str) -> Iterator[Quad]:
    # TriG is Turtle with named graphs.
    syntax = RdfFormat.N_QUADS if ".nq" in Path(base_name(name)).suffixes else RdfFormat.TRIG
    try:
        yield from parse(stream_of(_shallow(stream, name)), syntax, base_iri=BASE, lenient=True)
    except SyntaxError as error:
        raise InputError(
            f"{name}, line {error.lineno}: the Turtle cannot be read ({_cause(error)}). Correct it there, or "
            "convert the file to Turtle in UTF-8 if it has another syntax."
        ) from error
    except MemoryError as error:
        raise too_large(name, "in one literal or IRI") from error


def _from_xml(stream: io.BufferedReader, name: str) -> Iterator[Quad]:
    """One description at a time, so that the limits, entities and line numbers are those of all our XML."""
    for description in elements(stream, name, None):
        root = description.getparent()
        excerpt = etree.Element(root.tag, root.attrib)
        excerpt.append(deepcopy(description))
        try:
            yield from parse(etree.tostring(excerpt), RdfFormat.RDF_XML, base_iri=BASE, lenient=True)
        except SyntaxError as error:
            raise InputError(
                f"{name}, line {description.sourceline}: this description is not RDF/XML ({_cause(error)}). "
                "Correct it there."
            ) from error


def _cause(error: SyntaxError) -> str:
    return re.sub(r"^Parser error .*?: ", "", error.msg)[:200]


def _shallow(stream: io.BufferedReader, name: str) -> Iterator[bytes]:
    """Refuses triples nested in triples (RDF 1.2) before they overflow the parser's stack."""
    depth, line = 0, 1
    while block := stream.read(4096):
        depth = max(0, depth + block.count(b"<<(") - block.count(b")>>"))
        line += block.count(b"\n")
        if depth > MAX_NESTING:
            raise too_deep(name, f"line {line}")
        yield block
