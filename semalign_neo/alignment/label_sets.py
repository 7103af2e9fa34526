"""A record of the labels that a model was fitted on, which holds no gloss."""

import hashlib
import re
from collections.abc import Iterable
from typing import Self

import msgspec
import numpy as np

from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.methods.base import Labelled
from semalign_neo.decisions.selection import Pairs
from semalign_neo.runtime.arrays import Array

_MARK = np.dtype("S5")  # one false match in ten million pairs, against 100,000 labels
_LETTERS = 40  # of a gloss; editions differ in what follows, such as examples


class LabelSet(msgspec.Struct):
    name: str
    pairs: int
    links: int
    marks: bytes

    def __post_init__(self) -> None:
        if len(self.marks) % _MARK.itemsize:
            raise ValueError("its record of labels is cut short")

    @classmethod
    def of(cls, name: str, data: Labelled) -> Self:
        return cls(name, len(data.pairs), int(data.linked.sum()), np.unique(_marks_of(data)).tobytes())


def seen_in(label_sets: Iterable[LabelSet], data: Labelled) -> Array:
    """Which of these pairs the sets hold, under whatever ids, resource names and direction."""
    return np.isin(_marks_of(data), np.frombuffer(b"".join(each.marks for each in label_sets), _MARK))


def letters(gloss: str | None) -> str:
    """What stays of a gloss from one copy to another."""
    return re.sub(r"[\W_]", "", (gloss or "").casefold())


def _marks_of(data: Labelled) -> Array:
    return marks(data.table.comparison, data.table.candidates.pairs.take(data.pairs))


def marks(comparison: Comparison, pairs: Pairs) -> Array:
    """A short hash of each pair's two glosses, in either order."""
    sides = (
        [letters(gloss)[:_LETTERS] for gloss in lexicon.column("gloss", rows)]
        for lexicon, rows in zip(comparison.lexicons, pairs, strict=True)
    )
    texts = (" ".join(sorted(two)).encode() for two in zip(*sides, strict=True))
    return np.array([hashlib.blake2b(text, digest_size=_MARK.itemsize).digest() for text in texts], _MARK)
