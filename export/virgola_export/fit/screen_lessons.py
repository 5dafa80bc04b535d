"""What a screen learns from: a model's lower states, and where the whole model edits."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from tqdm import tqdm

from virgola.checks.language import load_language
from virgola.inference.decoding import Correction, correct
from virgola.inference.manifest import MANIFEST, SCREEN, TRAINED, Manifest
from virgola.inference.model import Model
from virgola.inference.offsets import NULL
from virgola.inference.weights import Floats

States = NDArray[np.float16]
"""[tokens, width]: every lesson's states after one stage."""

_CHUNK = 256


class Lesson(NamedTuple):
    tokens: slice
    """Its rows of the states."""
    doubts: Floats
    """For each token, the chance that the whole model changes something there."""
    changes: int
    """How many of its changes are sure enough to be shown."""


class _Teacher(Model):
    """Keeps the states that each stage gives."""

    def __init__(self, package: Path) -> None:
        super().__init__(package)
        self.states: dict[tuple[int, ...], dict[str, States]] = {}

    def stage(self, name: str, ids: NDArray[np.int64], earlier: Floats | None) -> list[Floats]:
        states, doubts = super().stage(name, ids, earlier)
        for row, own in zip(ids.tolist(), states.astype(np.float16), strict=True):
            self.states.setdefault(tuple(row), {})[name] = own
        return [states, doubts]

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def _doubts(correction: Correction) -> Floats:
    doubts, cursor = correction.offsets[:, NULL].copy(), 1
    for step in correction.steps:
        doubts[cursor] = max(doubts[cursor], 1 - step.plain)
        cursor = cursor if step.source is None else step.source + 1
    return doubts.clip(0, 1)


def save_screen(screen: Mapping[str, Floats], folder: Path) -> None:
    manifest = Manifest.read(folder)
    save_file(
        {name: np.ascontiguousarray(t, np.float16) for name, t in screen.items()}, folder / SCREEN
    )
    (folder / MANIFEST).write_text(manifest.with_file(folder / SCREEN).to_json())


def read_lessons(
    sentences: Sequence[str], layers: Sequence[int], folder: Path, scratch: Path
) -> tuple[list[Lesson], list[States]]:
    """The states of each stage are mapped from a file in `scratch`, as they take gigabytes."""
    language, width = load_language(folder), load_file(folder / TRAINED)["offsets.weight"].shape[1]
    blank = {"hidden": (width, 1), "hidden_bias": (1,), "output": (1, 1), "output_bias": (1,)}
    copy = shutil.copytree(folder, scratch / "model")
    save_screen({f"{n}.{p}": np.zeros(s, "f") for n in layers for p, s in blank.items()}, copy)
    teacher, ordered = _Teacher(copy), sorted(sentences, key=len)
    lessons, end = [], 0
    for start in tqdm(range(0, len(ordered), _CHUNK), "Reading", disable=None):
        chunk = ordered[start : start + _CHUNK]
        for found in correct(teacher, chunk, language.edit_bias, screened=False):
            rows = slice(end, end := end + len(found.tokens.ids))
            shown = sum(change.confidence >= 0.5 for change in found.changes())
            lessons.append(Lesson(rows, _doubts(found), shown))
            for stage, states in teacher.states[found.tokens.ids].items():
                with (scratch / stage).open("ab") as file:
                    file.write(states.tobytes())
        teacher.states.clear()
    teacher.discard()
    files = sorted(scratch.glob("stage-*"))
    return lessons, [np.memmap(path, np.float16, "r", shape=(end, width)) for path in files]
