"""A frozen BERT or RoBERTa with LoRA on its top layers, and its masked-LM head."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel

from virgola.inference.weights import LORA_SCALE


class Projection(nn.Module):
    """A frozen linear layer, plus a trained low-rank update if `rank` is not zero."""

    def __init__(self, inputs: int, outputs: int, rank: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(outputs, inputs))
        self.bias = nn.Parameter(torch.empty(outputs))
        self.rank = rank
        self.faster: Callable[[Tensor], Tensor] | None = None
        if rank:
            self.lora_a = nn.Parameter(torch.randn(rank, inputs) * (3 * inputs) ** -0.5)
            self.lora_b = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, x: Tensor) -> Tensor:
        if self.faster:
            return self.faster(x)
        y = x @ self.weight.T + self.bias
        if not self.rank:
            return y
        low = F.linear(x, self.lora_a).flatten(0, -2)
        return torch.addmm(y.flatten(0, -2), low, self.lora_b.T, alpha=LORA_SCALE).view_as(y)


def attend(query: Tensor, key: Tensor, value: Tensor, heads: int, bias: Tensor | None) -> Tensor:
    """Multi-head attention of [batch, steps, width] over [batch, positions, width]."""
    q, k, v = (x.unflatten(-1, (heads, -1)).transpose(1, 2) for x in (query, key, value))
    if q.is_cuda and bias is None:
        with sdpa_kernel(SDPBackend.EFFICIENT_ATTENTION):  # cuDNN would plan anew for each shape.
            return F.scaled_dot_product_attention(q, k, v).transpose(1, 2).flatten(2)
    scores = q @ k.transpose(2, 3) * (query.shape[-1] // heads) ** -0.5
    weights = (scores if bias is None else scores + bias).softmax(-1)
    return (weights @ v).transpose(1, 2).flatten(2)


class Layer(nn.Module):
    def __init__(self, config: dict[str, Any], rank: int) -> None:
        super().__init__()
        width, inner = config["hidden_size"], config["intermediate_size"]
        self.heads = config["num_attention_heads"]
        self.query, self.key, self.value, self.merge = (
            Projection(width, width, rank) for _ in range(4)
        )
        self.up, self.down = Projection(width, inner, rank), Projection(inner, width, rank)
        self.attention_norm = nn.LayerNorm(width, config["layer_norm_eps"])
        self.norm = nn.LayerNorm(width, config["layer_norm_eps"])

    def forward(self, x: Tensor) -> Tensor:
        attended = attend(self.query(x), self.key(x), self.value(x), self.heads, None)
        x = self.attention_norm(x + self.merge(attended))
        return self.norm(x + self.down(F.gelu(self.up(x))))


class MaskedHead(nn.Module):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__()
        self.dense = nn.Linear(config["hidden_size"], config["hidden_size"])
        self.norm = nn.LayerNorm(config["hidden_size"], config["layer_norm_eps"])
        self.bias = nn.Parameter(torch.empty(config["vocab_size"]))

    def forward(self, states: Tensor) -> Tensor:
        """What is compared with each token's embedding."""
        return self.norm(F.gelu(self.dense(states)))


class Encoder(nn.Module):
    def __init__(self, config: dict[str, Any], lora_rank: int, lora_layers: int) -> None:
        super().__init__()
        self.width, depth = config["hidden_size"], config["num_hidden_layers"]
        self.first_position = config["pad_token_id"] + 1 if "roberta" in config["model_type"] else 0
        self.word = nn.Embedding(config["vocab_size"], self.width)
        self.position = nn.Embedding(config["max_position_embeddings"], self.width)
        self.token_type = nn.Embedding(config["type_vocab_size"], self.width)
        self.norm = nn.LayerNorm(self.width, config["layer_norm_eps"])
        self.layer = nn.ModuleList(
            Layer(config, lora_rank if i >= depth - lora_layers else 0) for i in range(depth)
        )
        self.head = MaskedHead(config)

    def forward(self, ids: Tensor) -> Tensor:
        """[batch, source] ids, with no padding, to [batch, source, width] states."""
        return self.states_by_depth(ids)[-1]

    def states_by_depth(self, ids: Tensor) -> list[Tensor]:
        positions = torch.arange(ids.shape[1], device=ids.device) + self.first_position
        x = self.word(ids) + self.position(positions) + self.token_type(positions * 0)
        states = [self.norm(x)]
        if torch.is_autocast_enabled("cpu"):  # Or each sum with them would be in fp32 again.
            states[0] = states[0].bfloat16()
        for layer in self.layer:
            states.append(layer(states[-1]))
        return states

    def vocabulary_logits(self, states: Tensor) -> Tensor:
        """[n, width] to [n, vocabulary]."""
        return self.head(states) @ self.word.weight.T + self.head.bias
