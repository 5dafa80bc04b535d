"""What a check proposes for one sentence, and its evidence. The judge decides what is shown."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from virgola.text.edits import Edit, Span
from virgola.text.mapped import Mapped


class Proposer(StrEnum):
    MODEL = "model"
    SPELLING = "spelling"
    SPLICE = "splice"
    SOUND = "sound"
    DOUBLE = "double"
    FORM = "form"
    """The table of forms that are wrong in any context, or the dialect's word list."""


@dataclass(frozen=True)
class Suggestion:
    rule: str
    span: Span
    confidence: float
    """The proposer's own. It is one piece of evidence."""
    edits: tuple[Edit, ...]
    """Alternatives, best first."""
    doubt: float = 0.0
    """The proposer's chance that something is wrong here, whichever edit mends it."""
    proposer: Proposer = Proposer.MODEL
    null: float = 0.0
    """The offset head's highest chance that a token of the edit has to go."""
    fits: tuple[float, float] | None = None
    """The masked model's log-probability of the text as it is, and as fixed, if it was asked."""
    form: int | None = None
    """Which of the language's fixed forms this is."""

    def in_source(self, mapped: Mapped) -> "Suggestion":
        """Moved from an edited sentence to the one that it was made from."""
        back = mapped.source_span
        edits = tuple(Edit(*back(*edit.span), edit.text) for edit in self.edits)
        return replace(self, span=back(*self.span), edits=edits)

    def collides(self, other: "Suggestion") -> bool:
        """Whether their best edits change the same text, or add at the same place."""
        own, others = self.edits[0].span, other.edits[0].span
        return own == others or own.overlaps(others)


def without_collisions(ranked: Iterable[Suggestion]) -> list[Suggestion]:
    """Of two that collide, the first stays."""
    kept: list[Suggestion] = []
    for rival in ranked:
        if not any(map(rival.collides, kept)):
            kept.append(rival)
    return kept
