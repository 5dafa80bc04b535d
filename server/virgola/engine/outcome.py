"""What is reported of a whole document, once its sentences have their findings."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from virgola.engine.document import Document
from virgola.engine.patterns import ignored_spans
from virgola.settings.profile import Profile
from virgola.text.edits import Span
from virgola.text.findings import Finding


class Outcome(NamedTuple):
    findings: list[Finding]
    problems: list[str]
    """Faults in the writer's settings."""


def _outside(findings: Iterable[Finding], spans: list[Span]) -> Iterator[Finding]:
    spans = sorted(spans)
    starts, reach = [s.start for s in spans], [0, *accumulate((s.end for s in spans), max)]
    return (f for f in findings if reach[bisect_left(starts, f.span.end)] <= f.span.start)


def outcome(findings: Iterable[Finding], document: Document, profile: Profile) -> Outcome:
    """The findings in the order of the text, but for those in parts that are not to be checked."""
    ignored, slow = ignored_spans(profile.settings.ignore, document.source)
    shown = sorted(_outside(findings, document.unchecked + ignored), key=lambda f: (f.span, f.rule))
    return Outcome(shown, [*profile.problems, *slow])
