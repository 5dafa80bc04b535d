"""Precision, recall and F0.5 of corrections, each of which matches a reference's or does not."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from virgola.text.edits import Edit, Span

Correction = tuple[int, int, str]


@dataclass(frozen=True)
class Counts:
    right: int = 0
    wrong: int = 0
    missed: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.right + other.right, self.wrong + other.wrong, self.missed + other.missed
        )

    @property
    def precision(self) -> float:
        return self.right / (self.right + self.wrong) if self.wrong else 1.0

    @property
    def recall(self) -> float:
        return self.right / (self.right + self.missed) if self.missed else 1.0

    @property
    def f_half(self) -> float:
        p, r = self.precision, self.recall
        return 1.25 * p * r / (0.25 * p + r) if p + r else 0.0

    def __str__(self) -> str:
        counts = f"TP {self.right}  FP {self.wrong}  FN {self.missed}"
        p, r, f = (100 * share for share in (self.precision, self.recall, self.f_half))
        return f"{counts}  P {p:.1f}  R {r:.1f}  F0.5 {f:.1f}"


@dataclass(frozen=True)
class Item:
    text: str
    """The sentence as the checker gets it: not tokenised."""
    tokens: list[Span]
    references: list[set[Correction]]


class Scorer(Protocol):
    def read(self, path: Path) -> list[Item]: ...

    def hypothesis(self, item: Item, edits: Sequence[Edit]) -> set[Correction]: ...


def compare(items: Sequence[Item], hypotheses: Sequence[set[Correction]]) -> Counts:
    """As in `errant_compare`, each sentence takes the reference that best suits the total."""
    total = Counts()
    for item, found in zip(items, hypotheses, strict=True):
        options = [
            total + Counts(len(found & r), len(found - r), len(r - found)) for r in item.references
        ]
        total = max(options, key=lambda c: (round(c.f_half, 4), c.right, -c.wrong, -c.missed))
    return total
