"""Read documents and place their findings off the protocol's thread."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakKeyDictionary

from virgola.engine.checker import Checker
from virgola.engine.document import Document
from virgola.lsp.snapshot import Snapshot
from virgola.prose.formats import PLAIN
from virgola.prose.latex_macros import Macros

T = TypeVar("T")


class Reading:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._threads = defaultdict[int, ThreadPoolExecutor](lambda: ThreadPoolExecutor(1, "read"))
        self._documents = WeakKeyDictionary[Snapshot, dict[tuple[str, Macros], Document]]()

    async def run(self, snapshot: Snapshot, work: Callable[[], T]) -> T:
        """Each order of size has its own thread, so that no text waits for a much longer one."""
        thread = self._threads[len(str(len(snapshot.text)))]
        return await asyncio.get_running_loop().run_in_executor(thread, work)

    async def document(
        self, snapshot: Snapshot, language: str, macros: Macros, earlier: Document | None
    ) -> Document:
        """Raises InputError for a document that is past a limit."""

        def read() -> Document:
            if (language, macros) not in readings:
                text = snapshot.text if snapshot.format else ""
                format = (snapshot.format or PLAIN).using(macros)
                readings[language, macros] = self._checker.read(text, format, language, earlier)
            return readings[language, macros]

        readings = self._documents.setdefault(snapshot, {})
        return await self.run(snapshot, read)

    def finished(self, snapshot: Snapshot) -> list[Document]:
        """What this version has been read as so far."""
        return list(self._documents.get(snapshot, {}).copy().values())
