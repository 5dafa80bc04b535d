"""The open documents and the editor's settings, and the diagnostics that follow from them."""

import asyncio
import logging
from collections.abc import Sequence
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from virgola.checks.explanation import Explanation
from virgola.errors import InputError
from virgola.lsp.analysis import Analysis, SoFar
from virgola.lsp.convert import Client, refusal_diagnostic, to_diagnostic
from virgola.lsp.notices import Notices
from virgola.lsp.snapshot import Snapshot
from virgola.prose.sentences import Sentence
from virgola.settings.profile import Profile, find_project, load_profile
from virgola.text.edits import Span
from virgola.text.findings import Finding

SECTION = "virgola"
_CLIENT_KEYS = {"serverPath", "fixOnSave", "trace"}
"""Settings of the VS Code extension, which share the section."""
_CONFIGURATION_SECONDS = 2

log = logging.getLogger(__name__)


class Session:
    def __init__(
        self, server: LanguageServer, client: Client, workspaces: list[Path], models: Sequence[Path]
    ) -> None:
        self._server, self.client, self.workspaces = server, client, workspaces
        self.notices = Notices(server, client)
        self.analysis = Analysis(self.notices, models)
        self.snapshots: dict[str, Snapshot] = {}
        self._checks: dict[str, asyncio.Task[list[lsp.Diagnostic]]] = {}
        self._editor_settings: object = None
        self._asking: asyncio.Task[None] | None = None

    def put(self, snapshot: Snapshot) -> None:
        """Take a new version of a document, and drop the work on the one before."""
        self.snapshots[snapshot.uri] = snapshot
        if stale := self._checks.get(snapshot.uri):
            stale.cancel()
        self._checks[snapshot.uri] = asyncio.create_task(self._check(snapshot))

    def close(self, uri: str) -> None:
        if self.snapshots.pop(uri, None):
            self._checks.pop(uri).cancel()
            self.analysis.forget(uri)
            if not self.client.pulls:
                self._server.text_document_publish_diagnostics(
                    lsp.PublishDiagnosticsParams(uri, [])
                )

    def refresh(self) -> None:
        """Report every document again, after a change to settings, words or ignores."""
        for snapshot in list(self.snapshots.values()):
            self.put(snapshot)
        if self.client.pulls and self.client.refreshes and self.snapshots:
            self._server.workspace_diagnostic_refresh(None)

    def configure(self, settings: object) -> None:
        """Editors send the section itself, or a table that holds it, or dotted keys."""
        if isinstance(settings, dict):
            settings = settings.get(SECTION, settings)
        if isinstance(settings, dict):
            keys = {str(key).removeprefix(f"{SECTION}."): value for key, value in settings.items()}
            settings = {key: value for key, value in keys.items() if key not in _CLIENT_KEYS}
        if (settings or None) != self._editor_settings:
            self._editor_settings = settings or None
            self.analysis.retry_model()
            self.refresh()

    def ask_for_settings(self) -> None:
        async def ask() -> None:
            items = lsp.ConfigurationParams([lsp.ConfigurationItem(section=SECTION)])
            answer = await self._server.workspace_configuration_async(items)
            if answer and answer[0] is not None:
                self.configure(answer[0])

        if self.client.has_configuration:
            self._asking = asyncio.create_task(ask())

    def profile(self, snapshot: Snapshot) -> Profile:
        folders = [snapshot.path.parent] if snapshot.path else self.workspaces
        project = find_project(folders[0], self.workspaces) if folders else None
        return load_profile(project, self._editor_settings, snapshot.path)

    async def findings(
        self,
        snapshot: Snapshot,
        within: Span | None = None,
        wait: bool = True,
        so_far: SoFar | None = None,
    ) -> list[Finding]:
        """Raises InputError for a document that is past a limit."""
        if self._asking:
            await asyncio.wait([self._asking], timeout=_CONFIGURATION_SECONDS)
            self._asking = None
        profile = self.profile(snapshot)
        if snapshot.path and profile.excludes(snapshot.path):
            return []
        document = await self.analysis.document(
            snapshot, profile.settings.language, profile.settings.latex
        )
        sentences = document.sentences_at(within) if within else document.sentences
        findings = await self.analysis.findings(
            snapshot, document, sentences, profile, wait, so_far
        )
        return [finding for finding in findings if not within or finding.span.touches(within)]

    async def sentence_at(self, snapshot: Snapshot, at: Span) -> Sentence | None:
        """The innermost, where a footnote stands inside another sentence."""
        settings = self.profile(snapshot).settings
        document = await self.analysis.document(snapshot, settings.language, settings.latex)
        return min(document.sentences_at(at), key=lambda s: s.span.end - s.span.start, default=None)

    async def explain(self, snapshot: Snapshot, sentence: Sentence) -> Explanation:
        return await self.analysis.explain(sentence, self.profile(snapshot).settings)

    async def _check(self, snapshot: Snapshot) -> list[lsp.Diagnostic]:
        def push_early(findings: list[Finding]) -> None:
            """With no version, which marks the complete result."""
            some = [to_diagnostic(snapshot.lines, finding) for finding in findings]
            published = lsp.PublishDiagnosticsParams(snapshot.uri, some)
            self._server.text_document_publish_diagnostics(published)

        await self.analysis.head_start()
        try:
            found = await self.findings(snapshot, so_far=None if self.client.pulls else push_early)
            diagnostics = [to_diagnostic(snapshot.lines, finding) for finding in found]
        except InputError as error:
            diagnostics = [refusal_diagnostic(str(error))]
        except Exception:
            log.exception("checking %s failed", snapshot.uri)
            diagnostics = [refusal_diagnostic("Virgola failed on it, and its log says where")]
        if not self.client.pulls:
            published = lsp.PublishDiagnosticsParams(snapshot.uri, diagnostics, snapshot.version)
            self._server.text_document_publish_diagnostics(published)
        return diagnostics

    async def diagnostics(self, uri: str) -> list[lsp.Diagnostic]:
        """The complete result for the document's latest version, under today's settings."""
        if (check := self._checks.get(uri)) and check.done():
            self.put(self.snapshots[uri])
        while check := self._checks.get(uri):
            await asyncio.wait([check])
            if self._checks.get(uri) is check:
                return check.result()
        return []
