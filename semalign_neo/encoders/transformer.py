"""Weights in safetensors, made into an ONNX graph: the BERT family and MPNet, without PyTorch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from semalign_neo.encoders.devices import INSTALL_LIBRARY
from semalign_neo.errors import InputError

# The first position, and what each family calls its query, key, value, their output and its norm.
_BERT = ("self.query", "self.key", "self.value", "output.dense", "output.LayerNorm")
_FAMILIES = {
    "bert": (0, _BERT),
    "roberta": (2, _BERT),
    "xlm-roberta": (2, _BERT),
    "mpnet": (2, ("attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm")),
}
_CONTRIBUTED = ("Gelu", "MatMulIntegerToFloat", "MultiHeadAttention")
_WORDS = "embeddings.word_embeddings.weight"
_ROWS = 50_000


def onnx_graph(weights: Path, settings: Path, max_tokens: int, known: bool) -> tuple[bytes, np.ndarray]:
    """A graph from the `embeddings` of the tokens of texts of one length to their vectors, and those embeddings.

    Wide models can have outliers that int8 cannot hold, so they stay in floats unless `known` to bear it.
    """
    config = json.loads(settings.read_bytes())
    family = config.get("model_type")
    if family not in _FAMILIES or config.get("hidden_act") != "gelu":
        raise InputError(
            f"{settings}: only {', '.join(_FAMILIES)} are read from safetensors, not {family}. "
            f"The sentence-transformers library runs any. {INSTALL_LIBRARY}"
        )
    named = {}
    for name in safe_open(weights, "numpy").keys():  # noqa: SIM118
        plain = name.removeprefix(f"{family.removeprefix('xlm-')}.")
        plain = plain.replace(".gamma", ".weight").replace(".beta", ".bias")
        named[plain] = (
            _halved(weights, name) if plain == _WORDS else safe_open(weights, "numpy").get_tensor(name)
        )
    builder = _Builder(named, config, known or config["hidden_size"] <= 384)
    return builder.transformer(max_tokens), named[_WORDS]


def _halved(weights: Path, name: str) -> np.ndarray:
    """In 16 bits. The file is opened anew for each piece, or all that was read of it would stay in memory."""
    halved = np.empty(safe_open(weights, "numpy").get_slice(name).get_shape(), np.float16)
    for first in range(0, len(halved), _ROWS):
        rows = slice(first, min(first + _ROWS, len(halved)))
        halved[rows] = safe_open(weights, "numpy").get_slice(name)[rows]
    return halved


class _Builder:
    def __init__(self, weights: dict[str, np.ndarray], config: dict[str, Any], int8: bool) -> None:
        self.weights, self.config, self.int8 = weights, config, int8
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def transformer(self, max_tokens: int) -> bytes:
        start, (query, key, value, output, norm) = _FAMILIES[self.config["model_type"]]
        length = self.node("Shape", "embeddings", start=1, end=2)
        positions = self.weights["embeddings.position_embeddings.weight"][start : start + max_tokens]
        positions = positions + self.weights.get("embeddings.token_type_embeddings.weight", [0])[0]
        tokens = self.normalised(
            self.node("Cast", "embeddings", to=TensorProto.FLOAT),
            self.node("Slice", positions.astype("f4"), [0], length),
            "embeddings.LayerNorm",
        )
        bias = self.relative_positions(length, max_tokens)
        for number in range(self.config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            heads = [self.dense(tokens, f"{layer}.attention.{part}") for part in (query, key, value)]
            seen = self.node(
                "MultiHeadAttention", *heads, *bias, num_heads=self.config["num_attention_heads"]
            )
            seen = self.dense(seen, f"{layer}.attention.{output}")
            tokens = self.normalised(tokens, seen, f"{layer}.attention.{norm}")
            wide = self.node("Gelu", self.dense(tokens, f"{layer}.intermediate.dense"))
            tokens = self.normalised(
                tokens, self.dense(wide, f"{layer}.output.dense"), f"{layer}.output.LayerNorm"
            )
        graph = helper.make_graph(
            self.nodes,
            "encoder",
            [helper.make_tensor_value_info("embeddings", TensorProto.FLOAT16, ["texts", "tokens", "width"])],
            [helper.make_tensor_value_info(tokens, TensorProto.FLOAT, None)],
            self.constants,
        )
        operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=9).SerializeToString()

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        domain = "com.microsoft" if operator in _CONTRIBUTED else ""
        name = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [name], domain=domain, **attributes))
        return name

    def constant(self, array: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(array), f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def layer(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self.weights[f"{name}.weight"].astype("f4"), self.weights[f"{name}.bias"].astype("f4")

    def normalised(self, one: str, other: str, name: str) -> str:
        total = self.node("Add", one, other)
        return self.node(
            "LayerNormalization", total, *self.layer(name), epsilon=self.config["layer_norm_eps"]
        )

    def dense(self, tokens: str, name: str) -> str:
        weight, bias = self.layer(name)
        if not self.int8:
            return self.node("Add", self.node("MatMul", tokens, weight.T), bias)
        # Each token and each column has its own scale. Seven-bit weights cannot saturate AVX2's products.
        scales = np.abs(weight).max(axis=1).clip(1e-12) / 63
        one, zero = np.float32(1), np.uint8(128)
        step = self.node("Mul", self.node("ReduceMax", self.node("Abs", tokens), axes=[-1]), one / 127)
        levels = self.node("QuantizeLinear", self.node("Div", tokens, step), one, zero)
        rounded = np.round(weight.T / scales).astype("i1")
        product = self.node("MatMulIntegerToFloat", levels, rounded, one, scales, zero)
        return self.node("Add", self.node("Mul", product, step), bias)

    def relative_positions(self, length: str, max_tokens: int) -> list[str]:
        """MPNet's attention bias, by 16 buckets of distance each way, as further inputs of the attention."""
        table = self.weights.get("encoder.relative_attention_bias.weight")
        if table is None:
            return []
        ahead = np.arange(max_tokens)[None] - np.arange(max_tokens)[:, None]
        distance = np.abs(ahead)
        far = (8 + 2 * np.log2(distance.clip(8) / 8)).astype(int).clip(max=15)
        bias = table[16 * (ahead > 0) + np.where(distance < 8, distance, far)].transpose(2, 0, 1)[None]
        ends = self.node("Concat", length, length, axis=0)
        return ["", "", self.node("Slice", bias.astype("f4"), [0, 0], ends, [2, 3])]
