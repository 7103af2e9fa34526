"""One space of vectors for the texts of both languages."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from semalign_neo.encoders.choice import Encoders, open_encoder
from semalign_neo.encoders.static_table import Projection, StaticTable
from semalign_neo.encoders.text_encoder import TextEncoder
from semalign_neo.lexicon import Lexicon
from semalign_neo.runtime.arrays import Array

WIDTH = 192
WHITENING = 0.25  # each axis is divided by this power of its variance; 0.5 would make them all alike
_SAMPLE = 6_000  # senses
_PRIOR_TEXTS = 500  # a sample much smaller than this leaves the encoder's space nearly as it is
_BLOCK = 20_000  # texts


class Space:
    """The table's own, if it was fitted to a projection of the encoder's. Otherwise the encoder's, whitened.

    The searched resource is read by the table, if there is one. What cannot be read is a zero vector.
    """

    def __init__(self, encoders: Encoders, searched: Lexicon, cache: Path | None) -> None:
        assert encoders.quickest
        self._encoder = open_encoder(encoders.encoder, cache) if encoders.encoder else None
        self._quick = open_encoder(encoders.quickest, cache)
        self._fitted = self._quick.projection if isinstance(self._quick, StaticTable) else None
        self._projection = self._fitted or _whitening(self._quick, searched)

    def encode(self, texts: Sequence[str], readable: bool = True) -> Array:
        return self._projected(self._encoder if readable else None, texts)

    def encode_quickly(self, texts: Sequence[str]) -> Array:
        """For texts in the searched resource's language."""
        return self._quick.encode(texts) if self._fitted else self._projected(self._quick, texts)

    def _projected(self, encoder: TextEncoder | None, texts: Sequence[str]) -> Array:
        vectors = np.zeros((len(texts), self._projection.axes.shape[1]), np.float32)
        if encoder:
            for first in range(0, len(texts), _BLOCK):
                block = slice(first, first + _BLOCK)
                vectors[block] = self._projection.apply(encoder.encode(texts[block]))
        return vectors


def _whitening(encoder: TextEncoder, lexicon: Lexicon) -> Projection:
    """It takes away what all the senses share, and shrinks their few dominant axes."""
    sample = lexicon.described(np.arange(0, len(lexicon), 1 + len(lexicon) // _SAMPLE))
    vectors = encoder.encode(sample).astype(np.float64)
    size, width = len(vectors) + _PRIOR_TEXTS, vectors.shape[1]
    centre = (vectors.sum(axis=0) / size).astype(np.float32)
    centred = vectors - centre
    variances, axes = np.linalg.eigh((centred.T @ centred + _PRIOR_TEXTS / width * np.eye(width)) / size)
    return Projection(centre, (axes / variances**WHITENING)[:, -WIDTH:].astype(np.float32))
