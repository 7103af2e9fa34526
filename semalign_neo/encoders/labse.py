"""LaBSE, which was trained on translations, and knows far more words and languages than the multilingual encoder."""

from functools import cached_property

from semalign_neo.encoders.encoder import Encoder
from semalign_neo.encoders.model_files import SETTINGS, TOKENIZER, HubFiles
from semalign_neo.encoders.onnx_model import OnnxModel

# Its first token, without the dense layer that follows. The hub's name still gives the whole model.
LABSE = "LaBSE"
REPOSITORY, REVISION = "sentence-transformers/LaBSE", "836121a0533e5664b21c7aacc5d22951f2b8b25b"


class _FirstToken(OnnxModel):
    _pools_by_first_token = True
    _bears_int8 = True

    @cached_property
    def name(self) -> str:
        return f"{LABSE}@{REVISION[:12]}"


class Labse(Encoder):
    @cached_property
    def _runner(self) -> OnnxModel:
        return _FirstToken(HubFiles(REPOSITORY, REVISION, ["model.safetensors", TOKENIZER, SETTINGS]))
