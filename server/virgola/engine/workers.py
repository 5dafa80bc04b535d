"""The threads that run the models, and the order in which they take work."""

import itertools
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from queue import PriorityQueue
from typing import Any, TypeVar

from virgola.inference.sessions import Hardware, core_count

T = TypeVar("T")


@dataclass(frozen=True)
class AllCores(Hardware):
    """For when nobody is typing, so that only the end of the work counts: a batch on each core."""

    @property
    def cores(self) -> int:
        return min(self.threads or core_count(), core_count())

    @property
    def workers(self) -> int:
        return super().workers if self.uses_cuda() else self.cores


class Workers:
    """A pool that takes the lowest rank first, and equal ranks in their order of arrival."""

    def __init__(self, count: int) -> None:
        self._pool = ThreadPoolExecutor(count, "inference")
        self._waiting: PriorityQueue[tuple[float, int, Callable[[], Any], Future[Any]]]
        self._waiting, self._arrivals = PriorityQueue(), itertools.count()

    def submit(self, rank: float, work: Callable[[], T]) -> Future[T]:
        """Cancelling the future drops the work, unless it has begun."""
        future = Future[T]()
        self._waiting.put((rank, next(self._arrivals), work, future))
        self._pool.submit(self._run_first)
        return future

    def _run_first(self) -> None:
        *_, work, future = self._waiting.get()
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)
