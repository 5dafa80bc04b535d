"""Reading and inference on their own threads, so that the protocol never waits for them.

Work is handed over a batch at a time. Cancelling the task that awaits it drops the rest, and
documents take turns.
"""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import TypeVar
from weakref import WeakKeyDictionary

from lsprotocol import types as lsp

from virgola.checks.explanation import Explanation
from virgola.engine.checker import Checker, Results
from virgola.engine.document import Document
from virgola.engine.findings import collect
from virgola.errors import ModelError
from virgola.lsp.notices import Notices
from virgola.lsp.snapshot import Snapshot
from virgola.prose.formats import PLAIN
from virgola.prose.sentences import Sentence
from virgola.settings.profile import Profile
from virgola.text.findings import Finding

T = TypeVar("T")


class Analysis:
    def __init__(self, notices: Notices) -> None:
        self._notices = notices
        self._checker = Checker(notices.report)
        self._reading, self._inference = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._documents: WeakKeyDictionary[Snapshot, dict[str, Document]] = WeakKeyDictionary()
        self._failures: dict[str, ModelError] = {}
        self._language_names: list[str] = []
        self._running = 0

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

    async def _with_model(self, language: str, work: Callable[..., T], *arguments: object) -> T:
        loop = asyncio.get_running_loop()

        def run() -> T:
            if failure := self._failures.get(language):
                raise failure.with_traceback(None)
            try:
                return work(*arguments)
            except ModelError as error:
                self._failures[language] = error
                loop.call_soon_threadsafe(
                    self._notices.show_once, [str(error)], lsp.MessageType.Error
                )
                raise
            finally:
                loop.call_soon_threadsafe(self._notices.finish_progress)

        return await loop.run_in_executor(self._inference, run)

    async def document(self, snapshot: Snapshot, language: str) -> Document:
        """Raises InputError for a document that is past a limit."""

        def read() -> Document:
            if language not in (readings := self._documents.setdefault(snapshot, {})):
                text = snapshot.text if snapshot.format else ""
                readings[language] = self._checker.read(text, snapshot.format or PLAIN, language)
            return readings[language]

        return await asyncio.get_running_loop().run_in_executor(self._reading, read)

    async def _infer(self, language: str, texts: Sequence[str]) -> Results:
        """A language whose model cannot be had does not keep the others from being checked."""
        checker, results = self._checker, Results()
        with suppress(ModelError):
            for batch in await self._with_model(language, checker.batches, language, texts):
                results |= await self._with_model(language, checker.infer, language, batch)
        return results

    async def findings(
        self, document: Document, sentences: Sequence[Sentence], profile: Profile, wait: bool = True
    ) -> list[Finding]:
        """The findings in these sentences. Without `wait`, only in those already checked."""
        results, missing = self._checker.recall(sentences)
        self._language_names = [language.name for language in document.used_languages()]
        self.send_status()
        if missing and wait:
            with self._busy():
                for language, texts in missing.items():
                    results |= await self._infer(language, texts)
        loop = asyncio.get_running_loop()
        findings, problems = await loop.run_in_executor(
            self._reading, collect, document, results, profile
        )
        self._notices.show_once(problems)
        return findings

    async def explain(self, sentence: Sentence) -> Explanation:
        return await self._with_model(sentence.language, self._checker.explain, sentence)
