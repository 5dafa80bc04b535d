"""Precision, recall and F0.5 of corrections, each of which matches a reference's or does not."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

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

    @property
    def words(self) -> list[str]:
        return [span.of(self.text) for span in self.tokens]


class Match(NamedTuple):
    """A sentence's corrections beside those of one reference."""

    found: set[Correction]
    wanted: set[Correction]

    @property
    def counts(self) -> Counts:
        found, wanted = self
        return Counts(len(found & wanted), len(found - wanted), len(wanted - found))


class Scorer(ABC):
    @abstractmethod
    def read(self, path: Path) -> list[Item]: ...

    @abstractmethod
    def hypothesis(self, item: Item, edits: Sequence[Edit]) -> set[Correction]: ...

    def matches(self, item: Item, edits: Sequence[Edit]) -> list[Match]:
        found = self.hypothesis(item, edits)
        return [Match(found, reference) for reference in item.references]

    def error_type(self, item: Item, correction: Correction) -> str:
        start, end, text = correction
        if sorted(item.words[start:end]) == sorted(text.split()):
            return "order"
        return "missing" if start == end else "replaced" if text else "unnecessary"

    def compare(self, items: Sequence[Item], edits: Sequence[Sequence[Edit]]) -> list[Match]:
        """As in ERRANT and M2, each sentence takes the reference that best suits the total."""
        chosen, so_far = [], Counts()

        def merit(match: Match) -> tuple[float, int, int, int]:
            c = so_far + match.counts
            return round(c.f_half, 4), c.right, -c.wrong, -c.missed

        for item, changes in zip(items, edits, strict=True):
            chosen.append(max(self.matches(item, changes), key=merit))
            so_far += chosen[-1].counts
        return chosen


def total(matches: Iterable[Match]) -> Counts:
    return sum((match.counts for match in matches), Counts())
