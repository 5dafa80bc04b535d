"""The vocabulary that a model reads and writes: its backbone's, whole or pruned."""

import json
from collections.abc import Sequence
from pathlib import Path

from safetensors import safe_open
from tokenizers import Tokenizer

from virgola.errors import InputError
from virgola.inference.pruning import KEPT, pruned_tokenizer
from virgola.inference.store import TOKENIZER
from virgola.inference.tokens import Vocabulary
from virgola_export.model.loading import backbone_file


def _tokenizer_text(backbone: str) -> str:
    return backbone_file(backbone, TOKENIZER).read_text(encoding="utf-8")


def tokens_to_keep(backbone: str, sentences: Sequence[str]) -> list[int]:
    """The special tokens, every single character, and whatever else the sentences use."""
    text = _tokenizer_text(backbone)
    table = json.loads(text)
    if not isinstance(pieces := table["model"]["vocab"], list):
        raise InputError(f"{backbone} cannot be pruned: that needs a Unigram tokenizer")
    kept = {token["id"] for token in table["added_tokens"]}
    kept |= {i for i, (piece, _) in enumerate(pieces) if len(piece) == 1}
    encodings = Tokenizer.from_str(text).encode_batch_fast(sentences)
    return sorted(kept.union(*(encoding.ids for encoding in encodings)))


def kept_tokens(weights: Path) -> list[int]:
    """Empty if the weights were trained with the whole vocabulary."""
    with safe_open(weights, "np") as file:
        return file.get_tensor(KEPT).tolist() if KEPT in file.keys() else []  # noqa: SIM118


def load_vocabulary(backbone: str, kept: Sequence[int]) -> Vocabulary:
    text = _tokenizer_text(backbone)
    return Vocabulary(pruned_tokenizer(text, kept) if kept else text)
