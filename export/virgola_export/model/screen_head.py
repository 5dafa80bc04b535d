"""One head of a screen. `virgola.inference.screen` builds the same head as a graph."""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as surprise

from virgola.inference.screen import HEADS
from virgola.inference.weights import Floats
from virgola_export.model.encoder import attend

_WIDTH = 64
_USUAL_EDIT_ODDS = -3.0


def screen_loss(scores: Tensor, doubts: Tensor) -> Tensor:
    """A sentence goes on by its highest score, so that one is taught a second time."""
    loss = surprise(scores, doubts, reduction="sum")
    return loss + surprise(scores.amax(1), doubts.amax(1), reduction="sum")


class ScreenHead(nn.Module):
    """Each token sees its neighbours and then the sentence, which low layers have barely done."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(width, _WIDTH)
        self.window = nn.Conv1d(_WIDTH, _WIDTH, 3, padding=1)
        self.attention = nn.Linear(_WIDTH, 3 * _WIDTH)
        self.merge = nn.Linear(2 * _WIDTH, _WIDTH)
        self.dropout = nn.Dropout(0.1)
        self.output = nn.Linear(_WIDTH, 1)
        nn.init.constant_(self.output.get_parameter("bias"), _USUAL_EDIT_ODDS)

    def forward(self, states: Tensor) -> Tensor:
        """[batch, source, width] states to [batch, source] log-odds of a change."""
        x = self.hidden(states).relu()
        # The convolution as one product, since cuDNN would plan anew for each shape of batch.
        threes = nn.functional.pad(x, (0, 0, 1, 1)).unfold(1, 3, 1).flatten(2)
        x = x + nn.functional.linear(threes, self.window.weight.flatten(1), self.window.bias).relu()
        query, key, value = self.attention(x).chunk(3, -1)
        x = x + self.merge(torch.cat([x, attend(query, key, value, HEADS, None)], -1)).relu()
        scores: Tensor = self.output(self.dropout(x))
        return scores[..., 0]

    def absorb(self, mean: Tensor, spread: Tensor) -> None:
        """Having learnt from standardised states, take them as they are."""
        self.hidden.weight.data /= spread
        self.hidden.get_parameter("bias").data -= self.hidden.weight.data @ mean

    def tensors(self, level: float) -> dict[str, Floats]:
        """For the graph, which gives the log-odds less `level`."""
        found = {
            name.removesuffix(".weight").replace(".", "_"): t.T if t.ndim == 2 else t
            for name, t in self.state_dict().items()
        }
        found["output_bias"] = found["output_bias"] - level
        return {name: tensor.numpy() for name, tensor in found.items()}
