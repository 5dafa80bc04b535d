"""Spans of text, and edits to them. Offsets count code points, and an end is exclusive."""

from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix


class Span(NamedTuple):
    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        """Whether the two share a character, or an empty one lies strictly inside the other."""
        return self.start < other.end and other.start < self.end

    def touches(self, other: "Span") -> bool:
        return self.start <= other.end and other.start <= self.end

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def neighbours(self, text: str, words: int) -> tuple[str, str]:
        """The text just before and just after, up to so many words each."""
        before, after = text[: self.start].split(" "), text[self.end :].split(" ")
        return " ".join(before[-words - 1 :]), " ".join(after[: words + 1])


class Edit(NamedTuple):
    start: int
    end: int
    text: str

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    def shifted(self, by: int) -> "Edit":
        return Edit(self.start + by, self.end + by, self.text)

    def trimmed(self, source: str) -> "Edit":
        """The same change, without the characters that it leaves as they are."""
        old = self.span.of(source)
        head = Prefix.similarity(old, self.text)
        tail = Postfix.similarity(old[head:], self.text[head:])
        return Edit(self.start + head, self.end - tail, self.text[head : len(self.text) - tail])


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits that do not overlap, given in any order."""
    parts, done = [], 0
    for edit in sorted(edits, key=lambda edit: edit.span):
        if edit.start < done:
            raise ValueError(f"{edit} overlaps the edit before it")
        parts += [text[done : edit.start], edit.text]
        done = edit.end
    return "".join([*parts, text[done:]])
