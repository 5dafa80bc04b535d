"""What the server tells the user besides diagnostics: messages, progress and its status."""

import asyncio
import logging
import uuid
from collections.abc import Hashable, Iterable

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from virgola.lsp.convert import Client
from virgola.text.characters import printable

STATUS = "virgola/status"

_Updates = asyncio.Queue[tuple[str, float] | None]

log = logging.getLogger(__name__)


def _as_text(message: str) -> str:
    """VS Code reads `[text](target)` in a message as a link, which may run a command."""
    return "Virgola: " + printable(message).replace("](", "] (")


class Notices:
    def __init__(self, server: LanguageServer, client: Client) -> None:
        self._server, self._client = server, client
        self._loop = asyncio.get_running_loop()
        self._shown: set[str] = set()
        self._status: dict[str, object] = {}
        self._progress: dict[Hashable, _Updates] = {}
        self._relays: set[asyncio.Task[None]] = set()

    def show(self, message: str, kind: lsp.MessageType = lsp.MessageType.Error) -> None:
        log.info("%s", message)
        self._server.window_show_message(lsp.ShowMessageParams(kind, _as_text(message)))

    @property
    def can_ask(self) -> bool:
        return self._client.confirms_downloads

    async def ask(self, question: str, answers: Iterable[str]) -> str | None:
        """None if the writer dismisses it."""
        items = [lsp.MessageActionItem(answer) for answer in answers]
        asked = lsp.ShowMessageRequestParams(lsp.MessageType.Info, _as_text(question), items)
        try:
            chosen = await self._server.window_show_message_request_async(asked)
        except JsonRpcException:
            return None
        return chosen.title if chosen else None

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

    def report(self, message: str, done: float, step: Hashable = None) -> None:
        """Show a slow step's progress until `finish_progress`. Any thread may call this."""
        self._loop.call_soon_threadsafe(self._report, message, done, step)

    def _report(self, message: str, done: float, step: Hashable) -> None:
        if not self._client.shows_progress:
            self.show_once(["Setting up the model. This happens once."], lsp.MessageType.Info)
            return
        if step not in self._progress:
            self._progress[step] = asyncio.Queue()
            self._relays.add(relay := asyncio.create_task(self._relay(self._progress[step])))
            relay.add_done_callback(self._relays.discard)
        self._progress[step].put_nowait((message, done))

    def finish_progress(self, step: Hashable = None) -> None:
        if updates := self._progress.pop(step, None):
            updates.put_nowait(None)

    async def _relay(self, updates: _Updates) -> None:
        progress, token = self._server.work_done_progress, str(uuid.uuid4())
        await progress.create_async(token)
        progress.begin(token, lsp.WorkDoneProgressBegin("Virgola", percentage=0))
        while update := await updates.get():
            message, done = update
            progress.report(
                token, lsp.WorkDoneProgressReport(message=message, percentage=int(100 * done))
            )
        progress.end(token, lsp.WorkDoneProgressEnd())
