"""Hand sentences to the models a batch at a time, and keep what they answer."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from functools import cache, partial
from typing import TypeVar

from virgola.checks.pipeline import answers
from virgola.engine.batches import batches
from virgola.engine.cache import Answers, Cache
from virgola.engine.models import ModelKey, Models
from virgola.engine.workers import Workers
from virgola.inference.model import Model

T = TypeVar("T")

URGENT = -1
"""The rank of work that the writer is waiting for. Batches rank from 0 up."""


class Scheduler:
    """Any thread may use it. A model that is not ready is loaded by the thread that needs it."""

    def __init__(self, models: Models, results: Cache) -> None:
        self._models, self._cache = models, results
        self._workers = cache(Workers)

    def run(self, key: ModelKey, work: Callable[[Model], T], rank: float = URGENT) -> Future[T]:
        workers = self._workers(key.hardware.workers)
        return workers.submit(rank, partial(self._models.run, key, work))

    def check(
        self, key: ModelKey, texts: Sequence[str], screened: bool, rank: float = URGENT
    ) -> Future[Answers]:
        """One batch. What another has answered by the time that it starts is not run again."""

        def work(model: Model) -> Answers:
            # Without a screen there is one kind of run, which counts as the usual one.
            kind = screened or not model.has_screen
            known = self._cache.in_memory(key, kind, texts)
            new = [text for text in texts if text not in known]
            found = dict(zip(new, answers(model, key.language, new, kind), strict=True))
            self._cache.put(key, kind, found)
            return known | found

        return self.run(key, work, rank)

    def begin(
        self, key: ModelKey, texts: Sequence[str], screened: bool, rank: Callable[[int], float]
    ) -> Iterator[Future[Answers]]:
        """Each step begins a batch, whose `rank` follows from how many came before it."""
        for number, batch in enumerate(batches(self._models.get(key), texts)):
            yield self.check(key, batch, screened, rank(number))
