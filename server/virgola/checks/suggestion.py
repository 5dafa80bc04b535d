"""What a check finds in one sentence, before it is placed in a document."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from virgola.text.edits import Edit, Span
from virgola.text.mapped import Mapped


@dataclass(frozen=True)
class Suggestion:
    rule: str
    span: Span
    confidence: float
    edits: tuple[Edit, ...]
    """Alternatives, best first."""
    doubt: float = 0.0
    """The grammar model's chance that something is wrong here, whichever edit mends it."""

    def in_source(self, mapped: Mapped) -> "Suggestion":
        """Moved from an edited sentence to the one that it was made from."""
        back = mapped.source_span
        edits = tuple(Edit(*back(*edit.span), edit.text) for edit in self.edits)
        return replace(self, span=back(*self.span), edits=edits)


def without_collisions(ranked: Iterable[Suggestion]) -> list[Suggestion]:
    """Of two whose best edits change the same text, or add at the same place, the first stays."""
    kept: list[Suggestion] = []
    for rival in ranked:
        span, taken = rival.edits[0].span, (other.edits[0].span for other in kept)
        if not any(span == other or span.overlaps(other) for other in taken):
            kept.append(rival)
    return kept
