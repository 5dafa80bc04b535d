"""Have the models that open documents need brought, each on its own thread, and free the rest."""

import asyncio
import logging
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from lsprotocol import types as lsp

from virgola.engine.models import ModelKey, Models, State
from virgola.errors import ModelError
from virgola.lsp.consent import Consent
from virgola.lsp.notices import Notices

UNLOAD_AFTER_SECONDS = 60.0
RETRY_AFTER_SECONDS = 30.0
_MOST_AT_ONCE = 32

log = logging.getLogger(__name__)


class BeingFetched(ModelError):
    """The model is being downloaded or prepared, which may take minutes."""


class NotAgreed(ModelError):
    """The model needs a download to which the writer has not agreed."""


def _cause(error: BaseException) -> str:
    return str(error) if isinstance(error, ModelError) else f"The model failed to load ({error!r})."


class Supply:
    """`changed` is called when a model that could not be had at once may now be, or has failed."""

    def __init__(self, models: Models, notices: Notices, changed: Callable[[], None]) -> None:
        self._models, self._notices, self._changed = models, notices, changed
        self.consent = Consent(notices, changed)
        self._threads = ThreadPoolExecutor(_MOST_AT_ONCE, "load")
        self._starting: dict[ModelKey, asyncio.Task[None]] = {}
        self._fetching: dict[ModelKey, asyncio.Task[None]] = {}
        self._retry_at: dict[ModelKey, float] = {}
        self._needs: dict[str, set[ModelKey]] = {}
        self._unloading: asyncio.TimerHandle | None = None

    def is_ready(self, key: ModelKey) -> bool:
        return self._models.state(key) is State.READY

    def bring(self, key: ModelKey) -> None:
        """Start a loader, unless the model is ready, is on its way, or has just failed."""
        if time.monotonic() >= self._retry_at.get(key, 0):
            self._models.forget_failure(key)
        is_unsettled = self._models.state(key) in (State.ABSENT, State.FETCHING)
        if is_unsettled and key not in self._starting and key not in self._fetching:
            self._starting[key] = asyncio.create_task(self._start(key))

    async def ready(self, key: ModelKey) -> None:
        """Wait for a model to be loaded, but never for a download. Raises ModelError instead."""
        self.bring(key)
        if starting := self._starting.get(key):
            await asyncio.shield(starting)
        if failure := self._models.failures().get(key):
            raise ModelError(_cause(failure))
        if self.is_ready(key):
            return
        if key in self._fetching:
            raise BeingFetched("Its model is being set up.")
        raise NotAgreed("Its model has not been downloaded.")

    async def fetched(self) -> None:
        """Wait until one of the fetches that are under way has ended."""
        if self._fetching:
            await asyncio.wait(self._fetching.values(), return_when=asyncio.FIRST_COMPLETED)

    async def _start(self, key: ModelKey) -> None:
        def to_download() -> int | None:
            try:
                return None if key.is_prepared() else key.download_size()
            except (ModelError, OSError):
                return None  # Loading fails in the same way, and records why.

        try:
            size = await asyncio.get_running_loop().run_in_executor(self._threads, to_download)
            if size is None:
                await self._load(key)
            elif not size or self.consent.allows(key.language, size):
                self._fetching[key] = asyncio.create_task(self._fetch(key))
        finally:
            del self._starting[key]

    async def _fetch(self, key: ModelKey) -> None:
        await self._load(key)
        del self._fetching[key]
        self._changed()

    async def _load(self, key: ModelKey) -> None:
        self._retry_at[key] = float("inf")
        load = partial(self._models.get, key, partial(self._notices.report, step=key))
        try:
            await asyncio.get_running_loop().run_in_executor(self._threads, load)
        except Exception as error:
            if not isinstance(error, ModelError):
                log.exception("loading %s failed", key.folder)
            self._notices.show_once([_cause(error)], lsp.MessageType.Error)
        self._retry_at[key] = time.monotonic() + RETRY_AFTER_SECONDS
        self._notices.finish_progress(key)
        if key not in self._needed():
            self._unload_later()

    def retry(self) -> None:
        """Let the next check try the failed models again, however lately they failed."""
        for key in self._models.failures():
            self._retry_at.pop(key, None)

    def _needed(self) -> set[ModelKey]:
        return set().union(*self._needs.values())

    @property
    def error(self) -> str | None:
        """Why a model that an open document needs has failed."""
        failures = self._models.failures()
        return next((_cause(failures[key]) for key in failures if key in self._needed()), None)

    def need(self, uri: str, keys: Collection[ModelKey]) -> None:
        """These are all that the document needs now."""
        if self._needs.pop(uri, set()).difference(keys):
            self._unload_later()
        if keys:
            self._needs[uri] = set(keys)

    def _unload_later(self) -> None:
        def unload() -> None:
            self._threads.submit(self._models.unload, self._needed().__contains__)

        if self._unloading:
            self._unloading.cancel()
        self._unloading = asyncio.get_running_loop().call_later(UNLOAD_AFTER_SECONDS, unload)
