"""Read a BERT or RoBERTa checkpoint under one set of tensor names."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

Floats = NDArray[np.float32]

LORA_SCALE = 2.0
"""An adapted weight is `weight + LORA_SCALE * lora_b @ lora_a`."""

WORDS = "words"
"""The input of an int8 graph that takes the word embeddings."""
TENSORS = "tensors.bin"
"""The file of the runnable graphs' other weights."""

_RENAMES = (
    (r"^(roberta|bert)\.(encoder\.)?", ""),
    (r"\.gamma$", ".weight"),
    (r"\.beta$", ".bias"),
    (r"^embeddings\.(word|position|token_type)_embeddings", r"\1"),
    (r"^embeddings\.LayerNorm", "norm"),
    (r"attention\.self\.", ""),
    (r"attention\.output\.dense", "merge"),
    (r"attention\.output\.LayerNorm", "attention_norm"),
    (r"intermediate\.dense", "up"),
    (r"output\.dense", "down"),
    (r"output\.LayerNorm", "norm"),
    (r"^(lm_head|cls\.predictions(\.transform)?)\.", "head."),
    (r"^head\.(layer_norm|LayerNorm)", "head.norm"),
)


def read_backbone(path: Path) -> dict[str, Floats]:
    """The tensors of a masked language model, named as the encoder's modules are."""
    tensors = {}
    for name, tensor in load_file(path).items():
        for pattern, replacement in _RENAMES:
            name = re.sub(pattern, replacement, name)
        tensors[f"encoder.{name}"] = tensor
    return tensors
