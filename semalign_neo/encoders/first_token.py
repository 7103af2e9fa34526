"""Models of which only the first token is read, without the layers that follow it."""

from functools import cached_property

from semalign_neo.encoders.encoder import Encoder
from semalign_neo.encoders.model_files import SETTINGS, TOKENIZER, HubFiles
from semalign_neo.encoders.models import READ_BY_FIRST_TOKEN
from semalign_neo.encoders.onnx_model import OnnxModel

WEIGHTS = "model.safetensors"


class _FirstTokenModel(OnnxModel):
    _pools_by_first_token = True
    _bears_int8 = True


class FirstTokenEncoder(Encoder):
    @cached_property
    def _runner(self) -> OnnxModel:
        repository, revision = READ_BY_FIRST_TOKEN[self.model]
        runner = _FirstTokenModel(HubFiles(repository, revision, [WEIGHTS, TOKENIZER, SETTINGS]))
        runner.name = f"{self.model}@{revision[:12]}"  # the hub's name stands for the whole model
        return runner
