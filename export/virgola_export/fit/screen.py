"""Fit a model's screen: heads that learn, from its lower layers, where the whole model edits."""

import logging
import math
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as surprise

from virgola.errors import InputError
from virgola.inference.model import least_doubt
from virgola.inference.weights import Floats
from virgola_export.data.examples import TrainingData
from virgola_export.fit.screen_lessons import Lesson, States, read_lessons, save_screen
from virgola_export.model.screen_head import ScreenHead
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
    head = ScreenHead(torch.tensor(states[:: math.ceil(len(states) / 50_000)]).float())
    epochs = max(_EPOCHS, math.ceil(_LEAST_STEPS / len(_batches(lessons, random))))
    batches = [batch for _ in range(epochs) for batch in _batches(lessons, random)]
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.15, fused=True)
    for step, batch in enumerate(batches):
        pace = min((step + 1) / _WARMUP_STEPS, 1 - step / len(batches))
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * pace
        optimiser.zero_grad()
        scores = head(_stacked(states, batch))
        doubts = torch.from_numpy(np.stack([lesson.doubts for lesson in batch]))
        # A sentence goes on by its highest score, so that one is taught a second time.
        loss = surprise(scores, doubts, reduction="sum")
        loss += surprise(scores.amax(1), doubts.amax(1), reduction="sum")
        torch.autograd.backward(loss / _BATCH_TOKENS)
        optimiser.step()
    return head.eval().requires_grad_(False)


def fitted_screen(
    lessons: Sequence[Lesson], stages: Sequence[States], screen: Screen, seed: int
) -> dict[str, Floats]:
    """Each level is set on sentences with one error, which are the easiest to let through."""
    every = max(4, len(lessons) // _MOST_HELD_OUT)
    held_out, taught = lessons[::every], [each for i, each in enumerate(lessons) if i % every]
    changes = torch.tensor([lesson.changes for lesson in held_out])
    if not (changes == 1).any():
        raise InputError("no held-out sentence has one error: give the screen more sentences")
    bars = torch.tensor([least_doubt(len(lesson.doubts)) for lesson in held_out])
    goes_on, tensors = torch.ones(len(held_out), dtype=torch.bool), dict[str, Floats]()
    for states, layers in zip(stages, sorted({*screen.layers}), strict=True):
        head = _fitted_head(states, taught, seed)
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


def fit_screen(recipe: Recipe, data: Path, folder: Path) -> None:
    """Add a screen to a model folder, from sentences that the recipe's last stage would draw."""
    corpora, sources = TrainingData(recipe, data), recipe.stages[-1].sources
    per_share = recipe.screen.sentences / sum(source.share for source in sources)
    sentences = {
        pair.source[:400]: None
        for source in sources
        for pair in islice(corpora.draw(source, Random("screen")), round(source.share * per_share))
    }
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        lessons, stages = read_lessons([*sentences], recipe.screen.layers, folder, Path(scratch))
        save_screen(fitted_screen(lessons, stages, recipe.screen, recipe.seed), folder)
