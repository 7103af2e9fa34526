"""Vectors of spelling alone, for searching a resource whose language has no static table."""

from collections.abc import Sequence

import numba
import numpy as np

from semalign_neo.encoders.text_encoder import Advance
from semalign_neo.runtime.arrays import Array, unit_rows

_WIDTH = 256
_LETTERS = 4


class CharacterEncoder:
    """Each run of four letters within a word adds 1 or -1 at a place that its hash gives. Short words count little."""

    name = "characters@1"

    def fetch(self) -> None:
        """It needs no file."""

    def encode(self, texts: Sequence[str], advance: Advance | None = None) -> Array:
        padded = [f" {text.lower()} " for text in texts]
        codes = np.frombuffer("".join(padded).encode("utf-32-le", "replace"), np.uint32)
        vectors = _hashed(codes, np.cumsum([0, *map(len, padded)]))
        if advance:
            advance(len(texts))
        return unit_rows(vectors)


@numba.njit(cache=True, nogil=True)
def _hashed(codes: Array, starts: Array) -> Array:
    vectors = np.zeros((len(starts) - 1, _WIDTH), np.float32)
    for text in range(len(vectors)):
        for first in range(starts[text], starts[text + 1] - _LETTERS + 1):
            digest, within_a_word = np.uint64(0), True
            for offset in range(_LETTERS):
                code = max(codes[first + offset], 64)  # spaces, digits and most punctuation part words alike
                within_a_word &= code > 64 or offset in (0, _LETTERS - 1)
                digest = (digest + np.uint64(code)) * np.uint64(0x9E3779B97F4A7C15)
                digest ^= digest >> np.uint64(29)
            if within_a_word:
                vectors[text, digest % np.uint64(_WIDTH)] += 1 if digest >> np.uint64(63) else -1
    return vectors
