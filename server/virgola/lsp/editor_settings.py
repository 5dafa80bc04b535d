"""The settings that come from the editor, in whichever shape and message it sends them."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from virgola.settings.schema import Settings

SECTION = "virgola"
_CLIENT_KEYS = {"serverPath", "fixOnSave", "trace"}
"""Settings of the VS Code extension, which share the section."""
_ANSWER_SECONDS = 2


def _table(settings: object) -> object:
    """Editors send the section itself, or a table that holds it, or dotted keys."""
    if isinstance(settings, dict):
        settings = settings.get(SECTION, settings)
    if isinstance(settings, dict):
        keys = {str(key).removeprefix(f"{SECTION}."): value for key, value in settings.items()}
        settings = {key: value for key, value in keys.items() if key not in _CLIENT_KEYS}
    return settings or None


def are_ours(settings: object) -> bool:
    """Some editors tell every server of every tool's settings."""
    names = {SECTION, *(setting.name for setting in fields(Settings))}
    return isinstance(settings, dict) and any(key.partition(".")[0] in names for key in settings)


class EditorSettings:
    def __init__(self, server: LanguageServer, changed: Callable[[], None]) -> None:
        self._server, self._changed = server, changed
        self.table: object = None
        self._configured = False
        self._asking: asyncio.Task[None] | None = None

    def start_with(self, options: object) -> None:
        self.table = _table(options)

    def take(self, settings: object) -> None:
        """Empty ones say that the writer has reset them only if the editor has sent any before.

        Until then it may simply have none, and the `initializationOptions` hold.
        """
        table = _table(settings)
        self._configured |= table is not None
        if self._configured and table != self.table:
            self.table = table
            self._changed()

    def ask(self) -> None:
        async def ask() -> None:
            items = lsp.ConfigurationParams([lsp.ConfigurationItem(section=SECTION)])
            with suppress(JsonRpcException):
                answer = await self._server.workspace_configuration_async(items)
                if answer and answer[0] is not None:
                    self.take(answer[0])

        self._asking = asyncio.create_task(ask())

    async def answered(self) -> None:
        """Wait a little for the answer to `ask`, so that nothing is checked by the wrong ones."""
        if asking := self._asking:
            await asyncio.wait([asking], timeout=_ANSWER_SECONDS)
            if self._asking is asking:
                self._asking = None
