"""The chance that the writer accepts a fix: a logistic regression, fitted to one set of weights."""

import math
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cattrs

from virgola.checks.language import JUDGE
from virgola.errors import ModelError
from virgola.judge.evidence import Evidence


@dataclass(frozen=True)
class Judge:
    sure: float
    """From this score, `fix` applies a finding."""
    likely: float
    """From this score, a finding is shown."""
    weights: dict[str, float]

    def chance(self, evidence: Evidence) -> float:
        total = sum(self.weights.get(name, 0.0) * value for name, value in evidence.items())
        return (1 + math.tanh(total / 2)) / 2


@cache
def load_judge(folder: Path) -> Judge:
    path = folder / JUDGE
    try:
        return cattrs.structure(tomllib.loads(path.read_text(encoding="utf-8-sig")), Judge)
    except (OSError, ValueError, cattrs.BaseValidationError) as error:
        raise ModelError(f"{path} is unusable ({error}). Build the model again.") from error
