"""The writer's ignore patterns, run against the clock."""

from collections.abc import Iterable

import regex

from virgola.text.edits import Span

_SECONDS = 1.0
_too_slow: set[str] = set()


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
