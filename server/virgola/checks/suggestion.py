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
