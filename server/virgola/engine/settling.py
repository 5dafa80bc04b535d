"""Choose the fixes that `fix` and fix-all apply: those that a second round would leave alone."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate

import regex

from virgola.engine.patterns import Cover
from virgola.text.characters import CJK
from virgola.text.edits import Edit, Span, apply_edits
from virgola.text.findings import Finding, Severity, first_fixes

_LETTERS = rf"[[\pL\pM'’]--[{CJK}]]"
_REST_OF_WORD = regex.compile(rf"{_LETTERS}*", regex.V1)
_START_OF_WORD = regex.compile(rf"(?r){_LETTERS}*", regex.V1)


class Moves:
    """Where the parts of a text stand once these edits are made."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        edits = sorted(edits)
        self._spans = [edit.span for edit in edits]
        self._growth = [0, *accumulate(len(e.text) - (e.end - e.start) for e in edits)]

    def written(self, edit: Edit) -> Span:
        """The new text of one of the edits."""
        start = edit.start + self._growth[bisect_right(self._spans, edit.span) - 1]
        return Span(start, start + len(edit.text))

    def span(self, span: Span) -> Span:
        """A span whose ends no edit replaces."""
        before = bisect_right(self._spans, span.start, key=lambda edit: edit.end)
        until = max(bisect_right(self._spans, (span.end, -1)), before)
        return Span(span.start + self._growth[before], span.end + self._growth[until])


def _with_its_word(span: Span, text: str, change: str) -> Span:
    """Letters that are added or removed change the word that they touch. A comma does not."""
    left = _START_OF_WORD.match(text, 0, span.start) if change[:1].isalpha() else None
    right = _REST_OF_WORD.match(text, span.end) if change[-1:].isalpha() else None
    return Span(left.start() if left else span.start, right.end() if right else span.end)


def _sure(findings: Iterable[Finding]) -> list[Finding]:
    return [f for f in findings if f.fixes and f.severity is Severity.WARNING]


def _contested(text: str, edits: list[Edit], fixed: str, later: Sequence[Finding]) -> set[Edit]:
    """Those of the edits whose result the `later` findings, in the fixed text, would change."""
    seconds = [edit for finding in _sure(later) for edit in finding.fixes[0].edits]
    changed = Cover(_with_its_word(e.span, fixed, e.text or e.span.of(fixed)) for e in seconds)
    additions = {edit.start for edit in seconds if edit.start == edit.end}
    moves, contested = Moves(edits), set()
    for edit in edits:
        result = _with_its_word(moves.written(edit), fixed, edit.text or edit.span.of(text))
        # A removed word may come back on either side of the space that is left.
        gap = range(result.start - 1, result.start + 2) if not edit.text else ()
        if changed.hides(result) or not additions.isdisjoint(gap):
            contested.add(edit)
    return contested


def _within(spans: Iterable[Span], edits: list[Edit]) -> set[Edit]:
    """Those of the edits whose result touches one of these spans of the fixed text."""
    cover, moves = Cover(Span(start - 1, end + 1) for start, end in spans), Moves(edits)
    return {edit for edit in edits if cover.hides(moves.written(edit))}


class Settling:
    """Check the text `on_trial` and `learn` from its findings, until there is no such text."""

    def __init__(self, text: str, findings: Iterable[Finding]) -> None:
        self._text = text
        self.held: list[Finding] = []
        """The findings whose fix would not last."""
        self._try(_sure(findings))

    def _try(self, sure: list[Finding]) -> None:
        self._sure, self.edits = sure, first_fixes(sure)
        self.on_trial = apply_edits(self._text, self.edits) if self.edits else None

    def learn(self, later: Sequence[Finding], unchecked: Iterable[Span] = ()) -> None:
        """No fix is made in the sentences that are `unchecked`, since it might not last."""
        contested = _contested(self._text, self.edits, self.on_trial or "", later)
        self.held += [f for f in self._sure if not contested.isdisjoint(f.fixes[0].edits)]
        if dropped := contested | _within(unchecked, self.edits):
            self._try([f for f in self._sure if dropped.isdisjoint(f.fixes[0].edits)])
        else:
            self.on_trial = None


def settled(
    text: str, findings: Sequence[Finding], check: Callable[[str], Sequence[Finding]]
) -> tuple[list[Edit], list[Finding]]:
    """The edits to make, and the findings whose fix is held back because it would not last."""
    settling = Settling(text, findings)
    while settling.on_trial is not None:
        settling.learn(check(settling.on_trial))
    return settling.edits, settling.held
