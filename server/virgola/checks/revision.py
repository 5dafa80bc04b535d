"""A second pass: errors that the model sees only once their neighbours are mended."""

from collections.abc import Iterable, Sequence

from virgola.checks.suggestion import Suggestion, without_collisions
from virgola.text.mapped import Mapped

_APPLIED_FROM = 0.6


class Revision:
    """A sentence with the surer suggestions of the first pass applied."""

    def __init__(self, sentence: str, first: Sequence[Suggestion]) -> None:
        self._first = first
        self._sure = without_collisions(s for s in first if s.confidence >= _APPLIED_FROM)
        self._mapped = Mapped.whole(sentence).edited(sorted(s.edits[0] for s in self._sure))
        self.text = self._mapped.text if self._sure else ""
        """Empty if there is nothing new to read."""

    def _moved_back(self, second: Iterable[Suggestion]) -> Iterable[Suggestion]:
        """Those that keep clear of the applied edits, so that either can be taken alone."""
        for suggestion in (s.in_source(self._mapped) for s in second):
            reach = [suggestion.span, *(edit.span for edit in suggestion.edits)]
            if not any(part.touches(s.edits[0].span) for s in self._sure for part in reach):
                yield suggestion

    def merged(self, second: Iterable[Suggestion]) -> list[Suggestion]:
        """The suggestions of both passes. Of two for the same words, the surer one stays."""
        doubtful = (s for s in self._first if s not in self._sure)
        rivals = sorted([*self._moved_back(second), *doubtful], key=lambda s: -s.confidence)
        return without_collisions([*self._sure, *rivals])
