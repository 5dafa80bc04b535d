"""The sentence of a finding as a person reads it, with the change marked in it."""

import os
import shutil
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace

from virgola.engine.settling import Moves
from virgola.prose.formats import Format
from virgola.prose.notebook import in_cell
from virgola.text.characters import printable
from virgola.text.edits import Span, apply_edits
from virgola.text.findings import Finding
from virgola.text.positions import LineIndex

_MOST_AROUND = 300
"""How much of a very long sentence is shown on each side of a finding."""
_MARGIN = 20
"""So little of a line beyond the sentence, such as a bullet or an indent, is shown too."""
_OLD, _NEW = "\x1b[1;4;31m{}\x1b[0m", "\x1b[1;4;32m{}\x1b[0m"


def _in_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.getenv("TERM") != "dumb"


def _cells(text: str) -> int:
    """The width of the text on a terminal."""
    visible = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in visible)


def _rows(lines: LineIndex, window: Span) -> Iterator[tuple[int, Span]]:
    """Each line that the window covers, and the part of it that is shown."""
    first, last = (lines.position(offset)[0] for offset in window)
    for number in range(first, last + 1):
        line = lines.line(number)
        start = line.start if window.start - line.start <= _MARGIN else window.start
        end = line.end if line.end - window.end <= _MARGIN else window.end
        if lines.text[start:end].strip():
            yield number, Span(start, end)


def _parts(lines: LineIndex, number: int, row: Span, marked: Span) -> tuple[str, str, str]:
    """The row before the marked text, within it and after it."""
    text, line = lines.text, lines.line(number)
    start, end = (min(max(offset, row.start), row.end) for offset in marked)
    lead, trail = "…" * (row.start > line.start), "…" * (row.end < line.end)
    before, after = lead + text[row.start : start], text[end : row.end] + trail
    return printable(before), printable(text[start:end]), printable(after)


def _shown(label: object, parts: Sequence[str], colour: str) -> str:
    before, marked, after = parts
    marked = colour.format(marked) if marked and _in_colour() else marked
    return f"{label:>5} | {before}{marked}{after}"


def _fixed_rows(lines: LineIndex, finding: Finding, window: Span) -> Iterator[str]:
    """A fix may also mend links far away, which are not shown."""
    edits = [e for e in finding.fixes[0].edits if window.start <= e.start and e.end <= window.end]
    if not edits:
        return
    first, last = lines.position(window.start)[0], lines.position(window.end)[0]
    # Enough of the lines is taken to tell whether the rows are cut.
    start = max(lines.line(first).start, window.start - _MARGIN - 1)
    end = min(lines.line(last).end, window.end + _MARGIN + 1)
    edits = sorted(edit.shifted(-start) for edit in edits)
    fixed, moves = LineIndex(apply_edits(lines.text[start:end], edits)), Moves(edits)
    words = moves.span(Span(finding.span.start - start, finding.span.end - start))
    changed = (*moves.written(edits[0]), *moves.written(edits[-1]), *words)
    marked = Span(min(changed), max(changed))
    shown = Span(window.start - start, len(fixed.text) - (end - window.end))
    for number, row in _rows(fixed, shown):
        if row.touches(marked):
            yield _shown("fix", _parts(fixed, number, row, marked), _NEW)


def excerpt(lines: LineIndex, format: Format, finding: Finding, sentence: Span) -> Iterator[str]:
    if cell := in_cell(lines.text, format, finding):
        around = in_cell(lines.text, format, replace(finding, span=sentence)) or cell
        sentence, (_, lines, finding) = around.finding.span, cell
    span = finding.span
    start = max(min(sentence.start, span.start), span.start - _MOST_AROUND)
    window = Span(start, min(max(sentence.end, span.end), span.end + _MOST_AROUND))
    for number, row in _rows(lines, window):
        before, flagged, _ = parts = _parts(lines, number, row, span)
        yield _shown(number + 1, parts, _OLD)
        # Under a row that the terminal wraps, carets would point at the wrong place.
        wraps = _in_colour() and _cells("".join(parts)) + 8 > shutil.get_terminal_size().columns
        if (flagged or row.start <= span.start <= row.end) and not wraps:
            yield f"{'':>5} | {' ' * _cells(before)}{'^' * max(_cells(flagged), 1)}"
    if finding.fixes:
        yield from _fixed_rows(lines, finding, window)
