"""The lines that wiktextract writes, decoded as far as they are needed. Every key is optional."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import TypeVar

import msgspec
import numpy as np
from msgspec import Struct

from semalign_neo.errors import InputError
from semalign_neo.readers.documents import Streams
from semalign_neo.runtime.source import MAX_NESTING, lines, text, too_deep

T = TypeVar("T")


class Item(Struct, gc=False):
    """A related word, translation, form, example or category: each uses a few of these keys."""

    word: str | None = None
    form: str | None = None
    text: str | None = None
    name: str | None = None
    kind: str | None = None
    orig: str | None = None
    lang_code: str | None = None
    code: str | None = None
    sense: str | None = None
    sense_index: str | int | None = None
    tags: list[str] | None = None


Items = list[Item | str] | None


class Linked(Struct, gc=False):
    """What may sit on an entry or on one of its senses. Each is our name for a relation, in the plural."""

    synonyms: Items = None
    antonyms: Items = None
    hypernyms: Items = None
    hyponyms: Items = None
    holonyms: Items = None
    meronyms: Items = None
    troponyms: Items = None
    coordinate_terms: Items = None
    instances: Items = None
    derived: Items = None
    related: Items = None
    translations: Items = None


class Meaning(Linked, gc=False):
    form_of: Items = None
    alt_of: Items = None
    tags: list[str] | None = None
    id: str | int | None = None
    glosses: list[str] | None = None
    raw_glosses: list[str] | None = None
    raw_tags: list[str] | None = None
    topics: list[str] | None = None
    qualifier: str | None = None
    examples: Items = None
    categories: Items = None
    links: list[list[str]] | None = None
    sense_index: str | int | None = None


class Entry(Linked, gc=False):
    form_of: Items = None
    lang: str | None = None
    lang_code: str | None = None
    senses: list[Meaning] | None = None
    forms: Items = None


class Heading(Struct, gc=False):
    """Enough to pass over a line, as most of an edition's are."""

    word: str | None = None
    pos: str | None = None
    lang_code: str | None = None
    title: str | None = None
    redirect: str | None = None


class Template(Struct, gc=False):
    name: str | None = None
    expansion: str | None = None


class NamedLanguage(Struct, gc=False):
    lang: str | None = None
    lang_code: str | None = None


class Clues(NamedLanguage, gc=False):
    """What tells one edition's entries from another's."""

    pos_title: str | None = None
    head_templates: list[Template] | None = None
    translations: list[NamedLanguage | str] | None = None
    senses: list[Meaning] | None = None


_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[{]}"))
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?')


def checked_lines(streams: Streams, skipped: Counter[str]) -> Iterator[tuple[bytes, str, int]]:
    """Each line as valid UTF-8, with its file and number, if it keeps to the limit on nesting."""
    for name, stream in streams:
        for number, line in lines(stream, name):
            if _deep(line) and _deep(_STRING.sub(b"", line)):
                raise too_deep(name, f"line {number}")
            yield line if line.isascii() else text(line, skipped).encode(), name, number


def decode(part: type[T], line: bytes, name: str, number: int) -> T:
    try:
        return msgspec.json.decode(line, type=part)
    except RecursionError:
        raise too_deep(name, f"line {number}") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(
            f"{name}, line {number}: this is not a kaikki entry, one JSON object on one line ({error}). "
            "Correct or remove the line, or download the file again."
        ) from None


def _deep(line: bytes) -> bool:
    if len(line) <= MAX_NESTING:
        return False
    steps = line.translate(_STEPS, _NOT_BRACKETS)
    return len(steps) > MAX_NESTING and np.frombuffer(steps, np.int8).cumsum().max() > MAX_NESTING
