"""Fitting a static table to an encoder's vectors, by cosine loss."""

import argparse
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from table_texts import Texts

from semalign_neo.encoders.static_table import token_weights
from semalign_neo.encoders.text_encoder import TextEncoder
from semalign_neo.encoders.tokenizing import MAX_TOKENS, Tokenizer, token_ids
from semalign_neo.runtime.arrays import Array, ranges

BATCH = 2_048
LEFT_OUT = 40  # one text in so many

LeftOut = dict[str, tuple[list[str], Array]]  # each kind's texts, and the encoder's vectors of them


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared" / "data")
    parser.add_argument("--cache", type=Path, help="a folder in which to keep the encoder's vectors")
    return parser


@dataclass
class Examples:
    tokens: list[list[int]]
    targets: Array


def teach(encoder: TextEncoder, tokenizer: Tokenizer, texts: Texts) -> tuple[Examples, LeftOut]:
    fitted, left_out = [], {}
    for kind, of_kind in texts.items():
        aside = [text for text in of_kind if zlib.crc32(text.encode()) % LEFT_OUT == 0]
        fitted += [text for text in of_kind if zlib.crc32(text.encode()) % LEFT_OUT]
        left_out[kind] = aside, encoder.encode(aside).astype(np.float32)
    return Examples(token_ids(tokenizer, fitted), encoder.encode(fitted).astype(np.float32)), left_out


@dataclass(frozen=True)
class Batch:
    tokens: Array  # the distinct ones
    weights: csr_array  # texts by those tokens
    targets: Array
    left: float  # the share of the fit that is still to come

    def position_gradient(self, token_vectors: Array, text_gradient: Array) -> Array:
        lengths = np.diff(self.weights.indptr)
        products = np.einsum(
            "ij,ij->i", token_vectors[self.weights.indices], np.repeat(text_gradient, lengths, axis=0)
        )
        return np.bincount(ranges(np.zeros_like(lengths), lengths), products, MAX_TOKENS)


def batches(examples: Examples, position_weights: Array, passes: int) -> Iterator[Batch]:
    random, size = np.random.default_rng(0), len(examples.tokens)
    order = np.concatenate([random.permutation(size) for _ in range(passes)])
    for first in range(0, len(order), BATCH):
        chosen = order[first : first + BATCH]
        weights = token_weights([examples.tokens[text] for text in chosen], position_weights, 2**31 - 1)
        tokens, columns = np.unique(weights.indices, return_inverse=True)
        narrow = csr_array((weights.data, columns, weights.indptr), shape=(len(chosen), len(tokens)))
        yield Batch(tokens, narrow, examples.targets[chosen], 1 - first / len(order))


def before_scaling(sums: Array, gradient: Array) -> Array:
    """The gradient by `sums`, from that by their unit vectors."""
    lengths = np.linalg.norm(sums, axis=1, keepdims=True)
    units = sums / lengths
    return (gradient - units * (units * gradient).sum(axis=1, keepdims=True)) / lengths


class Adam:
    """Changes `values` in place, and only in the rows that a batch has used."""

    def __init__(self, values: Array) -> None:
        self.values = values
        self.mean, self.square = np.zeros_like(values), np.zeros_like(values)
        self.steps = np.zeros((len(values),) + (1,) * (values.ndim - 1), np.float32)

    def step(self, rows: Array | slice, gradient: Array, rate: float) -> None:
        self.steps[rows] += 1
        self.mean[rows] = mean = 0.8 * self.mean[rows] + 0.2 * gradient
        self.square[rows] = square = 0.99 * self.square[rows] + 0.01 * gradient**2
        correction = np.sqrt(1 - 0.99 ** self.steps[rows]) / (1 - 0.8 ** self.steps[rows])
        self.values[rows] -= rate * correction * mean / (np.sqrt(square) + 1e-4)


def quantised(vectors: Array, highest: float) -> tuple[Array, Array]:
    """Whole numbers up to `highest`, and each row's step between them."""
    steps = np.abs(vectors).max(axis=1).clip(1e-4) / highest
    steps = steps.astype(np.float16).astype(np.float32)  # fewer digits compress better
    return np.rint(vectors / steps[:, None]).astype(np.int8), steps


def report(table: TextEncoder, left_out: LeftOut, axes: Array) -> None:
    """The mean cosine with the encoder's vector, and the correlation of the two's cosines between texts."""
    for kind, (texts, expected) in left_out.items():
        vectors, pairs = table.encode(texts), np.triu_indices(len(texts), 1)
        cosine = (vectors * (expected @ axes)).sum(axis=1).mean()
        correlation = np.corrcoef((vectors @ vectors.T)[pairs], (expected @ expected.T)[pairs])[0, 1]
        print(f"{kind:28} {len(texts):6,} texts  cosine {cosine:.3f}  correlation {correlation:.3f}")


def save_table(
    file: Path, levels: Array, steps: Array, position_weights: Array, tokenizer: str, **projection: Array
) -> None:
    """In the layout that `StaticTable` reads. `tokenizer` is the content of a tokenizer.json."""
    np.savez_compressed(
        file,
        levels=levels,
        steps=steps,
        position_weights=position_weights,
        tokenizer=np.frombuffer(tokenizer.encode(), np.uint8),
        **projection,
    )
