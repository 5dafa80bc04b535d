"""The open documents, and the check that runs for each."""

import asyncio
import logging
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from virgola.checks.explanation import Explanation
from virgola.engine.document import Document
from virgola.errors import InputError
from virgola.lsp.analysis import EARLY_EVERY_SECONDS, Analysis, SoFar
from virgola.lsp.convert import Client
from virgola.lsp.editor_settings import SECTION as SECTION
from virgola.lsp.editor_settings import EditorSettings
from virgola.lsp.notices import Notices
from virgola.lsp.report import Gap, Publisher, Report
from virgola.lsp.snapshot import Snapshot
from virgola.lsp.unfinished import Unfinished
from virgola.lsp.uris import same_document
from virgola.lsp.watching import Watching
from virgola.prose.sentences import Sentence
from virgola.settings.profile import Profile, find_project, load_profile
from virgola.settings.store import Store
from virgola.text.edits import Span
from virgola.text.findings import Finding

log = logging.getLogger(__name__)


class Session:
    def __init__(
        self,
        server: LanguageServer,
        client: Client,
        workspaces: list[Path],
        models: Sequence[Path],
        cached: bool = False,
    ) -> None:
        self.client, self.workspaces = client, workspaces
        self.notices, self.publisher = Notices(server, client), Publisher(server, client)
        self.settings = EditorSettings(server, self._reconfigured)
        self.watching, self.unfinished = Watching(server, client), Unfinished(self._finished)
        self.analysis = Analysis(self.notices, models, cached, self.refresh)
        self.snapshots: dict[str, Snapshot] = {}
        self._checks: dict[str, tuple[Report, asyncio.Task[None]]] = {}

    def find(self, uri: str) -> Snapshot | None:
        """The open document, however this message spells its URI."""
        alike = (s for s in self.snapshots.values() if same_document(s.uri, uri))
        return self.snapshots.get(uri) or next(alike, None)

    def _drop(self, uri: str) -> None:
        if uri in self._checks:
            report, task = self._checks.pop(uri)
            task.cancel()
            report.end()

    def put(self, snapshot: Snapshot) -> None:
        """Take a new version of a document, and drop the work on the one before."""
        self._drop(snapshot.uri)
        self.snapshots[snapshot.uri], report = snapshot, Report(snapshot)
        self._checks[snapshot.uri] = report, asyncio.create_task(self._check(report))

    def close(self, uri: str) -> None:
        if snapshot := self.find(uri):
            del self.snapshots[snapshot.uri]
            self._drop(snapshot.uri)
            self.analysis.forget(snapshot.uri)
            self.publisher.close(snapshot)

    def refresh(self, only: Iterable[Snapshot] | None = None) -> None:
        """Report the documents again, as after a change to settings, words or ignores."""
        snapshots = list(self.snapshots.values() if only is None else only)
        for snapshot in snapshots:
            self.put(snapshot)
        if not all(map(self.publisher.pushes, snapshots)):
            self.publisher.ask_to_pull()

    def _reconfigured(self) -> None:
        self.analysis.retry_model()
        self.refresh()

    def _finished(self, uri: str, word: Span) -> None:
        if uri in self._checks:
            report, _ = self._checks[uri]
            if any(finding.span.touches(word) for finding in report.findings):
                self.refresh([report.snapshot])

    def configure(self, settings: object) -> None:
        self.settings.take(settings)

    def ask_for_settings(self) -> None:
        if self.client.has_configuration:
            self.settings.ask()

    def project(self, snapshot: Snapshot) -> Store | None:
        folders = [snapshot.path.parent] if snapshot.path else self.workspaces
        return find_project(folders[0], self.workspaces) if folders else None

    def profile(self, snapshot: Snapshot) -> Profile:
        return load_profile(self.project(snapshot), self.settings.table, snapshot.path)

    async def document(self, snapshot: Snapshot, profile: Profile) -> Document:
        settings = profile.settings
        return await self.analysis.document(snapshot, settings.language, settings.latex)

    async def findings(
        self,
        snapshot: Snapshot,
        within: Span | None = None,
        wait: bool = True,
        so_far: SoFar | None = None,
    ) -> list[Finding]:
        """Raises InputError for a document that is past a limit."""
        await self.settings.answered()
        profile = self.profile(snapshot)
        if snapshot.path and profile.excludes(snapshot.path):
            self.analysis.forget(snapshot.uri)
            return []
        if profile.baseline:
            self.watching.add(profile.baseline)
        document = await self.document(snapshot, profile)
        findings = await self.analysis.findings(
            snapshot, document, document.sentences, profile, wait, so_far
        )
        return [finding for finding in findings if not within or finding.span.touches(within)]

    async def sentence_at(self, snapshot: Snapshot, at: Span) -> Sentence | None:
        """The innermost, where a footnote stands inside another sentence."""
        document = await self.document(snapshot, self.profile(snapshot))
        return min(document.sentences_at(at), key=lambda s: s.span.end - s.span.start, default=None)

    async def explain(self, snapshot: Snapshot, sentence: Sentence) -> Explanation:
        return await self.analysis.explain(sentence, self.profile(snapshot).settings)

    def shown(self, report: Report) -> list[Finding]:
        word = self.unfinished.word_in(report.snapshot.uri)
        return [finding for finding in report.findings if not (word and finding.span.touches(word))]

    async def _check(self, report: Report) -> None:
        snapshot, early_from = report.snapshot, time.monotonic() + EARLY_EVERY_SECONDS
        pushed: list[Finding] = []

        def take(findings: list[Finding]) -> None:
            languages, unchecked = (
                self.analysis.checker.languages,
                self.analysis.unchecked(snapshot.uri),
            )
            report.findings = findings
            report.gaps = [Gap(languages[c], s.span, why) for c, (s, why) in unchecked.items()]
            report.has_begun.set()

        def so_far(findings: list[Finding]) -> None:
            nonlocal pushed
            take(findings)
            is_due = findings != pushed and time.monotonic() > early_from
            if (is_due or report.gaps) and self.publisher.pushes(snapshot):
                pushed = findings
                self.publisher.push(snapshot.uri, report.diagnostics(self.shown(report)))

        await self.analysis.head_start()
        try:
            take(await self.findings(snapshot, so_far=so_far))
        except InputError as error:
            report.refusal = str(error)
        except Exception:
            log.exception("checking %s failed", snapshot.uri)
            report.refusal = "Virgola failed on it, and its log says where"
        if report.refusal:
            report.findings, report.gaps = [], []
            self.analysis.forget(snapshot.uri)
        report.complete = True
        report.end()
        if self.publisher.pushes(snapshot):
            diagnostics = report.diagnostics(self.shown(report))
            self.publisher.push(snapshot.uri, diagnostics, snapshot.version)
        if await self.analysis.deepen(snapshot.uri):
            self.refresh([snapshot])

    async def report(self, uri: str, complete: bool = False) -> Report | None:
        """What is in hand for the document's latest version, which waits for no model.

        A `complete` one is made under today's settings, and does.
        """
        if not (snapshot := self.find(uri)):
            return None
        if complete and self._checks[snapshot.uri][0].complete:
            self.put(snapshot)
        while check := self._checks.get(snapshot.uri):
            report, _ = check
            await (report.has_ended if complete else report.has_begun).wait()
            if self._checks.get(snapshot.uri) is check:
                return report
        return None

    async def diagnostics(self, uri: str) -> list[lsp.Diagnostic]:
        if snapshot := self.find(uri):
            self.publisher.pulled(snapshot)
        report = await self.report(uri, complete=True)
        return report.diagnostics(self.shown(report)) if report else []
