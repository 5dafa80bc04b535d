"""An open document's findings: first from the answers that are known, then as the others come."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Iterator, Sequence
from contextlib import aclosing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from virgola.checks.explanation import Explanation, explain
from virgola.engine.checker import Checker, Results, as_results, by_language
from virgola.engine.document import Document
from virgola.engine.findings import collect, findings_in
from virgola.engine.models import ModelKey
from virgola.engine.outcome import Outcome, outcome
from virgola.errors import ModelError
from virgola.lsp.notices import Notices
from virgola.lsp.reading import Reading
from virgola.lsp.runs import Runs
from virgola.lsp.shares import Share, Unchecked, key_for, results_of, share_out
from virgola.lsp.snapshot import Snapshot
from virgola.lsp.supply import UNLOAD_AFTER_SECONDS, BeingFetched, Supply
from virgola.prose.latex_macros import NO_MACROS, Macros
from virgola.prose.sentences import Sentence
from virgola.settings.profile import Profile
from virgola.settings.schema import Settings
from virgola.text.edits import Edit, Span
from virgola.text.findings import Finding

__all__ = ["UNLOAD_AFTER_SECONDS", "Analysis", "SoFar"]

SoFar = Callable[[list[Finding]], None]

EARLY_EVERY_SECONDS = 0.5
_LATE_EVERY_SECONDS = 2.0


@dataclass
class _Open:
    """What is kept of a document from one version to the next."""

    document: Document | None = None
    shares: list[Share] = field(default_factory=list)
    unchecked: Unchecked = field(default_factory=dict)
    has_news: bool = False
    """Whether the whole model has changed a suggestion since the findings were placed."""


class Analysis:
    """`changed` is called when documents that lacked a model should be checked again."""

    def __init__(
        self,
        notices: Notices,
        models: Sequence[Path] = (),
        cached: bool = False,
        changed: Callable[[], None] = lambda: None,
    ) -> None:
        self._notices = notices
        self.checker = Checker(folders=models, cached=cached)
        self.supply = Supply(self.checker.models, notices, changed)
        self.reading, self._runs = Reading(self.checker), Runs(self.checker.scheduler)
        self._open: dict[str, _Open] = {}
        self._deepening = asyncio.Lock()
        self._language_names: list[str] = []
        self._running = 0

    def retry_model(self) -> None:
        """After a failure, try again when a file is opened or saved, not at each key."""
        self.supply.retry()

    def send_status(self) -> None:
        self._notices.status(
            busy=self._running > 0,
            language=", ".join(self._language_names) or None,
            device=self.checker.device,
            error=self.supply.error,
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
        self.supply.need(uri, ())
        self.send_status()

    def unchecked(self, uri: str) -> Unchecked:
        return self._open.get(uri, _Open()).unchecked

    async def document(
        self, snapshot: Snapshot, language: str, macros: Macros = NO_MACROS
    ) -> Document:
        """Raises InputError for a document that is past a limit."""
        earlier = self._open.get(snapshot.uri, _Open()).document
        return await self.reading.document(snapshot, language, macros, earlier)

    def anticipate(self, before: Snapshot, edit: Edit) -> None:
        """Start on the edited sentence while the document is read again."""
        self._runs.stir()
        for document in self.reading.finished(before):
            passage = document.passage_after(edit)
            for key in (share.key for share in self._open.get(before.uri, _Open()).shares):
                if passage and passage.language == key.language.code and self.supply.is_ready(key):
                    self._runs.anticipate(key, passage.text)

    async def head_start(self) -> None:
        await self._runs.head_start()

    async def _inferred(self, kept: _Open) -> AsyncGenerator[Results, None]:
        """Batch by batch. A model that cannot be had keeps no other from being run."""
        for share in kept.shares:
            if not share.first:
                continue
            try:
                await self.supply.ready(share.key)
                self.send_status()
                async with aclosing(self._runs.check(share)) as batches:
                    async for answers in batches:
                        share.answers |= answers
                        yield as_results(share.key.language.code, answers)
            except ModelError as error:
                kept.unchecked[share.key.language.code] = share.first, error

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

        Before it waits, and then now and again, it tells `so_far` what it has found. It waits for
        a download only if the document has nothing else to check: see `unchecked`.
        """

        def place(results: Results) -> Outcome:
            found.extend(findings_in(sentences, document, results, profile))
            return outcome(found, document, profile)

        async def placed() -> list[Finding]:
            """Take in the results that have come since the last call."""
            findings, problems = await self.reading.run(snapshot, partial(place, new.copy()))
            new.clear()
            self._notices.show_once(problems)
            return findings

        earlier, tell = self._open.get(snapshot.uri, _Open()).shares, so_far or (lambda _: None)
        work = partial(share_out, self.checker, snapshot, document, sentences, profile.settings)
        kept = _Open(document, *await self.reading.run(snapshot, partial(work, earlier)))
        self._open[snapshot.uri] = kept
        self.supply.need(snapshot.uri, [share.key for share in kept.shares])
        self._language_names = [language.name for language in document.used_languages()]
        self.send_status()
        if wait and (wanted := next((share for share in kept.shares if share.first), None)):
            self.supply.bring(wanted.key)
        # The model is meanwhile being loaded, or is at work on the anticipated sentence.
        found, new = list[Finding](), results_of(kept.shares)
        findings = await placed()
        if not (wait and any(share.first for share in kept.shares)):
            return findings
        tell(findings)
        due = time.monotonic() + EARLY_EVERY_SECONDS
        with self._busy():
            async with aclosing(self._inferred(kept)) as batches:
                async for results in batches:
                    new |= results
                    if (began := time.monotonic()) > due:
                        tell(findings := await placed())
                        # Placing is given a tenth of the time at most.
                        due = began + max(EARLY_EVERY_SECONDS, 10 * (time.monotonic() - began))
            fetching = [e for _, e in kept.unchecked.values() if isinstance(e, BeingFetched)]
            if len(fetching) == len(kept.shares):
                tell(findings)
                await self.supply.fetched()
                return await self.findings(snapshot, document, sentences, profile, wait, so_far)
        return await placed()

    async def deepen(self, uri: str) -> bool:
        """While all is idle, give the whole model to the sentences that the screen passed.

        It stops with True when there is something new to report, and is then to be called again.
        """
        kept = self._open.get(uri, _Open())
        for share in kept.shares:
            if not (texts := share.deferred()) or share.key.language.code in kept.unchecked:
                continue
            async with self._deepening, aclosing(self._runs.deferred(share.key, texts)) as batches:
                await self._runs.idle()
                due = time.monotonic() + _LATE_EVERY_SECONDS
                with suppress(ModelError):
                    await self.supply.ready(share.key)
                    async for answers in batches:
                        kept.has_news |= share.take(answers)
                        if kept.has_news and time.monotonic() > due:
                            return True
                        await self._runs.idle()
        return kept.has_news

    async def _whole(self, key: ModelKey, texts: list[str], until: float) -> Results:
        """The whole model's results: those in the cache, a batch, and more `until` that time."""
        cached = await asyncio.to_thread(self.checker.cache.best, key, texts)
        found = {text: answer for text, answer in cached.items() if answer.whole}
        if missing := [text for text in texts if text not in found]:
            await self.supply.ready(key)
            async with aclosing(self._runs.awaited(key, missing)) as batches:
                async for answers in batches:
                    found |= answers
                    if time.monotonic() > until:
                        break
        return as_results(key.language.code, found)

    async def would_find(
        self, changed: Snapshot, profile: Profile, until: float
    ) -> tuple[list[Finding], list[Span]]:
        """The findings if the open document had this text, and the sentences left unchecked."""
        kept, settings = self._open.get(changed.uri, _Open()), profile.settings
        document = await self.document(changed, settings.language, settings.latex)
        results = results_of(kept.shares)
        old = {sentence.passage for sentence in kept.document.sentences} if kept.document else ()
        new = [sentence for sentence in document.sentences if sentence.passage not in old]
        for language, texts in by_language(new).items():
            with suppress(ModelError):
                results |= await self._whole(
                    key_for(self.checker, language, settings), texts, until
                )
        findings, _ = await self.reading.run(changed, partial(collect, document, results, profile))
        return findings, [sentence.span for sentence in new if sentence.passage not in results]

    async def _awaited(self, sentence: Sentence, settings: Settings) -> ModelKey:
        """The writer has asked for this sentence's model, so a download is waited for."""
        key = key_for(self.checker, sentence.language, settings)
        while True:
            with suppress(BeingFetched):
                await self.supply.ready(key)
                return key
            await self.supply.fetched()

    async def explain(self, sentence: Sentence, settings: Settings) -> Explanation:
        key = await self._awaited(sentence, settings)
        work = partial(explain, language=key.language, sentence=sentence.text)
        return await asyncio.wrap_future(self.checker.scheduler.run(key, work))

    async def results_with(self, uri: str, sentence: Sentence, settings: Settings) -> Results:
        """The document's results, with the whole model's for this sentence."""
        answers = await self._runs.whole(await self._awaited(sentence, settings), sentence.text)
        known = results_of(self._open.get(uri, _Open()).shares)
        return known | {sentence.passage: answers[sentence.text].suggestions}
