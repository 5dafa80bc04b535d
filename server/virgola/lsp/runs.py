"""Await the models' answers. Cancelling the task that does so drops the batches not yet begun."""

import asyncio
import math
import time
from collections import deque
from collections.abc import AsyncGenerator, Callable, Sequence
from concurrent.futures import Future
from contextlib import aclosing

from virgola.engine.cache import Answers
from virgola.engine.models import ModelKey
from virgola.engine.scheduler import URGENT, Scheduler
from virgola.lsp.shares import Share

IDLE_AFTER_SECONDS = 1.0
_HEAD_START_SECONDS = 0.002


class Runs:
    """For models that are ready."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._anticipated: tuple[ModelKey, str, Future[Answers]] | None = None
        self._idle_from = 0.0

    def stir(self) -> None:
        """The writer or a model is at work, so idle work has to wait."""
        self._idle_from = time.monotonic() + IDLE_AFTER_SECONDS

    def anticipate(self, key: ModelKey, text: str) -> None:
        """Start on a sentence that `whole` will soon be asked for."""
        if self._anticipated:
            self._anticipated[2].cancel()
        self._anticipated = key, text, self._scheduler.check(key, [text], screened=False)

    async def head_start(self) -> None:
        """Leave the interpreter to the anticipated sentence until its first graph is running."""
        if self._anticipated and not self._anticipated[2].done():
            await asyncio.sleep(_HEAD_START_SECONDS)

    async def whole(self, key: ModelKey, text: str) -> Answers:
        """The whole model's answer for one sentence, before all other work."""
        if self._anticipated and self._anticipated[:2] == (key, text):
            batch, self._anticipated = self._anticipated[2], None
        else:
            batch = self._scheduler.check(key, [text], screened=False)
        return await asyncio.wrap_future(batch)

    async def _batches(
        self,
        key: ModelKey,
        texts: Sequence[str],
        screened: bool,
        rank: Callable[[int], float],
        ahead: int,
    ) -> AsyncGenerator[Answers, None]:
        """So many batches are begun `ahead` of the one that is awaited."""
        batches, begun = self._scheduler.begin(key, texts, screened, rank), deque[Future[Answers]]()
        try:
            while texts and (batch := await asyncio.to_thread(next, batches, None)):
                begun.append(batch)
                if len(begun) > ahead:
                    yield await asyncio.wrap_future(begun.popleft())
            while begun:
                yield await asyncio.wrap_future(begun.popleft())
        finally:
            for batch in begun:
                batch.cancel()

    async def check(self, share: Share) -> AsyncGenerator[Answers, None]:
        """The check that has had the fewest batches goes first, so none waits for a long one."""
        key = share.key
        for text in share.edited:
            yield await self.whole(key, text)
        rest = self._batches(key, share.missing, True, float, ahead=2 * key.hardware.workers)
        async with aclosing(rest):
            async for answers in rest:
                self.stir()
                yield answers

    def awaited(self, key: ModelKey, texts: Sequence[str]) -> AsyncGenerator[Answers, None]:
        """The whole model, before all other work."""
        return self._batches(key, texts, False, lambda _: URGENT, ahead=key.hardware.workers - 1)

    def deferred(self, key: ModelKey, texts: Sequence[str]) -> AsyncGenerator[Answers, None]:
        """The whole model, after all other work. One batch at a time leaves a worker for edits."""
        return self._batches(key, texts, False, lambda _: math.inf, ahead=0)

    async def idle(self) -> None:
        while (wait := self._idle_from - time.monotonic()) > 0:
            await asyncio.sleep(wait)
