"""Remake the English static table, and print how near its vectors are to the encoder's on texts left out."""

import json

import numpy as np
from table_fitting import (
    Adam,
    Examples,
    arguments,
    batches,
    before_scaling,
    quantised,
    report,
    save_table,
    teach,
)
from table_texts import english_texts

from semalign_neo.encoders.encoder import Encoder, model_files
from semalign_neo.encoders.models import ENGLISH
from semalign_neo.encoders.static_table import TABLES, Projection, StaticTable
from semalign_neo.encoders.text_encoder import TextEncoder
from semalign_neo.encoders.tokenizing import MAX_TOKENS, read_tokenizer
from semalign_neo.runtime.arrays import Array

WIDTH = 256
PASSES = 4
RATE = 0.008
SMOOTHING = 0.001  # a token this frequent starts at half weight


def main() -> None:
    options = arguments(__doc__).parse_args()
    encoder = Encoder(ENGLISH, options.cache)
    description = json.dumps(json.loads(model_files(ENGLISH).path("tokenizer.json").read_bytes()))
    tokenizer = read_tokenizer(description)
    examples, left_out = teach(encoder, tokenizer, english_texts(options.data))
    axes = np.linalg.eigh(examples.targets.T @ examples.targets)[1][:, ::-1][:, :WIDTH]
    examples.targets = examples.targets @ axes
    tokens = [tokenizer.id_to_token(token) or "" for token in range(tokenizer.get_vocab_size())]
    vectors, position_weights = fit(examples, starting_vectors(encoder, tokens, examples) @ axes)
    levels, steps = quantised(vectors, 63)
    file = TABLES / "english.npz"
    save_table(file, levels, steps, position_weights, description)
    report(StaticTable(file), left_out, axes)


def starting_vectors(
    encoder: TextEncoder, tokens: list[str], examples: Examples, projection: Projection | None = None
) -> Array:
    """Each token's centred vector when it stands alone, the shorter the more frequent it is."""
    alone = encoder.encode([token.removeprefix("##") for token in tokens]).astype(np.float32)
    alone = projection.apply(alone) if projection else alone - alone.mean(axis=0)
    counts = np.bincount(np.concatenate(examples.tokens), minlength=len(tokens))
    weights = SMOOTHING / (SMOOTHING + counts / counts.sum())
    return (alone * weights[:, None]).astype(np.float32)


def fit(examples: Examples, vectors: Array, rate: float = RATE) -> tuple[Array, Array]:
    position_weights = np.ones(MAX_TOKENS, np.float32)
    by_token, by_position = Adam(vectors), Adam(position_weights)
    for batch in batches(examples, position_weights, PASSES):
        used = vectors[batch.tokens]
        gradient = before_scaling(batch.weights @ used, -batch.targets)
        by_token.step(batch.tokens, batch.weights.T @ gradient, rate * batch.left)
        by_position.step(slice(None), batch.position_gradient(used, gradient), rate * batch.left)
    return vectors, position_weights


if __name__ == "__main__":
    main()
