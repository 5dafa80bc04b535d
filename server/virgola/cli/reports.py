"""The formats of `virgola check`. Lines and columns count from 1, columns in code points."""

import json
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from urllib.parse import quote

from virgola import __version__
from virgola.cli.checking import Checked
from virgola.prose.notebook import in_cell
from virgola.text.characters import printable
from virgola.text.edits import Span, apply_edits
from virgola.text.findings import RULES, Finding, Severity
from virgola.text.positions import LineIndex

_MARGIN = 50
"""How much of a long line is shown on each side of a finding."""
_JSON_FORMAT = 1

Failures = Sequence[tuple[str, str]]


def _each(files: Sequence[Checked]) -> Iterator[tuple[Checked, LineIndex, Finding]]:
    for file in files:
        lines = LineIndex(file.text)
        yield from ((file, lines, finding) for finding in file.findings)


def _place(
    lines: LineIndex, span: Span, names: str = "line column end_line end_column"
) -> dict[str, int]:
    numbers = (number + 1 for offset in span for number in lines.position(offset))
    return dict(zip(names.split(), numbers, strict=True))


def _cells(text: str) -> int:
    """The width of the text on a terminal."""
    visible = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in visible)


def _excerpt(lines: LineIndex, finding: Finding) -> Iterator[str]:
    number, span, text = lines.position(finding.span.start)[0], finding.span, lines.text
    line = lines.line(number)
    start, end = max(line.start, span.start - _MARGIN), min(line.end, span.end + _MARGIN)
    lead, trail = "…" * (start > line.start), "…" * (end < line.end)
    before, flagged = (
        printable(lead + text[start : span.start]),
        printable(text[span.start : min(span.end, end)]),
    )
    yield f"{number + 1:>5} | {printable(lead + text[start:end] + trail)}"
    yield f"{'':>5} | {' ' * _cells(before)}{'^' * max(_cells(flagged), 1)}"
    edits = finding.fixes[0].edits if finding.fixes else ()
    edits = tuple(edit for edit in edits if edit.span.touches(Span(start, end)))
    if edits and all(start <= edit.start and edit.end <= end for edit in edits):
        fixed = apply_edits(text[start:end], (edit.shifted(-start) for edit in edits))
        yield f"{'fix':>5} | {printable(lead + fixed + trail)}"
    if len(finding.fixes) > 1:
        yield f"{'or':>5} | {'; '.join(fix.title for fix in finding.fixes[1:])}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def left_out(files: Sequence[Checked]) -> Iterator[str]:
    """How much text was not checked because of its language, and why."""
    for reason, count in sum((file.left_out for file in files), Counter[str]()).most_common():
        yield f"Not checked: {counted(count, 'sentence')} {reason}."


def _cell(file: Checked, finding: Finding) -> dict[str, int]:
    """In a notebook, a finding's place in its cell, beside that in the file."""
    if not (cell := in_cell(file.text, file.format, finding)):
        return {}
    line, column = cell.lines.position(cell.finding.span.start)
    return {"cell": cell.number, "cell_line": line + 1, "cell_column": column + 1}


def _message(file: Checked, finding: Finding) -> str:
    cell = _cell(file, finding)
    return ("Cell {cell}, line {cell_line}: ".format_map(cell) if cell else "") + finding.message


def text_report(files: Sequence[Checked], failures: Failures) -> Iterator[str]:
    severities = []
    for file, lines, finding in _each(files):
        line, column, *_ = _place(lines, finding.span).values()
        place = f"{printable(file.name)}:{line}:{column}"
        yield f"{place}: {finding.severity} [{finding.rule}] {_message(file, finding)}"
        if cell := in_cell(file.text, file.format, finding):
            _, lines, finding = cell
        yield from (*_excerpt(lines, finding), "")
        severities.append(finding.severity)
    found = [
        counted(severities.count(severity), severity)
        for severity in Severity
        if severity in severities
    ]
    if files or not failures:
        yield f"{' and '.join(found) or 'No findings'} in {counted(len(files), 'file')}."
    yield from left_out(files)


def json_report(files: Sequence[Checked], failures: Failures) -> Iterator[str]:
    findings = [
        {
            "path": file.name,
            **_place(lines, finding.span),
            **_cell(file, finding),
            "text": finding.span.of(file.text),
            "rule": finding.rule,
            "severity": finding.severity,
            "message": finding.message,
            "confidence": round(finding.confidence, 3),
            "fixes": [
                {
                    "title": fix.title,
                    "edits": [{**_place(lines, e.span), "text": e.text} for e in fix.edits],
                }
                for fix in finding.fixes
            ],
        }
        for file, lines, finding in _each(files)
    ]
    errors = [{"path": name, "message": reason} for name, reason in failures]
    yield json.dumps({"format": _JSON_FORMAT, "findings": findings, "errors": errors}, indent=2)


def _sarif_result(file: Checked, lines: LineIndex, finding: Finding) -> dict[str, Any]:
    def region(span: Span) -> dict[str, int]:
        return _place(lines, span, "startLine startColumn endLine endColumn")

    uri = file.path.as_uri() if file.path.is_absolute() else quote(file.name, errors="replace")
    artifact = {"artifactLocation": {"uri": uri}}
    fixes = [
        {
            "description": {"text": fix.title},
            "artifactChanges": [
                {
                    **artifact,
                    "replacements": [
                        {"deletedRegion": region(e.span), "insertedContent": {"text": e.text}}
                        for e in fix.edits
                    ],
                }
            ],
        }
        for fix in finding.fixes
    ]
    return {
        "ruleId": finding.rule,
        "level": "note" if finding.severity is Severity.HINT else "warning",
        "message": {"text": _message(file, finding)},
        "locations": [{"physicalLocation": {**artifact, "region": region(finding.span)}}],
        "fixes": fixes,
    }


def sarif_report(files: Sequence[Checked], failures: Failures) -> Iterator[str]:
    rules = [
        {"id": name, "shortDescription": {"text": f"{rule.summary}."}}
        for name, rule in RULES.items()
    ]
    notes = [
        {"level": "error", "message": {"text": f"{name}: {reason}"}} for name, reason in failures
    ]
    run = {
        "tool": {"driver": {"name": "Virgola", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": not failures, "toolExecutionNotifications": notes}],
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(*found) for found in _each(files)],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    yield json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _annotation(level: str, message: str, **properties: object) -> str:
    def escaped(text: object, special: str) -> str:
        return printable("".join(f"%{ord(c):02X}" if c in special else c for c in str(text)))

    listed = ",".join(key + "=" + escaped(value, "%\r\n:,") for key, value in properties.items())
    return f"::{level} {listed}::" + escaped(message, "%\r\n")


def github_report(files: Sequence[Checked], failures: Failures) -> Iterator[str]:
    for file, lines, finding in _each(files):
        place = _place(lines, finding.span, "line col endLine endColumn")
        level = "notice" if finding.severity is Severity.HINT else "warning"
        yield _annotation(
            level,
            _message(file, finding),
            file=file.name,
            **place,
            title=f"Virgola ({finding.rule})",
        )
    for name, reason in failures:
        yield _annotation("error", f"Not checked: {reason}", file=name)


REPORTS: dict[str, Callable[[Sequence[Checked], Failures], Iterator[str]]] = {
    "text": text_report,
    "json": json_report,
    "sarif": sarif_report,
    "github": github_report,
}
