"""Between the protocol's values and ours."""

from collections.abc import Iterable
from dataclasses import dataclass

from lsprotocol import types as lsp

from virgola.lsp.uris import path_of as path_of
from virgola.text.edits import Edit, Span
from virgola.text.findings import RULES, Finding, Severity
from virgola.text.positions import Encoding, LineIndex

SOURCE = "virgola"
NOT_CHECKED = "not-checked"

_SEVERITIES = {
    Severity.WARNING: lsp.DiagnosticSeverity.Warning,
    Severity.HINT: lsp.DiagnosticSeverity.Hint,
}


@dataclass(frozen=True)
class Client:
    """What the client can do, resolved once."""

    encoding: Encoding = "utf-16"
    pulls: bool = False
    refreshes: bool = False
    versioned_edits: bool = False
    shows_progress: bool = False
    has_configuration: bool = False
    watches_files: bool = False
    watches_any_folder: bool = False
    wants_status: bool = False
    confirms_downloads: bool = False
    applies_edits: bool = False

    @staticmethod
    def of(capabilities: lsp.ClientCapabilities, encoding: Encoding) -> "Client":
        def has(path: str) -> bool:
            value: object = capabilities
            for name in path.split("."):
                value = value.get(name) if isinstance(value, dict) else getattr(value, name, None)
            return bool(value)

        return Client(
            encoding,
            pulls=has("text_document.diagnostic"),
            refreshes=has("workspace.diagnostics.refresh_support"),
            versioned_edits=has("workspace.workspace_edit.document_changes"),
            shows_progress=has("window.work_done_progress"),
            has_configuration=has("workspace.configuration"),
            watches_files=has("workspace.did_change_watched_files.dynamic_registration"),
            watches_any_folder=has("workspace.did_change_watched_files.relative_pattern_support"),
            wants_status=has("experimental.virgolaStatus"),
            confirms_downloads=has("experimental.virgolaDownloads"),
            applies_edits=has("workspace.apply_edit"),
        )


def to_span(lines: LineIndex, range: lsp.Range) -> Span:
    return Span(*sorted(lines.offset(p.line, p.character) for p in (range.start, range.end)))


def to_range(lines: LineIndex, span: Span) -> lsp.Range:
    return lsp.Range(*(lsp.Position(*lines.position(offset)) for offset in span))


def to_edit(lines: LineIndex, change: lsp.TextDocumentContentChangeEvent) -> Edit:
    if isinstance(change, lsp.TextDocumentContentChangePartial):
        return Edit(*to_span(lines, change.range), change.text)
    return Edit(0, len(lines.text), change.text).trimmed(lines.text)


def _severity(finding: Finding) -> lsp.DiagnosticSeverity:
    """Doubt lowers a warning, and does not raise a matter of taste."""
    if_sure = finding.level or RULES[finding.rule].severity
    if finding.likely and if_sure is not Severity.HINT:
        return lsp.DiagnosticSeverity.Information
    return _SEVERITIES[if_sure]


def to_diagnostic(lines: LineIndex, finding: Finding) -> lsp.Diagnostic:
    range, severity = to_range(lines, finding.span), _severity(finding)
    return lsp.Diagnostic(range, finding.message, severity, finding.rule, source=SOURCE)


def not_checked(range: lsp.Range, message: str) -> lsp.Diagnostic:
    severity = lsp.DiagnosticSeverity.Information
    return lsp.Diagnostic(range, message, severity, NOT_CHECKED, source=SOURCE)


def refusal_diagnostic(reason: str) -> lsp.Diagnostic:
    start = lsp.Position(0, 0)
    return not_checked(lsp.Range(start, start), f"This file is not checked: {reason}.")


def to_workspace_edit(
    client: Client, uri: str, version: int, lines: LineIndex, edits: Iterable[Edit]
) -> lsp.WorkspaceEdit:
    """With the version where the client takes one, so that it refuses the edit on changed text."""
    text_edits = [lsp.TextEdit(to_range(lines, edit.span), edit.text) for edit in edits]
    if not client.versioned_edits:
        return lsp.WorkspaceEdit(changes={uri: text_edits})
    document = lsp.OptionalVersionedTextDocumentIdentifier(uri=uri, version=version)
    return lsp.WorkspaceEdit(document_changes=[lsp.TextDocumentEdit(document, text_edits)])
