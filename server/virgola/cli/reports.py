"""The formats of `virgola check`. Lines and columns count from 1, columns in code points."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from urllib.parse import quote

from virgola import __version__
from virgola.cli.checking import Checked
from virgola.cli.excerpts import excerpt
from virgola.cli.naming import in_repository
from virgola.prose.notebook import in_cell
from virgola.text.characters import printable
from virgola.text.edits import Span
from virgola.text.findings import RULES, Finding, Severity
from virgola.text.positions import LineIndex

_MOST_WORDS = 20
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


def headline(file: Checked, lines: LineIndex, finding: Finding) -> str:
    line, column, *_ = _place(lines, finding.span).values()
    place = f"{printable(file.name)}:{line}:{column}"
    return f"{place}: {finding.severity} [{finding.rule}] {_message(file, finding)}"


def text_report(files: Sequence[Checked], failures: Failures) -> Iterator[str]:
    for file, lines, finding in _each(files):
        yield headline(file, lines, finding)
        yield from excerpt(lines, file.format, finding, file.sentence_of(finding))
        if len(finding.fixes) > 1:
            yield f"{'or':>5} | {'; '.join(fix.title for fix in finding.fixes[1:])}"
        yield ""
    yield from summary(files, failures)


def statistics(files: Sequence[Checked]) -> Iterator[str]:
    """Counts by rule, and the unknown words that are flagged most often."""
    findings = [finding for file in files for finding in file.findings]
    rules = Counter(f.rule + " (hint)" * (f.severity is Severity.HINT) for f in findings)
    words = Counter(printable(finding.text) for finding in findings if finding.rule == "spelling")
    for title, counts in (
        ("Findings by rule:", rules.most_common()),
        ("The commonest unknown words:", words.most_common(_MOST_WORDS)),
    ):
        if counts:
            yield from (title, *(f"{count:>6}  {name}" for name, count in counts), "")


def summary(files: Sequence[Checked], failures: Failures) -> Iterator[str]:
    severities = [finding.severity for file in files for finding in file.findings]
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
        name, title = in_repository(file.name), f"Virgola ({finding.rule})"
        # The log shows the text alone, without the properties.
        message = f"{name}:{place['line']}:{place['col']}: {_message(file, finding)}"
        yield _annotation(level, message, file=name, **place, title=title)
    for given, reason in failures:
        name = in_repository(given)
        yield _annotation("error", f"Not checked: {name}: {reason}", file=name)


def gitlab_report(files: Sequence[Checked], failures: Failures) -> Iterator[str]:
    """GitLab tells new findings from old by their fingerprints, so these hold no line number."""
    seen = Counter[tuple[str, ...]]()

    def issue(name: str, line: int, severity: str, message: str, *key: str) -> dict[str, object]:
        path = in_repository(name)
        seen[path, *key] += 1
        identity = json.dumps([path, *key, seen[path, *key]])
        return {
            "description": message,
            "check_name": key[0],
            "fingerprint": hashlib.sha256(identity.encode()).hexdigest()[:32],
            "severity": severity,
            "location": {"path": path, "lines": {"begin": line}},
        }

    issues = [
        issue(
            file.name,
            _place(lines, finding.span)["line"],
            "info" if finding.severity is Severity.HINT else "minor",
            _message(file, finding),
            *(finding.rule, finding.text, finding.context),
        )
        for file, lines, finding in _each(files)
    ]
    issues += [issue(n, 1, "major", f"Not checked: {why}", "not-checked") for n, why in failures]
    yield json.dumps(issues, indent=2)


REPORTS: dict[str, Callable[[Sequence[Checked], Failures], Iterator[str]]] = {
    "text": text_report,
    "json": json_report,
    "sarif": sarif_report,
    "github": github_report,
    "gitlab": gitlab_report,
}
