"""A model that reads two texts together, in any of a hundred languages. It was trained to find a question's answer."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from safetensors import safe_open

from semalign_neo.encoders.first_token import WEIGHTS, FirstTokenEncoder
from semalign_neo.encoders.models import CROSS_ENCODER
from semalign_neo.runtime.arrays import Array

_SEPARATOR = "</s></s>"
_LENGTH = 1.2  # of the first token's vector, which its layer norm leaves nearly the same for any text


def relevance(questions: Iterable[str], answers: Iterable[str], cache: Path | None) -> Array:
    """For each pair of texts, in log-odds."""
    encoder = FirstTokenEncoder(CROSS_ENCODER, cache)
    vectors = encoder.encode([_SEPARATOR.join(pair) for pair in zip(questions, answers, strict=True)])
    with safe_open(encoder.files.path(WEIGHTS), "numpy") as weights:

        def dense(inputs: Array, layer: str) -> Array:
            matrix, bias = (weights.get_tensor(f"classifier.{layer}.{part}") for part in ("weight", "bias"))
            return np.asarray(inputs @ matrix.T + bias)

        return dense(np.tanh(dense(_LENGTH * vectors, "dense")), "out_proj")[:, 0]
