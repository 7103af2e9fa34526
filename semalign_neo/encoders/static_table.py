"""A static token table: one vector a token, fitted so that a text's weighted sum points where an encoder's does."""

import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from semalign_neo.encoders.text_encoder import Advance
from semalign_neo.encoders.tokenizing import Tokenizer, read_tokenizer, token_ids
from semalign_neo.errors import SemAlignError
from semalign_neo.runtime.arrays import Array, ranges, unit_rows
from semalign_neo.runtime.files import file_checksum

TABLES = Path(__file__).with_name("tables")
_BLOCK = 2_000  # texts


@dataclass(frozen=True)
class Projection:
    """A linear map from an encoder's vectors to unit vectors of another space."""

    centre: Array
    axes: Array

    def apply(self, vectors: Array) -> Array:
        return unit_rows((vectors - self.centre) @ self.axes)


@dataclass(frozen=True)
class TokenVectors:
    tokenizer: Tokenizer
    vectors: Array  # by token
    position_weights: Array  # by a token's place in its text
    projection: Projection | None = None  # where the table was fitted to the encoder's vectors after it

    def encode(self, texts: Sequence[str]) -> Array:
        sums = token_weights(token_ids(self.tokenizer, texts), self.position_weights, len(self.vectors))
        return unit_rows(sums @ self.vectors)


def token_weights(texts: list[list[int]], position_weights: Array, vocabulary: int) -> csr_array:
    """Texts by tokens. A row keeps its text's order, with one entry for each occurrence."""
    lengths = np.fromiter(map(len, texts), np.int32, len(texts))
    tokens = np.fromiter(chain.from_iterable(texts), np.int32)
    weights = position_weights[ranges(np.zeros_like(lengths), lengths)]
    return csr_array((weights, tokens, np.r_[0, np.cumsum(lengths)]), shape=(len(texts), vocabulary))


class StaticTable:
    """Its vectors are not cached: computing one is as quick as looking it up."""

    def __init__(self, file: Path) -> None:
        self._file = file

    @property
    def name(self) -> str:
        return f"{self._file.stem} table@{_checksum(self._file)[:12]}"

    @property
    def projection(self) -> Projection | None:
        return _load(self._file).projection

    def fetch(self) -> None:
        """It comes with the package."""

    def encode(self, texts: Sequence[str], advance: Advance | None = None) -> Array:
        table = _load(self._file)
        vectors = np.empty((len(texts), table.vectors.shape[1]), np.float32)
        for first in range(0, len(texts), _BLOCK):
            block = texts[first : first + _BLOCK]
            vectors[first : first + _BLOCK] = table.encode(block)
            if advance:
                advance(len(block))
        return vectors


@cache
def _checksum(file: Path) -> str:
    return file_checksum(file)


@cache
def _load(file: Path) -> TokenVectors:
    try:
        with np.load(file) as archive:
            stored = dict(archive)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise SemAlignError(f"{file} is damaged ({error}). Install semalign-neo again.") from error
    vectors = stored["levels"] * stored["steps"][:, None]
    tokenizer = read_tokenizer(stored["tokenizer"].tobytes().decode())
    projection = Projection(stored["centre"], stored["axes"].astype(np.float32)) if "axes" in stored else None
    return TokenVectors(tokenizer, vectors, stored["position_weights"], projection)
