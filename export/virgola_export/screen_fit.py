"""Fit a model's screen: heads that learn, from its lower layers, where the whole model edits."""

import logging
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from torch import Tensor, nn
from tqdm import tqdm

from virgola.checks.language import load_language
from virgola.errors import InputError
from virgola.inference.decoding import Correction, correct
from virgola.inference.manifest import MANIFEST, SCREEN, TRAINED, Manifest
from virgola.inference.model import Model
from virgola.inference.offsets import NULL
from virgola.inference.screen import PARTS
from virgola.inference.weights import Floats
from virgola_export.data.examples import TrainingData
from virgola_export.recipe import Recipe, Screen

_HIDDEN = 128
_EPOCHS = 8
_BATCH = 512
_HELD_OUT = 4
"""Every so-manyth sentence sets the levels, and trains nothing."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Lesson:
    states: list[Tensor]
    """[tokens, width] after each stage."""
    doubts: Tensor
    """For each token, the chance that the whole model changes something there."""
    changes: int
    """How many of its changes are sure enough to be shown."""


class _Teacher(Model):
    """Keeps the states that each stage gives."""

    def __init__(self, package: Path) -> None:
        super().__init__(package)
        self.states: dict[tuple[int, ...], dict[str, Tensor]] = {}

    def stage(self, name: str, ids: NDArray[np.int64], earlier: Floats | None) -> list[Floats]:
        states, doubts = super().stage(name, ids, earlier)
        for row, own in zip(ids.tolist(), torch.from_numpy(states).half(), strict=True):
            self.states.setdefault(tuple(row), {})[name] = own
        return [states, doubts]

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def _doubts(correction: Correction) -> Tensor:
    doubts, cursor = correction.offsets[:, NULL].copy(), 1
    for step in correction.steps:
        doubts[cursor] = max(doubts[cursor], 1 - step.plain)
        cursor = cursor if step.source is None else step.source + 1
    return torch.from_numpy(doubts)


def _save(screen: dict[str, Floats], folder: Path) -> None:
    manifest = Manifest.read(folder)
    save_file(
        {name: np.ascontiguousarray(t, np.float16) for name, t in screen.items()}, folder / SCREEN
    )
    (folder / MANIFEST).write_text(manifest.with_file(folder / SCREEN).to_json())


def _lessons(sentences: Sequence[str], layers: Sequence[int], folder: Path) -> Iterator[Lesson]:
    language, width = load_language(folder), load_file(folder / TRAINED)["offsets.weight"].shape[1]
    blank = dict(zip(PARTS, [(width, 1), (1,), (1, 1), (1,)], strict=True))
    with tempfile.TemporaryDirectory() as temporary:
        copy = shutil.copytree(folder, Path(temporary, folder.name))
        _save(
            {f"{n}.{p}": np.zeros(shape, "f") for n in layers for p, shape in blank.items()}, copy
        )
        teacher = _Teacher(copy)
    ordered = sorted(sentences, key=len)
    for start in tqdm(range(0, len(ordered), 256), "Reading", disable=None):
        for found in correct(
            teacher, ordered[start : start + 256], language.edit_bias, screened=False
        ):
            shown = sum(change.confidence >= 0.5 for change in found.changes())
            yield Lesson([*teacher.states[found.tokens.ids].values()], _doubts(found), shown)
    teacher.discard()


def _fitted_head(states: Tensor, doubts: Tensor) -> nn.Sequential:
    mean, spread = states[::8].float().mean(0), states[::8].float().std(0) + 1e-3
    hidden, output = nn.Linear(states.shape[1], _HIDDEN), nn.Linear(_HIDDEN, 1)
    head = nn.Sequential(hidden, nn.ReLU(), nn.Dropout(0.2), output)
    batches = [b for _ in range(_EPOCHS) for b in torch.randperm(len(states)).split(_BATCH)]
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.3, fused=True)
    for step, batch in enumerate(batches):
        optimiser.param_groups[0]["lr"] = 2e-3 * (1 - step / len(batches))
        optimiser.zero_grad()
        scores = head((states[batch] - mean) / spread)[:, 0]
        nn.functional.binary_cross_entropy_with_logits(scores, doubts[batch]).backward()
        optimiser.step()
    hidden.weight.data /= spread
    hidden.bias.data -= hidden.weight.data @ mean
    return head.eval().requires_grad_(False)


def fitted_screen(lessons: Sequence[Lesson], screen: Screen) -> dict[str, Floats]:
    """Each level is set on sentences with one error, which are the easiest to let through."""
    held_out = lessons[::_HELD_OUT]
    taught = [lesson for i, lesson in enumerate(lessons) if i % _HELD_OUT]
    changes = torch.tensor([lesson.changes for lesson in held_out])
    if not (changes == 1).any():
        raise InputError("no held-out sentence has one error: give the screen more sentences")
    doubts = torch.cat([lesson.doubts for lesson in taught])
    goes_on, tensors = torch.ones(len(held_out), dtype=torch.bool), dict[str, Floats]()
    for stage, layers in enumerate(sorted(screen.layers)):
        head = _fitted_head(torch.cat([lesson.states[stage] for lesson in taught]), doubts)
        scores = torch.stack([head(lesson.states[stage].float()).max() for lesson in held_out])
        level = scores[changes == 1].quantile(screen.misses)
        hidden, hidden_bias, output, output_bias = head.parameters()
        parts = hidden.T, hidden_bias, output.T, output_bias - level
        tensors |= {f"{layers}.{name}": t.numpy() for name, t in zip(PARTS, parts, strict=True)}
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
    torch.manual_seed(recipe.seed)
    corpora, sources = TrainingData(recipe, data), recipe.stages[-1].sources
    per_share = recipe.screen.sentences / sum(source.share for source in sources)
    sentences = {
        pair.source[:400]: None
        for source in sources
        for pair in islice(corpora.draw(source, Random("screen")), round(source.share * per_share))
    }
    lessons = list(_lessons(list(sentences), recipe.screen.layers, folder))
    _save(fitted_screen(lessons, recipe.screen), folder)
