"""A stage's examples are drawn in rounds, so that a long stage never has to fit in memory."""

import math
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from torch.utils.data import DataLoader, Dataset

from virgola.inference.tokens import Vocabulary
from virgola_export.data.examples import Example, TrainingData, batched
from virgola_export.model.polpc import PolPc
from virgola_export.recipe import Recipe
from virgola_export.train.mining import hardest

_ROUND_TOKENS = 1_000_000


class Round(NamedTuple):
    stage: int
    number: int
    of: int


def rounds_of(recipe: Recipe) -> list[Round]:
    counts = (math.ceil(stage.tokens / _ROUND_TOKENS) for stage in recipe.stages)
    return [Round(stage, n, count) for stage, count in enumerate(counts) for n in range(count)]


class Rounds(Dataset[list[Example]]):
    """Each item is what one source gives to one round, and depends on no other item."""

    def __init__(
        self, recipe: Recipe, corpora: TrainingData, vocabulary: Vocabulary, due: list[Round]
    ) -> None:
        self._recipe, self._corpora, self._vocabulary, self._due = recipe, corpora, vocabulary, due
        self._parts = [(r, n) for r in due for n in range(len(recipe.stages[r.stage].sources))]

    def __len__(self) -> int:
        return len(self._parts)

    def __getitem__(self, index: int) -> list[Example]:
        round, number = self._parts[index]
        stage = self._recipe.stages[round.stage]
        source = stage.sources[number]
        share = source.share / sum(other.share for other in stage.sources)
        tokens = stage.tokens / round.of * share / source.mined
        random = Random(f"{self._recipe.seed} {stage.name} {round.number} {number}")
        return [*self._corpora.examples(source, tokens, self._vocabulary, random)]

    def batches(
        self, model: PolPc, run: Path, workers: int
    ) -> Iterator[tuple[Round, list[list[Example]]]]:
        """So many other processes draw the examples. The `model` mines them as a round starts."""
        ahead = 4 if workers else None
        parts = iter(
            DataLoader(self, None, collate_fn=list, num_workers=workers, prefetch_factor=ahead)
        )
        for round in self._due:
            stage, examples = self._recipe.stages[round.stage], list[Example]()
            for number, (source, drawn) in enumerate(zip(stage.sources, parts, strict=False)):
                record = run / f"mined-{round.stage}-{round.number}-{number}.json"
                examples += hardest(drawn, source.mined, model, record)
            random = Random(f"{self._recipe.seed} {stage.name} {round.number}")
            yield round, batched(examples, stage.batch_tokens or self._recipe.batch_tokens, random)
