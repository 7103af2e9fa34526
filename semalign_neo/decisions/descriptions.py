"""What a reviewer saw of a sense, in a form that tells whether it has changed since."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self
from unicodedata import normalize

import msgspec
from msgspec.structs import replace

from semalign_neo.records import Decision
from semalign_neo.tables.link_columns import exported_columns

SIDES = ("source", "target")
DESCRIBED_FIELDS = ("id", "lemmas", "gloss", "pos", "labels", "examples", "sense_keys", "row")
UNKNOWN_TWIN = "?"  # format 1 recorded only that there was one

_TOKENS = re.compile(r"\d+(?:[.,]\d+)*|\w+|\S")


class Description(NamedTuple):
    id: str
    lemmas: list[str]
    gloss: str
    pos: str | None
    labels: list[str] | None  # None where format 1 did not record them
    details: str  # a digest of the examples and a table's other cells, which tell twins apart
    homonyms: list[str]  # the `mark` of each other sense that shares a lemma; see `among`

    @classmethod
    def of(cls, sense: Mapping[str, Any]) -> Self:
        """From the DESCRIBED_FIELDS of a stored sense."""
        cells = msgspec.json.decode(sense["row"] or "{}")
        own, names = (sense["id"], sense["gloss"], ""), cells.keys() - exported_columns(cells)
        other_cells = sorted((name, text) for name in names if (text := _spaced(cells[name])) not in own)
        details = digest(sense["examples"] or [], sense["sense_keys"] or [], other_cells)
        lemmas, labels = sense["lemmas"] or [], sense["labels"] or []
        return cls(sense["id"], lemmas, sense["gloss"] or "", sense["pos"], labels, details, [])

    @classmethod
    def by(cls, decision: Decision, side: str) -> Self:
        return cls(*(getattr(decision, f"{side}_{field}") for field in cls._fields))

    def put_in(self, decision: Decision, side: str) -> Decision:
        return replace(decision, **{f"{side}_{field}": value for field, value in self._asdict().items()})

    @property
    def meaning(self) -> str:
        """A digest of all that tells senses apart. Senses that share it are twins."""
        lemmas, labels = (sorted(set(map(_spaced, texts))) for texts in (self.lemmas, self.labels or []))
        return digest(lemmas, wording(self.gloss), self.pos, labels)

    @property
    def mark(self) -> str:
        return f"{self.meaning}:{self.details}"

    @property
    def twins(self) -> list[str]:
        """The details of each twin that it had."""
        if self.homonyms == [UNKNOWN_TWIN]:
            return self.homonyms
        start = f"{self.meaning}:"
        return [mark.removeprefix(start) for mark in self.homonyms if mark.startswith(start)]

    def among(self, homonyms: Iterable["Description"]) -> Self:
        return self._replace(homonyms=sorted(other.mark for other in homonyms if other.id != self.id))

    def means_the_same_as(self, later: "Description") -> bool:
        if wording(self.gloss) != wording(later.gloss):
            return False
        return self.meaning == (later._replace(labels=None) if self.labels is None else later).meaning


def wording(gloss: str) -> list[str]:
    """A gloss without its spacing, its first letter's case and its final full stop. No other edit is harmless."""
    tokens: list[str] = _TOKENS.findall(normalize("NFC", gloss))
    if tokens and tokens[-1] in ".。":
        tokens.pop()
    for place, token in enumerate(tokens):
        if token[0].isalnum():
            if token[1:] == token[1:].lower():  # "MW" is not "mW"
                tokens[place] = token.lower()
            break
    return tokens


def digest(*parts: object) -> str:
    return hashlib.blake2s(msgspec.json.encode(parts), digest_size=6).hexdigest()


def _spaced(text: object) -> str:
    return " ".join(normalize("NFC", str(text)).split())
