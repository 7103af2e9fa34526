"""Runs where the `encoders` extra is installed."""

import numpy as np
import pytest

from semalign_neo.encoders.devices import has_library, use_device
from semalign_neo.encoders.encoder import Encoder
from semalign_neo.encoders.models import ENGLISH, ENGLISH_ORIGINAL

pytestmark = pytest.mark.skipif(not has_library(), reason="needs sentence-transformers")
TEXTS = ["a domestic dog", "a canine kept as a pet", "a place that lends money", ""]


def test_a_models_own_pooling_layers_and_prompt_are_used(tmp_path):
    import sentence_transformers as library  # it takes seconds, which the other process is spared
    from sentence_transformers.sentence_transformer.modules import Dense, Pooling

    transformer = library.SentenceTransformer(ENGLISH_ORIGINAL[0], device="cpu")[0]
    model = library.SentenceTransformer(
        modules=[transformer, Pooling(384, pooling_mode="max"), Dense(384, 16)],
        prompts={"gloss": "definition: "},
        default_prompt_name="gloss",
        device="cpu",
    )
    model.save(str(tmp_path))
    expected = np.vstack([model.encode([text], normalize_embeddings=True) for text in TEXTS])
    assert Encoder(str(tmp_path)).encode(TEXTS) == pytest.approx(expected, abs=2e-3)


def test_a_shipped_encoder_gives_like_vectors_on_a_device_that_pytorch_runs():
    with use_device("cpu"):
        usual = Encoder(ENGLISH)
        expected, name = usual.encode(TEXTS).astype(float), usual.name
    with use_device("cpu:0"):  # takes the path of a GPU
        encoder = Encoder(ENGLISH)
        assert (encoder.encode(TEXTS) * expected).sum(axis=1).min() > 0.97
        assert encoder.name != name
