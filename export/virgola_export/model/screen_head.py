"""One head of a screen. `virgola.inference.screen` builds the same head as a graph."""

import torch
from torch import Tensor, nn

from virgola.inference.screen import HEADS
from virgola.inference.weights import Floats
from virgola_export.model.encoder import attend
from virgola_export.model.polpc import USUAL_EDIT_ODDS

_WIDTH = 64


class ScreenHead(nn.Module):
    """Each token sees its neighbours and then the sentence, which low layers have barely done."""

    def __init__(self, sample: Tensor) -> None:
        """`sample` holds some tokens' states, by which all states are standardised."""
        super().__init__()
        self.mean, self.spread = sample.mean(0), sample.std(0) + 1e-3
        self.hidden = nn.Linear(sample.shape[1], _WIDTH)
        self.window = nn.Conv1d(_WIDTH, _WIDTH, 3, padding=1)
        self.attention = nn.Linear(_WIDTH, 3 * _WIDTH)
        self.merge = nn.Linear(2 * _WIDTH, _WIDTH)
        self.dropout = nn.Dropout(0.1)
        self.output = nn.Linear(_WIDTH, 1)
        nn.init.constant_(self.output.get_parameter("bias"), USUAL_EDIT_ODDS)

    def forward(self, states: Tensor) -> Tensor:
        """[batch, source, width] states to [batch, source] log-odds of a change."""
        x = self.hidden((states - self.mean) / self.spread).relu()
        x = x + self.window(x.transpose(1, 2)).transpose(1, 2).relu()
        query, key, value = self.attention(x).chunk(3, -1)
        x = x + self.merge(torch.cat([x, attend(query, key, value, HEADS, None)], -1)).relu()
        scores: Tensor = self.output(self.dropout(x))
        return scores[..., 0]

    def tensors(self, level: float) -> dict[str, Floats]:
        """For the graph, which takes states as they are and gives the log-odds less `level`."""
        found = {
            name.removesuffix(".weight").replace(".", "_"): t.T if t.ndim == 2 else t
            for name, t in self.state_dict().items()
        }
        found["hidden"] = found["hidden"] / self.spread[:, None]
        found["hidden_bias"] = found["hidden_bias"] - self.mean @ found["hidden"]
        found["output_bias"] = found["output_bias"] - level
        return {name: tensor.numpy() for name, tensor in found.items()}
