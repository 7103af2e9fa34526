"""The sentence encoders that the shipped tables and weights were fitted to, each at a fixed revision."""

from typing import NamedTuple

ENGLISH = "Xenova/all-MiniLM-L6-v2"
ENGLISH_LARGE = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MULTILINGUAL_LARGE = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"


class Pin(NamedTuple):
    revision: str
    weights: str = "model.safetensors"


PINNED = {
    ENGLISH: Pin("751bff37182d3f1213fa05d7196b954e230abad9", "onnx/model_quantized.onnx"),
    MULTILINGUAL: Pin("e8f8c211226b894fcb81acc59f3b34ba3efd5f42"),
    ENGLISH_LARGE: Pin("e8c3b32edf5434bc2275fc9bab85f82640a19130"),
    MULTILINGUAL_LARGE: Pin("4328cf26390c98c5e3c738b4460a05b95f4911f5"),
}
# ENGLISH is an ONNX export of this one, which is what PyTorch can run.
ENGLISH_ORIGINAL = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"

# Across languages. LaBSE was trained on translations, and knows far more words and languages than MULTILINGUAL.
LABSE, CROSS_ENCODER = "LaBSE", "mMiniLMv2"
READ_BY_FIRST_TOKEN = {
    LABSE: ("sentence-transformers/LaBSE", "836121a0533e5664b21c7aacc5d22951f2b8b25b"),
    CROSS_ENCODER: ("cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", "1427fd652930e4ba29e8149678df786c240d8825"),
}
