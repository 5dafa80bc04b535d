"""The parts of a text where nothing is reported, and the writer's patterns for them."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate

import regex

from virgola.text.edits import Span

_SECONDS = 1.0
_too_slow: set[str] = set()


class Cover:
    def __init__(self, spans: Iterable[Span]) -> None:
        spans = sorted(spans)
        self._starts = [span.start for span in spans]
        self._reach = [0, *accumulate((span.end for span in spans), max)]

    def hides(self, span: Span) -> bool:
        """Whether any of the spans overlaps this one."""
        return self._reach[bisect_left(self._starts, span.end)] > span.start


def ignored_spans(patterns: Iterable[str], source: str) -> tuple[list[Span], list[str]]:
    """Where the patterns match, and a message for each that is too slow to be used."""
    spans, problems = [], []
    for pattern in patterns:
        try:
            if pattern not in _too_slow:
                matches = regex.finditer(
                    pattern, source, regex.M, concurrent=True, timeout=_SECONDS
                )
                spans += [Span(*match.span()) for match in matches if match[0]]
        except (TimeoutError, MemoryError):
            _too_slow.add(pattern)
        if pattern in _too_slow:
            problems.append(
                f"The ignore pattern {pattern!r} took over {_SECONDS:g} s, and is not used."
            )
    return spans, problems
