"""Cut a multilingual backbone's vocabulary down to the tokens that one language uses.

Nine tenths of XLM-R's 250,000 tokens are of no use to any one language. Without them the model
takes a third of the memory, and chooses a token several times faster.
"""

import json
from collections.abc import Sequence

from virgola.inference.weights import Floats

KEPT = "kept_tokens"
"""Among trained weights: the backbone's ids of the tokens that the model keeps, in order."""

_BY_TOKEN = ("encoder.word.weight", "encoder.head.bias")


def pruned_weights(backbone: dict[str, Floats], kept: Sequence[int]) -> dict[str, Floats]:
    return backbone | {name: backbone[name][list(kept)] for name in _BY_TOKEN}


def pruned_tokenizer(text: str, kept: Sequence[int]) -> str:
    """A Unigram `tokenizer.json`. It spells what it has lost with the shorter tokens that stay."""
    table = json.loads(text)
    table["model"] |= {"type": "Unigram", "vocab": [table["model"]["vocab"][i] for i in kept]}
    for token in table["added_tokens"]:
        token["id"] = kept.index(token["id"])
    # The backbone's own splitter gives a lone space token the offsets of the word after it.
    table["pre_tokenizer"] = table["decoder"] = {
        "type": "Metaspace",
        "replacement": "▁",
        "prepend_scheme": "never",
    }
    return json.dumps(table, ensure_ascii=False)
