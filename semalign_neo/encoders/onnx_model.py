"""A sentence encoder run by ONNX Runtime on the CPU: a transformer, then the mean of its tokens or the first."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from semalign_neo.encoders.devices import INSTALL_LIBRARY
from semalign_neo.encoders.model_files import SETTINGS, TOKENIZER, FolderFiles, HubFiles
from semalign_neo.encoders.models import PINNED
from semalign_neo.encoders.tokenizing import MAX_TOKENS, read_tokenizer, token_ids
from semalign_neo.errors import InputError
from semalign_neo.runtime.arrays import Array
from semalign_neo.runtime.files import fingerprint, read_cached, write_cached
from semalign_neo.runtime.machine import downloads_folder
from semalign_neo.runtime.progress import warn
from semalign_neo.runtime.workers import map_blocks

_WEIGHTS = ("onnx/model.onnx", "model.onnx", "model.safetensors")
_MODULES, _POOLING = "modules.json", "1_Pooling/config.json"
_PROMPTS, _INPUT = "config_sentence_transformers.json", "sentence_bert_config.json"
_GRAPH_VERSION = 3  # raise it when the same weights would give another graph
_BATCH_TOKENS = 512
_STARTING = threading.Lock()


@dataclass
class Transformer:
    """All that a worker needs to encode, so that it can travel to one without a shared disk."""

    graph: bytes
    tokenizer: str
    first_token: bool  # pool by the first token, not the mean
    # By token, for a graph of ours. They are most of a multilingual model, and only those in use are read from disk.
    embeddings: Array | None = None

    def __reduce__(self) -> tuple[type, tuple[bytes, str, bool, Array | None]]:
        return Transformer, (self.graph, self.tokenizer, self.first_token, self.embeddings)

    @cached_property
    def _started(self) -> tuple[Any, Any]:
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # for a program that loaded it before us
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        try:
            session = onnxruntime.InferenceSession(
                self.graph,
                options,
                providers=["CPUExecutionProvider"],
                disabled_optimizers=["SkipLayerNormFusion"],  # slower than the two steps it replaces
            )
            return read_tokenizer(self.tokenizer), session
        except Exception as error:  # neither library has a narrower base class
            raise InputError(f"The encoder cannot be loaded ({error}). Set `encoder` to another.") from error

    def encode(self, texts: list[str]) -> Array:
        with _STARTING:
            tokenizer, session = self._started
        inputs, output = [each.name for each in session.get_inputs()], [session.get_outputs()[0].name]
        tokenized = token_ids(tokenizer, texts)
        vectors: list[Any] = [None] * len(texts)
        for batch in self._batches(tokenized):
            ids = np.array([tokenized[text] for text in batch], np.int64)
            given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
            if self.embeddings is not None:
                given["embeddings"] = self.embeddings[ids]
            outputs = session.run(output, {name: given[name] for name in inputs})[0]
            for text, tokens in zip(batch, map(np.atleast_2d, outputs), strict=True):
                vector = tokens[0] if self.first_token else tokens.mean(axis=0)
                vectors[text] = vector / np.linalg.norm(vector)
        return np.array(vectors, np.float16)

    def _batches(self, tokenized: list[list[int]]) -> Iterator[list[int]]:
        """Texts of one length, since padding would cost time and change the order of sums."""
        by_length = defaultdict(list)
        for text, ids in enumerate(tokenized):
            by_length[len(ids)].append(text)
        for length, texts in by_length.items():
            # An exported int8 graph scales by its whole input, so a batch would change each vector.
            size = 1 if self.embeddings is None else _BATCH_TOKENS // max(length, 1)
            for first in range(0, len(texts), size):
                yield texts[first : first + size]


class OnnxModel:
    def __init__(self, files: FolderFiles) -> None:
        self.files = files

    @cached_property
    def name(self) -> str:
        return self.files.version(self._needed)

    def fetch(self) -> None:
        _ = self._pools_by_first_token  # refuses a model before its weights are downloaded
        for file in self._needed:
            self.files.path(file)

    def encode(self, blocks: list[list[str]]) -> Iterator[Array]:
        return map_blocks(Transformer.encode, self.transformer, blocks)

    @cached_property
    def transformer(self) -> Transformer:
        first_token = self._pools_by_first_token
        tokenizer = self.files.intact_path(TOKENIZER).read_text(encoding="utf-8", errors="replace")
        if self._weights.endswith(".onnx"):
            return Transformer(self.files.intact_path(self._weights).read_bytes(), tokenizer, first_token)
        graph, embeddings = self._kept() or self._converted()
        return Transformer(graph, tokenizer, first_token, embeddings)

    @cached_property
    def _needed(self) -> list[str]:
        described = {SETTINGS, _MODULES, _POOLING, _PROMPTS, _INPUT}.intersection(self.files.listing)
        return [self._weights, self._listed(TOKENIZER), *sorted(described)]

    @property
    def _weights(self) -> str:
        pin = PINNED.get(self.files.name)
        return pin.weights if pin else self._listed(*_WEIGHTS)

    @property
    def _bears_int8(self) -> bool:
        return self.files.name in PINNED

    def _listed(self, *choices: str) -> str:
        for file in choices:
            if file in self.files.listing:
                return file
        raise InputError(
            f"The encoder {self.files.name} has no {' or '.join(choices)}. "
            f"If it is a sentence-transformers model in another format, that library can run it. {INSTALL_LIBRARY}"
        )

    @cached_property
    def _pools_by_first_token(self) -> bool:
        """Refuses a model that describes any step which this module would leave out."""
        pooling = self.files.read_json(_POOLING)
        switched_on = [name for name, is_on in pooling.items() if name.startswith("pooling_mode_") and is_on]
        stated = np.atleast_1d(
            pooling.get("pooling_mode") or switched_on
        ).tolist()  # the new form, or the old
        modes = [mode.removeprefix("pooling_mode_") for mode in stated]
        if steps := self._other_steps(modes):
            raise InputError(
                f"The encoder {self.files.name} has {' and '.join(steps)}, so it needs the sentence-transformers "
                f"library and weights in safetensors. {INSTALL_LIBRARY}"
            )
        if not modes and self.files.name not in PINNED:
            warn(f"The encoder {self.files.name} does not say how it pools tokens, so their mean is taken.")
        return modes in (["cls"], ["cls_token"])

    def _other_steps(self, pooling_modes: list[str]) -> list[str]:
        steps = []
        for module in self.files.read_json(_MODULES):
            package, _, kind = module["type"].rpartition(".")
            usual_path = {
                "Transformer": "",
                "Pooling": _POOLING.partition("/")[0],
                "Normalize": module["path"],
            }
            if not package.startswith("sentence_transformers") or usual_path.get(kind) != module["path"]:
                steps.append(f"a {kind} layer")
        if pooling_modes not in ([], ["mean"], ["mean_tokens"], ["cls"], ["cls_token"]):
            steps.append(f"pooling by {', '.join(pooling_modes)}")
        prompts, reading = self.files.read_json(_PROMPTS), self.files.read_json(_INPUT)
        if prompts.get("default_prompt_name") or prompts.get("truncate_dim"):
            steps.append("a prompt or a width of its own")
        if reading.get("do_lower_case") or (reading.get("max_seq_length") or MAX_TOKENS) < MAX_TOKENS:
            steps.append("its own way to lower or cut a text")
        return steps

    def _kept_file(self, part: str) -> Path:
        return downloads_folder() / "encoders" / f"{fingerprint(_GRAPH_VERSION, self.name)}.{part}"

    def _kept(self) -> tuple[bytes, Array] | None:
        graph, embeddings = self._kept_file("graph"), self._kept_file("embeddings")
        if (saved := read_cached(graph)) and read_cached(embeddings):
            return bytes(saved), np.load(embeddings, mmap_mode="r")
        return None

    def _converted(self) -> tuple[bytes, Array]:
        """Converting takes seconds, so what a model from the hub gives is kept with the downloads."""
        from safetensors import SafetensorError

        from semalign_neo.encoders.transformer import onnx_graph

        weights, settings = map(self.files.intact_path, (self._weights, self._listed(SETTINGS)))
        try:
            graph, embeddings = onnx_graph(weights, settings, MAX_TOKENS, known=self._bears_int8)
        except (SafetensorError, KeyError, TypeError, ValueError) as error:
            raise InputError(
                f"The weights of the encoder {self.files.name} are damaged, or need the sentence-transformers "
                f"library ({error}). {INSTALL_LIBRARY}"
            ) from error
        if isinstance(self.files, HubFiles):
            with suppress(OSError):  # the folder may be shared, and read-only
                with write_cached(self._kept_file("graph")) as file:
                    file.write(graph)
                with write_cached(self._kept_file("embeddings")) as file:
                    np.save(file, embeddings)
        return self._kept() or (graph, embeddings)
