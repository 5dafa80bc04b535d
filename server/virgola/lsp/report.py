"""What is known of one version of a document, and how it reaches the editor."""

import asyncio
from dataclasses import dataclass, field
from typing import NamedTuple

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from virgola.checks.language import Language
from virgola.errors import ModelError
from virgola.lsp.convert import Client, not_checked, refusal_diagnostic, to_diagnostic, to_range
from virgola.lsp.snapshot import Snapshot
from virgola.lsp.supply import NotAgreed
from virgola.text.edits import Span
from virgola.text.findings import Finding
from virgola.text.positions import LineIndex


class Gap(NamedTuple):
    """A language whose model cannot be had, and the first sentence that needs it."""

    language: Language
    span: Span
    cause: ModelError

    @property
    def needs_consent(self) -> bool:
        return isinstance(self.cause, NotAgreed)

    def diagnostic(self, lines: LineIndex) -> lsp.Diagnostic:
        message = f"The {self.language.name} text is not checked. {self.cause}"
        return not_checked(to_range(lines, self.span), message)


@dataclass
class Report:
    """It grows while the check runs."""

    snapshot: Snapshot
    findings: list[Finding] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    refusal: str | None = None
    """Why none of the document is checked."""
    complete: bool = False
    has_begun: asyncio.Event = field(default_factory=asyncio.Event)
    """Set when it holds all that needs no model, or when a newer one has taken its place."""
    has_ended: asyncio.Event = field(default_factory=asyncio.Event)

    def diagnostics(self, shown: list[Finding]) -> list[lsp.Diagnostic]:
        if self.refusal:
            return [refusal_diagnostic(self.refusal)]
        lines = self.snapshot.lines
        return [
            *(to_diagnostic(lines, f) for f in shown),
            *(g.diagnostic(lines) for g in self.gaps),
        ]

    def end(self) -> None:
        self.has_begun.set()
        self.has_ended.set()


class Publisher:
    """Diagnostics are pushed for the documents whose diagnostics the editor does not pull."""

    def __init__(self, server: LanguageServer, client: Client) -> None:
        self._server, self._client = server, client
        self._pulled_cells: set[str] = set()

    def pushes(self, snapshot: Snapshot) -> bool:
        """Many an editor that pulls for files does not for cells."""
        is_unpulled_cell = snapshot.is_cell and snapshot.uri not in self._pulled_cells
        return not self._client.pulls or is_unpulled_cell

    def can_update(self, snapshot: Snapshot) -> bool:
        """Whether the editor can be told of a finding later, without an edit."""
        return self.pushes(snapshot) or self._client.refreshes

    def push(self, uri: str, diagnostics: list[lsp.Diagnostic], version: int | None = None) -> None:
        """The version marks a complete result."""
        published = lsp.PublishDiagnosticsParams(uri, diagnostics, version)
        self._server.text_document_publish_diagnostics(published)

    def pulled(self, snapshot: Snapshot) -> None:
        if self._client.pulls and self.pushes(snapshot):
            self._pulled_cells.add(snapshot.uri)
            self.push(snapshot.uri, [])

    def close(self, snapshot: Snapshot) -> None:
        if self.pushes(snapshot):
            self.push(snapshot.uri, [])
        self._pulled_cells.discard(snapshot.uri)

    def ask_to_pull(self) -> None:
        if self._client.pulls and self._client.refreshes:
            self._server.workspace_diagnostic_refresh(None)
