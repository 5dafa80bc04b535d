"""Fit a model's screen: heads that learn, from its lower layers, where the whole model edits."""

import logging
import math
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor

from virgola.errors import InputError
from virgola.inference.manifest import TRAINED
from virgola.inference.model import least_doubt
from virgola.inference.weights import Floats
from virgola_export.data.corpora import Pair
from virgola_export.data.examples import TrainingData, held_out_pairs
from virgola_export.fit.screen_lessons import Lesson, States, read_lessons, save_screen
from virgola_export.model.screen_head import ScreenHead, screen_loss
from virgola_export.recipe import Recipe, Screen

_EPOCHS, _LEAST_STEPS, _WARMUP_STEPS = 4, 200, 50
_BATCH_TOKENS = 1024
_LEARNING_RATE = 2e-3
_MOST_HELD_OUT = 10_000
"""A quarter of the sentences, up to about so many, set the levels and train nothing."""

log = logging.getLogger(__name__)


def _batches(lessons: Sequence[Lesson], random: Random) -> list[list[Lesson]]:
    """Each holds sentences of one length."""
    by_length = defaultdict(list)
    for lesson in random.sample(lessons, len(lessons)):
        by_length[len(lesson.doubts)].append(lesson)
    batches = []
    for length, alike in by_length.items():
        size = max(_BATCH_TOKENS // length, 1)
        batches += [alike[i : i + size] for i in range(0, len(alike), size)]
    return random.sample(batches, len(batches))


def _stacked(states: States, batch: Sequence[Lesson]) -> Tensor:
    return torch.from_numpy(np.stack([states[lesson.tokens] for lesson in batch])).float()


def _fitted_head(states: States, lessons: Sequence[Lesson], seed: int) -> ScreenHead:
    torch.manual_seed(seed)
    random = Random(seed)
    sample = torch.tensor(states[:: math.ceil(len(states) / 50_000)]).float()
    head, mean, spread = ScreenHead(sample.shape[1]), sample.mean(0), sample.std(0) + 1e-3
    epochs = max(_EPOCHS, math.ceil(_LEAST_STEPS / len(_batches(lessons, random))))
    batches = [batch for _ in range(epochs) for batch in _batches(lessons, random)]
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.15, fused=True)
    for step, batch in enumerate(batches):
        pace = min((step + 1) / _WARMUP_STEPS, 1 - step / len(batches))
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * pace
        optimiser.zero_grad()
        scores = head((_stacked(states, batch) - mean) / spread)
        doubts = torch.from_numpy(np.stack([lesson.doubts for lesson in batch]))
        torch.autograd.backward(screen_loss(scores, doubts) / _BATCH_TOKENS)
        optimiser.step()
    head.absorb(mean, spread)
    return head.eval().requires_grad_(False)


def _trained_heads(folder: Path, layers: Sequence[int]) -> dict[int, ScreenHead]:
    """Those that were trained with the model, if there is one for each of the layers."""
    weights, heads = load_file(folder / TRAINED), {}
    for n in layers:
        prefix = f"probes.{n}."
        own = {name.removeprefix(prefix): t for name, t in weights.items() if prefix in name}
        if "hidden.weight" not in own:
            return {}
        heads[n] = ScreenHead(own["hidden.weight"].shape[1]).eval().requires_grad_(False)
        heads[n].load_state_dict(own)
    return heads


def fitted_screen(
    lessons: Sequence[Lesson],
    stages: Sequence[States],
    screen: Screen,
    seed: int,
    heads: Mapping[int, ScreenHead] | None = None,
) -> dict[str, Floats]:
    """Each level is set on sentences with one error, which are the easiest to let through."""
    every = 1 if heads else max(4, len(lessons) // _MOST_HELD_OUT)
    held_out, taught = lessons[::every], [each for i, each in enumerate(lessons) if i % every]
    changes = torch.tensor([lesson.changes for lesson in held_out])
    if not (changes == 1).any():
        raise InputError("no held-out sentence has one error: give the screen more sentences")
    bars = torch.tensor([least_doubt(len(lesson.doubts)) for lesson in held_out])
    goes_on, tensors = torch.ones(len(held_out), dtype=torch.bool), dict[str, Floats]()
    for states, layers in zip(stages, sorted({*screen.layers}), strict=True):
        head = heads[layers] if heads else _fitted_head(states, taught, seed)
        scores = torch.stack([head(_stacked(states, [each])).max() for each in held_out]) - bars
        level = float(scores[changes == 1].quantile(screen.misses))
        tensors |= {f"{layers}.{name}": t for name, t in head.tensors(level).items()}
        goes_on &= scores >= level
        sound, wrong = (100 * goes_on[changes == n].float().mean() for n in (0, 1))
        log.info(
            "after %d layers, %.0f%% of sound sentences go on, and %.1f%% with one error",
            layers,
            sound,
            wrong,
        )
    return tensors


def _drawn(recipe: Recipe, data: Path) -> Iterator[Pair]:
    corpora, sources = TrainingData(recipe, data), recipe.stages[-1].sources
    per_share = recipe.screen.sentences / sum(source.share for source in sources)
    for source in sources:
        yield from islice(corpora.draw(source, Random("screen")), round(source.share * per_share))


def _held_out(recipe: Recipe, data: Path) -> Iterator[Pair]:
    for trial in recipe.judge.trials:
        pairs = held_out_pairs(trial.files, data, recipe.held_out)
        yield from [pair for pair in pairs if pair.source != pair.target][: trial.sentences]
        yield from [pair for pair in pairs if pair.source == pair.target][: trial.sentences // 10]


def fit_screen(recipe: Recipe, data: Path, folder: Path) -> None:
    """Add a screen to a model folder.

    Heads that were trained with the model need only their levels, which the judge's held-out text
    sets. Others first learn from sentences that the recipe's last stage would draw.
    """
    heads = _trained_heads(folder, recipe.screen.layers)
    pairs = _held_out(recipe, data) if heads and recipe.judge.trials else _drawn(recipe, data)
    sentences = [*{pair.source[:400]: None for pair in pairs}]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        lessons, stages = read_lessons(sentences, recipe.screen.layers, folder, Path(scratch))
        save_screen(fitted_screen(lessons, stages, recipe.screen, recipe.seed, heads), folder)
