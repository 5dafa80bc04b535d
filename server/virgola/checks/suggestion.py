"""What a check finds in one sentence, before it is placed in a document."""

from dataclasses import dataclass

from virgola.text.edits import Edit, Span


@dataclass(frozen=True)
class Suggestion:
    rule: str
    span: Span
    confidence: float
    edits: tuple[Edit, ...]
    """Alternatives, best first."""
    doubt: float = 0.0
    """The grammar model's chance that something is wrong here, whichever edit mends it."""

    def collides(self, other: "Suggestion") -> bool:
        """Whether the best edits of the two change the same text, or add at the same place."""
        own, theirs = self.edits[0].span, other.edits[0].span
        return own == theirs or own.overlaps(theirs)
