"""The paper's Table 8, with its own decoder: one that has no cursor to say what to copy."""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import torch
from rapidfuzz.distance import Levenshtein
from torch import Tensor, nn
from torch.nn import functional as F

from virgola.checks.unspaced import fitted
from virgola.inference.offsets import MAX_OFFSET, OTHER
from virgola.inference.tokens import Vocabulary
from virgola.text.edits import Edit
from virgola_export.build.steps import RECIPES
from virgola_export.data.examples import TrainingData
from virgola_export.model.loading import build_model
from virgola_export.model.polpc import PADDING, Batch, PolPc
from virgola_export.model.precision import fastest_precision
from virgola_export.model.vocabulary import load_vocabulary
from virgola_export.recipe import Recipe, Shape, read_recipe
from virgola_export.scoring.aligned import AlignedScorer
from virgola_export.scoring.counts import total
from virgola_export.train import Trainer
from virgola_export.train.rounds import Rounds, rounds_of

ROWS = ("1-no-pol", "2-pol-loss", "3-p-copy")
TEST = "zh/nlpcc2018/test.char.m2.gz"
WIDTH, POSITIONS, MOST_ADDED = 256, 600, 8


class PlainDecoder(nn.Module):
    """Two Transformer layers, and the copy attention and the gate of equations 8 to 11."""

    def __init__(self, encoder_width: int) -> None:
        super().__init__()
        self.read, self.previous = nn.Linear(encoder_width, WIDTH), nn.Linear(encoder_width, WIDTH)
        self.position = nn.Embedding(POSITIONS, WIDTH)
        layer = nn.TransformerDecoderLayer(WIDTH, 4, 3 * WIDTH, batch_first=True, norm_first=True)
        self.layers = nn.TransformerDecoder(layer, 2, nn.LayerNorm(WIDTH))
        self.query, self.key = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.gate, self.update = nn.Linear(2 * WIDTH, 1), nn.Linear(WIDTH, encoder_width)

    def forward(self, states: Tensor, previous: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The gate [B, T, 1], the attention [B, T, S] and the generator's input [B, T, D]."""
        steps, places = previous.shape[1], self.position.weight
        memory = self.read(states) + places[: states.shape[1]]
        causal = nn.Transformer.generate_square_subsequent_mask(steps, states.device)
        x = self.layers(self.previous(5 * previous) + places[1 : steps + 1], memory, causal)
        attention = (self.query(x) @ self.key(memory).mT * WIDTH**-0.5).float().softmax(-1)
        gate = self.gate(torch.cat([x, attention @ memory], -1)).float().sigmoid()
        return gate, attention, attention @ states + self.update(x)


class Cursorless(PolPc):
    def __init__(self, config: dict[str, Any], shape: Shape, kept: Sequence[int]) -> None:
        super().__init__(config, shape, kept)
        self.decoder.requires_grad_(False)
        self.memory.requires_grad_(False)
        self.plain = PlainDecoder(self.encoder.width)

    def chances(
        self, source: Tensor, states: Tensor, offsets: Tensor, previous: Tensor, first: int = 0
    ) -> Tensor:
        """P_v of equation 12, [B, T, vocabulary], for the steps from `first` on."""
        gate, copy, query = self.plain(states, self.encoder.word(previous))
        if self.decoder.p_copy:  # Equation 7.
            step, place = (torch.arange(n, device=source.device) for n in copy.shape[1:])
            needed = step[:, None] + 1 - place
            label = torch.where(needed.abs() <= MAX_OFFSET, needed + MAX_OFFSET, OTHER)
            copy = offsets.mT.gather(1, label.expand_as(copy)).softmax(-1)
        gate, copy, query = gate[:, first:], copy[:, first:], query[:, first:]
        generated = (1 - gate) * self.encoder.vocabulary_logits(query).float().softmax(-1)
        return generated.scatter_add(2, source[:, None].expand_as(copy), gate * copy)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        states, offsets, _ = self.encode(batch.source)
        chances = self.chances(batch.source, states, offsets, batch.previous)
        right = chances.gather(2, batch.target[..., None])[..., 0][batch.jump != PADDING]
        offset = F.nll_loss(offsets.flatten(0, 1), batch.labels.flatten(), reduction="sum")
        return -(right + 1e-9).log().sum(), offset

    @torch.no_grad()
    def greedy(self, rows: Sequence[Sequence[int]]) -> list[list[int]]:
        """For sentences of one length. Each result holds its start and end tokens."""
        source = torch.tensor(rows, device=self.offsets.weight.device)
        (states, offsets, _), written, end = self.encode(source), source[:, :1], rows[0][-1]
        for step in range(source.shape[1] + MOST_ADDED):
            best = self.chances(source, states, offsets, written, step).argmax(-1)
            written = torch.cat([written, best], 1)
        ended = [[*row, end] for row in written.tolist()]
        return [row[: row.index(end) + 1] for row in ended]


def edits_of(model: Cursorless, vocabulary: Vocabulary, texts: list[str]) -> list[list[Edit]]:
    tokens, by_length = [*map(vocabulary.encode, texts)], defaultdict(list)
    for i, each in enumerate(tokens):
        by_length[len(each.ids)].append(i)
    edits: list[list[Edit]] = [[] for _ in texts]
    for alike in by_length.values():
        for i, written in zip(alike, model.greedy([tokens[i].ids for i in alike]), strict=True):
            ends, target = tokens[i].ends, written[1:-1]
            for kind, a, b, c, d in Levenshtein.opcodes(tokens[i].ids[1:-1], target).as_list():
                if kind != "equal":
                    edit = Edit(ends[a], ends[b], vocabulary.decode(target[c:d]).replace(" ", ""))
                    edits[i].append(fitted(edit, texts[i]))
    return edits


def run(recipe: Recipe, data: Path) -> str:
    torch.manual_seed(recipe.seed)
    torch.backends.cuda.enable_cudnn_sdp(False)  # It would plan anew for each shape of batch.
    model = cast(Cursorless, build_model(recipe.model, kind=Cursorless))
    vocabulary = load_vocabulary(recipe.model.source, [])
    trainer = Trainer(recipe, model, checkpoint=Path())
    model.in_bf16 = fastest_precision(trainer.device) == "bf16"
    rounds = Rounds(recipe, TrainingData(recipe, data), vocabulary, rounds_of(recipe))
    for _, batches in rounds.batches(model, Path(), workers=0):
        for batch in batches:
            trainer.step([batch])
    scorer = AlignedScorer(by_character=True)
    items = scorer.read(data / TEST)
    # Of a sentence longer than those of its training, it reads the start alone.
    texts = [item.text[: recipe.max_tokens - 2] for item in items]
    return str(total(scorer.compare(items, edits_of(model.eval(), vocabulary, texts))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2])
    arguments = parser.parse_args()
    for row in arguments.rows:
        for seed in arguments.seeds:
            recipe = replace(read_recipe(RECIPES / "ablation" / f"{row}.toml"), seed=seed)
            print(f"{row}, seed {seed}:  {run(recipe, arguments.data)}", flush=True)


if __name__ == "__main__":
    main()
