"""Reading and inference on their own threads, so that the protocol never waits for them.

Work is handed over a batch at a time. Cancelling the task that awaits it drops the rest, and
documents take turns.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar
from weakref import WeakKeyDictionary

from lsprotocol import types as lsp

from virgola.checks.explanation import Explanation
from virgola.engine.checker import Checker, Results
from virgola.engine.document import Document
from virgola.engine.findings import findings_in
from virgola.engine.outcome import Outcome, outcome
from virgola.errors import ModelError
from virgola.lsp.notices import Notices
from virgola.lsp.snapshot import Snapshot
from virgola.prose.formats import PLAIN
from virgola.prose.latex_macros import NO_MACROS, Macros
from virgola.prose.sentences import Sentence
from virgola.settings.profile import Profile
from virgola.settings.schema import Settings
from virgola.text.edits import Edit
from virgola.text.findings import Finding

T = TypeVar("T")
SoFar = Callable[[list[Finding]], None]

UNLOAD_AFTER_SECONDS = 60.0
_EARLY_EVERY_SECONDS = 0.5
_HEAD_START_SECONDS = 0.002
_SPARE_RESULTS = 64


@dataclass
class _Open:
    """What is kept of a document from one version to the next."""

    results: Results = field(default_factory=dict)
    languages: set[str] = field(default_factory=set)
    document: Document | None = None


class Analysis:
    def __init__(self, notices: Notices, models: Sequence[Path] = ()) -> None:
        self._notices = notices
        self._checker = Checker(notices.report, models)
        self._inference = ThreadPoolExecutor(1)
        self._readers = defaultdict[int, ThreadPoolExecutor](lambda: ThreadPoolExecutor(1))
        self._documents: WeakKeyDictionary[Snapshot, dict[tuple[str, Macros], Document]] = (
            WeakKeyDictionary()
        )
        self._open = defaultdict[str, _Open](_Open)
        self._unloading: asyncio.TimerHandle | None = None
        self._failures: dict[tuple[str, str], ModelError] = {}
        """By language and the `device` setting."""
        self._language_names: list[str] = []
        self._running = 0
        self._anticipated: Future[Results] | None = None

    def retry_model(self) -> None:
        """After a failure, try again when a file is opened or saved, not at each key."""
        self._failures = {}

    def send_status(self) -> None:
        self._notices.status(
            busy=self._running > 0,
            language=", ".join(self._language_names) or None,
            device=self._checker.device,
            error=next(map(str, self._failures.copy().values()), None),
        )

    @contextmanager
    def _busy(self) -> Iterator[None]:
        self._running += 1
        self.send_status()
        try:
            yield
        finally:
            self._running -= 1
            self.send_status()

    def forget(self, uri: str) -> None:
        self._open.pop(uri, None)
        self._unload_later()

    def _unload_later(self) -> None:
        def unload() -> None:
            used = {code for document in self._open.values() for code in document.languages}
            self._unloading = None
            self._inference.submit(self._checker.unload, used)

        if self._unloading:
            self._unloading.cancel()
        self._unloading = asyncio.get_running_loop().call_later(UNLOAD_AFTER_SECONDS, unload)

    async def _with_model(self, language: str, settings: Settings, work: Callable[[], T]) -> T:
        loop = asyncio.get_running_loop()

        def run() -> T:
            if failure := self._failures.get((language, settings.device)):
                raise failure.with_traceback(None)
            try:
                self._checker.use(settings)
                return work()
            except ModelError as error:
                self._failures[language, settings.device] = error
                loop.call_soon_threadsafe(
                    self._notices.show_once, [str(error)], lsp.MessageType.Error
                )
                raise
            finally:
                loop.call_soon_threadsafe(self._notices.finish_progress)

        return await loop.run_in_executor(self._inference, run)

    async def _reading(self, snapshot: Snapshot, work: Callable[[], T]) -> T:
        """Each order of size has its own thread, so that no text waits for a much longer one."""
        reader = self._readers[len(str(len(snapshot.text)))]
        return await asyncio.get_running_loop().run_in_executor(reader, work)

    async def document(
        self, snapshot: Snapshot, language: str, macros: Macros = NO_MACROS
    ) -> Document:
        """Raises InputError for a document that is past a limit."""

        def read() -> Document:
            if (language, macros) not in readings:
                text = snapshot.text if snapshot.format else ""
                format = (snapshot.format or PLAIN).using(macros)
                readings[language, macros] = self._checker.read(text, format, language, earlier)
            return readings[language, macros]

        readings = self._documents.setdefault(snapshot, {})
        earlier = self._open.get(snapshot.uri, _Open()).document
        return await self._reading(snapshot, read)

    def anticipate(self, before: Snapshot, edit: Edit) -> None:
        """Start on the edited sentence while the document is read again. Its result is cached."""
        if self._anticipated:
            self._anticipated.cancel()
        for document in self._documents.get(before, {}).copy().values():
            passage = document.passage_after(edit)
            if passage and self._checker.has_loaded(passage.language):
                work = self._checker.stream(passage.language, [passage.text])
                self._anticipated = self._inference.submit(next, work)

    async def head_start(self) -> None:
        """Leave the interpreter to the anticipated sentence until its first graph is running."""
        if self._anticipated and not self._anticipated.done():
            await asyncio.sleep(_HEAD_START_SECONDS)

    async def _inferred(
        self, missing: dict[str, list[str]], settings: Settings
    ) -> AsyncIterator[Results]:
        """A language whose model cannot be had does not keep the others from being checked."""
        for language, texts in missing.items():
            work = self._checker.stream(language, texts)
            with suppress(ModelError):
                while some := await self._with_model(language, settings, partial(next, work, None)):
                    yield some

    def _kept(self, snapshot: Snapshot, document: Document) -> Results:
        """The document's own results, without too many of sentences that it no longer has."""
        kept, used = self._open[snapshot.uri], document.used_languages()
        if kept.languages - (codes := {language.code for language in used}):
            self._unload_later()
        kept.languages, self._language_names = codes, [language.name for language in used]
        kept.document = document
        if len(kept.results) > len(document.sentences) + _SPARE_RESULTS:
            kept.results, _ = self._checker.recall(document.sentences, kept.results)
        return kept.results

    async def findings(
        self,
        snapshot: Snapshot,
        document: Document,
        sentences: Sequence[Sentence],
        profile: Profile,
        wait: bool = True,
        so_far: SoFar | None = None,
    ) -> list[Finding]:
        """The findings in these sentences. Without `wait`, only in those already checked.

        A long check tells `so_far` now and then what it has found, nearest the latest edit first.
        """

        async def collected() -> list[Finding]:
            """Take in the results that have come since the last call."""

            def work(new: Results) -> Outcome:
                found.extend(findings_in(sentences, document, new, profile))
                return outcome(found, document, profile)

            findings, problems = await self._reading(snapshot, partial(work, results.copy()))
            results.clear()
            self._notices.show_once(problems)
            return findings

        own, found = self._kept(snapshot, document), list[Finding]()
        nearest = sorted(sentences, key=lambda s: abs(s.span.start - snapshot.focus))
        results, missing = self._checker.recall(nearest, own)
        own |= results
        self.send_status()
        # After an edit, the model is meanwhile at work on the anticipated sentence.
        findings = await collected()
        if not (missing and wait):
            return findings
        due = time.monotonic() + _EARLY_EVERY_SECONDS
        with self._busy():
            async for some in self._inferred(missing, profile.settings):
                results |= some
                own |= some
                if so_far and any(some.values()) and (began := time.monotonic()) > due:
                    so_far(await collected())
                    # Collecting is given a tenth of the time at most.
                    due = began + max(_EARLY_EVERY_SECONDS, 10 * (time.monotonic() - began))
        return await collected()

    async def explain(self, sentence: Sentence, settings: Settings) -> Explanation:
        work = partial(self._checker.explain, sentence)
        return await self._with_model(sentence.language, settings, work)
