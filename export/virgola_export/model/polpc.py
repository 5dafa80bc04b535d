"""POL-Pc: the offset head, the P-copy decoder with its gate, and the joint loss.

Equation numbers are those of Wu et al. (2022). Shapes use B for the batch, S for source tokens,
T for decoder steps, D for the encoder's width and d for the decoder's.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from virgola.inference.offsets import LABELS, MAX_OFFSET, NULL, OTHER
from virgola.inference.pruning import KEPT
from virgola_export.data.labels import GENERATE
from virgola_export.model.encoder import Encoder, attend
from virgola_export.model.screen_head import ScreenHead, screen_loss
from virgola_export.recipe import Shape

PADDING = -100
_IMPOSSIBLE = -1e4
_HEADS = 4
_LONGEST_RUN = 7
_NEAR = (-1, 0, 1, 2)
"""The positions, from the cursor, whose states the generator can draw on."""
_RIVALS = 64


class Batch(NamedTuple):
    source: Tensor  # [B, S]
    labels: Tensor  # [B, S]
    previous: Tensor  # [B, T], as are the rest
    cursor: Tensor
    run: Tensor
    jump: Tensor
    target: Tensor


def _at(rows: Tensor, positions: Tensor) -> Tensor:
    """[B, S, n] rows at [B, T] positions, which are held inside the sentence."""
    positions = positions.clamp(0, rows.shape[1] - 1)
    return rows.gather(1, positions[..., None].expand(-1, -1, rows.shape[2]))


class Attention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.query, self.key, self.value, self.merge = (nn.Linear(width, width) for _ in range(4))

    def forward(self, x: Tensor, memory: Tensor | None, bias: Tensor) -> Tensor:
        x = self.norm(x)
        memory = x if memory is None else memory
        return self.merge(attend(self.query(x), self.key(memory), self.value(memory), _HEADS, bias))


class Decoder(nn.Module):
    """One Transformer layer that walks along the source with a cursor."""

    def __init__(self, encoder_width: int, shape: Shape) -> None:
        super().__init__()
        width, window = shape.decoder_width, shape.copy_window
        self.window, self.jump_back, self.p_copy = window, shape.jump_back, shape.p_copy
        self.previous = nn.Linear(encoder_width, width)
        self.run = nn.Embedding(_LONGEST_RUN + 1, width)
        self.own, self.cross = Attention(width), Attention(width)
        self.slopes = nn.Parameter(torch.tensor([1.0, 0.5, 0.2, 0.05]).view(_HEADS, 1, 1))
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 3 * width), nn.GELU(), nn.Linear(3 * width, width)
        )
        self.norm = nn.LayerNorm(width)
        self.gate = nn.Linear(width, 1)
        self.jump = nn.Linear(width, window)
        self.pointer = nn.Linear(width, width)
        self.offset_weight = nn.Parameter(torch.tensor([0.3]))
        self.blend = nn.Linear(width, len(_NEAR))
        self.update = nn.Linear(width, encoder_width)
        with torch.no_grad():  # Start as a model that copies, and generates what BERT would.
            for layer in (self.gate, self.jump, self.pointer, self.blend, self.update):
                layer.weight.zero_()
                layer.bias.zero_()
            self.run.weight.mul_(0.3)
            self.gate.bias.fill_(2.5)
            self.jump.bias.copy_(-2.5 * torch.arange(window).sqrt())
            self.blend.bias[_NEAR.index(0)] = 1.0
        if self.jump_back:
            self.back = nn.Linear(width, self.jump_back)
            nn.init.zeros_(self.back.weight)
            nn.init.constant_(self.back.get_parameter("bias"), -8.0)

    def forward(
        self,
        states: Tensor,  # [B, S, D]
        offsets: Tensor,  # [B, S, 9], log P_o
        memory: Tensor,  # [B, S, 3d]
        previous: Tensor,  # [B, T, D]
        cursor: Tensor,  # [B, T]
        run: Tensor,  # [B, T]
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The gate's logit [B, T], log P_copy [B, T, jumps], the generator's input [B, T, D].

        The jumps back come last, so that each is its own index, as in a Python list.
        """
        before, here, after = memory.chunk(3, -1)
        x = _at(before, cursor - 1) + _at(here, cursor) + _at(after, cursor + 1)
        x = x + self.previous(previous * 5) + self.run(run.clamp(max=_LONGEST_RUN))

        step = torch.arange(cursor.shape[1], device=x.device)
        position = torch.arange(states.shape[1], device=x.device)
        age = (step[:, None] - step).to(x.dtype)  # [T, T]
        ahead = position - cursor[..., None]  # [B, T, S]
        x = x + self.own(x, None, torch.where(age < 0, _IMPOSSIBLE, -age * self.slopes))
        x = x + self.cross(x, here, -ahead.abs()[:, None].to(x.dtype) * self.slopes)
        x = self.norm(x + self.feed(x))

        # P-copy. Equation 7 gives P_o(o_i = t - i); its logarithm is one term of the copy score.
        needed = step[:, None] + 1 - position  # [T, S]
        label = torch.where(needed.abs() <= MAX_OFFSET, needed + MAX_OFFSET, OTHER)
        by_offset = offsets.transpose(1, 2).gather(1, label.expand(x.shape[0], -1, -1))
        if not self.p_copy:
            by_offset = by_offset * 0
        by_attention = self.pointer(x) @ here.transpose(1, 2) * here.shape[2] ** -0.5
        jumps = torch.arange(-self.jump_back, self.window, device=x.device).roll(self.window)
        by_jump = torch.cat([self.jump(x), self.back(x)], -1) if self.jump_back else self.jump(x)
        reach = cursor[..., None] + jumps  # [B, T, jumps]
        inside = reach.clamp(1, states.shape[1] - 1)
        scores = (by_attention + self.offset_weight * by_offset).gather(2, inside)
        copy = torch.where(reach == inside, scores + by_jump, _IMPOSSIBLE).log_softmax(-1)

        near = (ahead[..., None] == torch.tensor(_NEAR, device=x.device)).to(x.dtype)
        blend = (near * self.blend(x)[:, :, None]).sum(-1)  # [B, T, S]
        return self.gate(x)[..., 0], copy, blend @ states + self.update(x)


class PolPc(nn.Module):
    def __init__(self, config: dict[str, Any], shape: Shape, kept: Sequence[int] = ()) -> None:
        super().__init__()
        self.kept = list(kept)
        self.encoder = Encoder(config, shape.lora_rank, shape.lora_layers)
        for name, parameter in self.encoder.named_parameters():
            parameter.requires_grad = "lora" in name
        width = self.encoder.width
        self.dropout = nn.Dropout(0.1)
        self.offsets = nn.Linear(width, len(LABELS))
        self.memory = nn.Linear(width, 3 * shape.decoder_width)
        self.decoder = Decoder(width, shape)
        self.probes = nn.ModuleDict({str(n): ScreenHead(width) for n in shape.probed_layers})
        self.rough_scores: Callable[[Tensor], Tensor] = lambda x: x @ self.encoder.word.weight.T
        self.in_bf16 = False

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.offsets.weight.device.type, torch.bfloat16, self.in_bf16)

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: p for name, p in self.named_parameters() if p.requires_grad}

    def token_list(self) -> dict[str, Tensor]:
        """What is saved beside the trained weights if the vocabulary is pruned."""
        return {KEPT: torch.tensor(self.kept, dtype=torch.int32)} if self.kept else {}

    def encode(self, source: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """States, log P_o (equation 4), and the states as the decoder reads them."""
        return self._read(self.encoder(source))

    def _read(self, states: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        dropped = self.dropout(states)
        return states, self.offsets(dropped).float().log_softmax(-1), self.memory(dropped)

    def generate(self, query: Tensor, at_cursor: Tensor) -> Tensor:
        """log P_gen (equation 6), [n, vocabulary]. The token at the cursor is P-copy's to write."""
        logits = self.encoder.vocabulary_logits(query)
        return logits.scatter(1, at_cursor[:, None], _IMPOSSIBLE).log_softmax(-1)

    def _generation_loss(self, query: Tensor, at_cursor: Tensor, target: Tensor) -> Tensor:
        """-log P_gen of the targets, with the softmax taken over each and its strongest rivals.

        The whole vocabulary, forward and backward, would take a quarter of a step on a CPU.
        """
        head, features = self.encoder.head, self.encoder.head(query)
        with torch.no_grad():
            rough = self.rough_scores(features).add_(head.bias)
            rough.scatter_(1, torch.stack([at_cursor, target], 1), _IMPOSSIBLE)
            tokens = torch.cat([target[:, None], rough.topk(_RIVALS, sorted=False).indices], 1)
        logits = (self.encoder.word(tokens) @ features[..., None])[..., 0] + head.bias[tokens]
        return -logits.float().log_softmax(-1)[:, 0].sum()

    def _probe_loss(self, by_depth: Sequence[Tensor], batch: Batch) -> Tensor | float:
        """Each probe has to find the tokens that go, and those before which something is added."""
        departs = ((batch.jump != 0) & (batch.jump != PADDING)).float()
        edited = (batch.labels == NULL).float().scatter_add(1, batch.cursor, departs).clamp(max=1)
        scores = [probe(by_depth[int(n)]).float() for n, probe in self.probes.items()]
        return sum(screen_loss(each, edited) / len(scores) for each in scores)

    def _choices(self, gate: Tensor, copy: Tensor, jump: Tensor) -> Tensor:
        """[B, T]: the log-probability of making the right copy, or else of generating."""
        gate, index = gate.float(), jump.remainder(copy.shape[2])[..., None]
        copied = F.logsigmoid(gate) + copy.gather(2, index)[..., 0].float()
        right = torch.where(jump == GENERATE, F.logsigmoid(-gate), copied)
        return right.masked_fill(jump == PADDING, 0)

    def surprise(self, batch: Batch) -> Tensor:
        """[B]: for each sentence, the loss of the gate and the copy at its worst step."""
        previous = self.encoder.word(batch.previous)
        gate, copy, _ = self.decoder(*self.encode(batch.source), previous, batch.cursor, batch.run)
        return -self._choices(gate, copy, batch.jump).amin(1)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Loss_gen and Loss_off (equations 13 and 5), each summed over the batch.

        In the mix of equation 12 a step either copies or generates, as the alignment says. The
        vocabulary is then needed only at the few steps that generate. Loss_off includes the probes.
        """
        by_depth = self.encoder.states_by_depth(batch.source)
        states, offsets, memory = self._read(by_depth[-1])
        previous = self.encoder.word(batch.previous)
        gate, copy, query = self.decoder(states, offsets, memory, previous, batch.cursor, batch.run)
        generates = (batch.jump == GENERATE).nonzero(as_tuple=True)
        at_cursor = batch.source.gather(1, batch.cursor)[generates]
        generation = self._generation_loss(query[generates], at_cursor, batch.target[generates])
        generation -= self._choices(gate, copy, batch.jump).sum()
        offset = F.nll_loss(offsets.flatten(0, 1).float(), batch.labels.flatten(), reduction="sum")
        return generation, offset + self._probe_loss(by_depth, batch)
