"""Texts into unit vectors, with a sentence encoder."""

import time
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import cached_property
from pathlib import Path

import numpy as np

from semalign_neo.encoders.devices import CPU, current_device, has_library
from semalign_neo.encoders.embeddings import add_chunk, look_up, text_keys
from semalign_neo.encoders.library_model import LibraryModel, pytorch_weights
from semalign_neo.encoders.model_files import SETTINGS, TOKENIZER, FolderFiles, HubFiles, files_named
from semalign_neo.encoders.models import ENGLISH, ENGLISH_LARGE, ENGLISH_ORIGINAL, PINNED
from semalign_neo.encoders.onnx_model import OnnxModel
from semalign_neo.encoders.text_encoder import Advance
from semalign_neo.encoders.tokenizing import MAX_CHARACTERS, read_tokenizer
from semalign_neo.runtime.arrays import Array
from semalign_neo.runtime.files import fingerprint
from semalign_neo.runtime.progress import progress
from semalign_neo.runtime.workers import threads

_SMALLEST_BLOCK, _LARGEST_BLOCK = 32, 512  # texts
_SAVE_SECONDS = 20
_loaded: dict[tuple[str, str], OnnxModel | LibraryModel] = {}  # by name and device, for the process's life


class Encoder:
    """A text's vector depends on the text and the model alone. The model loads on first need."""

    def __init__(self, model: str, cache: Path | None = None) -> None:
        self.model = model
        self.cache = cache

    @property
    def name(self) -> str:
        return self._runner.name

    @property
    def files(self) -> FolderFiles:
        return self._runner.files

    def fetch(self) -> None:
        self._runner.fetch()

    def encode(self, texts: Sequence[str], advance: Advance | None = None) -> Array:
        if not len(texts):
            return self.encode([""])[:0]
        keys, first, order = np.unique(text_keys(texts), return_index=True, return_inverse=True)
        vectors = np.empty((0, 0), np.float16)
        uses = np.bincount(order)
        with nullcontext(advance) if advance else progress("Encoding", len(texts), "texts") as step:
            for positions, found in self._vectors(keys, [texts[index] for index in first]):
                if not vectors.size:
                    vectors = np.empty((len(texts), found.shape[1]), np.float16)
                vectors[first[positions]] = found
                step(int(uses[positions].sum()))
        repeats = np.flatnonzero(first[order] != np.arange(len(texts)))
        vectors[repeats] = vectors[first[order[repeats]]]
        return vectors

    @property
    def knows_only_english(self) -> bool:
        if self.model in PINNED:
            return self.model in (ENGLISH, ENGLISH_LARGE)
        if TOKENIZER not in self.files.listing:
            return False
        self.encode([""])  # says so if the tokenizer cannot be read
        words = read_tokenizer(self.files.path(TOKENIZER).read_text(encoding="utf-8"))
        whole = len(words.encode("knowledge throughout neighbourhood").ids) <= 6
        return whole and words.get_vocab_size() < 60_000

    @cached_property
    def _runner(self) -> OnnxModel | LibraryModel:
        """The shipped encoders are quicker on a CPU in int8, which the library does not use."""
        device, pin = current_device(), PINNED.get(self.model)
        if pin and device != CPU:
            original = ENGLISH_ORIGINAL if self.model == ENGLISH else (self.model, pin.revision)
            return LibraryModel(HubFiles(*original), device)
        files = model_files(self.model)
        if not pin and has_library() and pytorch_weights(files):
            return LibraryModel(files, device)
        return OnnxModel(files)

    def _vectors(self, keys: Array, texts: list[str]) -> Iterator[tuple[Array, Array]]:
        """Yield positions among the sorted `keys`, which name the `texts`, and their vectors."""
        folder = self.cache / "embeddings" / fingerprint(self.name) if self.cache else None
        missing = np.ones(len(keys), bool)
        for positions, found in look_up(folder, keys) if folder else ():
            is_new = missing[positions]  # two commands may have saved the same text
            missing[positions] = False
            yield positions[is_new], found[is_new]
        # Texts of like length share a block, which then makes full batches. The longest go first.
        wanted = sorted(np.flatnonzero(missing).tolist(), key=lambda position: -len(texts[position]))
        if not wanted:
            return
        size = min(max(len(wanted) // (4 * threads()), _SMALLEST_BLOCK), _LARGEST_BLOCK)
        parts = [np.array(wanted[start : start + size]) for start in range(0, len(wanted), size)]
        blocks = [[texts[position][:MAX_CHARACTERS] for position in part] for part in parts]
        unsaved: list[tuple[Array, Array]] = []
        due = time.monotonic() + _SAVE_SECONDS
        runner = _loaded.setdefault((self.name, current_device()), self._runner)
        for part, found in zip(parts, runner.encode(blocks), strict=True):
            if folder:
                unsaved.append((keys[part], found))
                if part is parts[-1] or time.monotonic() > due:
                    add_chunk(folder, *map(np.concatenate, zip(*unsaved, strict=True)))
                    unsaved, due = [], time.monotonic() + _SAVE_SECONDS
            yield part, found


def model_files(model: str) -> FolderFiles:
    if pin := PINNED.get(model):
        return HubFiles(model, pin.revision, [pin.weights, TOKENIZER, SETTINGS])
    return files_named(model)
