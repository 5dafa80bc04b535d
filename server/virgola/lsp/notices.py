"""What the server tells the user besides diagnostics: messages, progress and its status."""

import asyncio
import logging
import uuid
from collections.abc import Iterable

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from virgola.lsp.convert import Client
from virgola.text.characters import printable

STATUS = "virgola/status"

log = logging.getLogger(__name__)


class Notices:
    def __init__(self, server: LanguageServer, client: Client) -> None:
        self._server, self._client = server, client
        self._loop = asyncio.get_running_loop()
        self._shown: set[str] = set()
        self._status: dict[str, object] = {}
        self._progress: asyncio.Queue[tuple[str, float] | None] | None = None
        self._progress_task: asyncio.Task[None] | None = None

    def show(self, message: str, kind: lsp.MessageType = lsp.MessageType.Error) -> None:
        log.info("%s", message)
        # VS Code reads `[text](target)` in a message as a link, which may run a command.
        text = printable(message).replace("](", "] (")
        self._server.window_show_message(lsp.ShowMessageParams(kind, f"Virgola: {text}"))

    def show_once(
        self, messages: Iterable[str], kind: lsp.MessageType = lsp.MessageType.Warning
    ) -> None:
        for message in messages:
            if message not in self._shown:
                self._shown.add(message)
                self.show(message, kind)

    def status(self, **status: object) -> None:
        if self._client.wants_status and status != self._status:
            self._status = status
            self._server.protocol.notify(STATUS, status)

    def report(self, message: str, done: float) -> None:
        """Show a slow step's progress until `finish_progress`. Any thread may call this."""
        self._loop.call_soon_threadsafe(self._report, message, done)

    def _report(self, message: str, done: float) -> None:
        if not self._client.shows_progress:
            self.show_once(["Setting up the model. This happens once."], lsp.MessageType.Info)
            return
        if not self._progress:
            self._progress = asyncio.Queue()
            self._progress_task = asyncio.create_task(self._relay(self._progress))
        self._progress.put_nowait((message, done))

    def finish_progress(self) -> None:
        if self._progress:
            self._progress.put_nowait(None)
            self._progress = None

    async def _relay(self, updates: asyncio.Queue[tuple[str, float] | None]) -> None:
        progress, token = self._server.work_done_progress, str(uuid.uuid4())
        await progress.create_async(token)
        progress.begin(token, lsp.WorkDoneProgressBegin("Virgola", percentage=0))
        while update := await updates.get():
            message, done = update
            progress.report(
                token, lsp.WorkDoneProgressReport(message=message, percentage=int(100 * done))
            )
        progress.end(token, lsp.WorkDoneProgressEnd())
