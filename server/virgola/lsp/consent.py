"""Whether a language's model may be downloaded. The writer is asked once, or else told."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from lsprotocol import types as lsp

from virgola.checks.language import Language
from virgola.files import cache_folder
from virgola.lsp.notices import Notices

_YES, _NO = "Download", "No"


def _refusal(code: str) -> Path:
    """An empty file, by which a no outlasts the server."""
    return cache_folder() / "declined" / code


class Consent:
    def __init__(self, notices: Notices, given: Callable[[], None]) -> None:
        self._notices, self._given = notices, given
        self._agreed: set[str] = set()
        self._questions: dict[str, asyncio.Task[None]] = {}

    def allows(self, language: Language, size: int) -> bool:
        """This does not wait for the writer. `given` is called if they then agree."""
        code, model = language.code, f"the {language.name} model ({size / 1e6:.0f} MB)"
        if not self._notices.can_ask:
            advice = "To download no other language's, set `language` to the one that you write in."
            self._notices.show_once([f"Downloading {model}, once. {advice}"], lsp.MessageType.Info)
            return True
        if code not in {*self._agreed, *self._questions} and not _refusal(code).exists():
            question = f"There is {language.name} text to check. Download {model}, once?"
            self._questions[code] = asyncio.create_task(self._ask(code, question))
        return code in self._agreed

    async def _ask(self, code: str, question: str) -> None:
        answer = await self._notices.ask(question, [_YES, _NO])
        if answer == _YES:
            self.give(code)
        elif answer == _NO:
            with suppress(OSError):
                _refusal(code).parent.mkdir(parents=True, exist_ok=True)
                _refusal(code).touch()

    def give(self, code: str) -> None:
        self._agreed.add(code)
        with suppress(OSError):
            _refusal(code).unlink()
        self._given()
