"""The word that is being typed. A finding on it is held back until the writer is done with it."""

import asyncio
from collections.abc import Callable

import regex

from virgola.text.characters import HAN, KANA
from virgola.text.edits import Edit, Span

HOLD_SECONDS = 3.0

_TYPED = regex.compile(r"[^\r\n]{1,30}")
"""An editor may send a few keys at once. More is pasted."""
_LETTER = rf"[[\pL\pM\pN'’]--[{HAN}{KANA}]]"
_BEFORE = regex.compile(rf"(?rV1)(?:{_LETTER}+|[{HAN}{KANA}])")
_AFTER = regex.compile(rf"(?V1){_LETTER}*")


def unfinished_word(edit: Edit, text: str) -> Span | None:
    """Where the cursor is in a word or at its end, after typing or a backspace has made `text`."""
    removed, cursor = edit.end - edit.start, edit.start + len(edit.text)
    is_typing = _TYPED.fullmatch(edit.text) if not removed else removed + len(edit.text) == 1
    if not (is_typing or len(edit.text) == 1):
        return None
    before, after = _BEFORE.match(text, endpos=cursor), _AFTER.match(text, cursor)
    return Span(before.start(), after.end()) if before and after else None


class Unfinished:
    """The writer is in one place at a time. `done` is told the word that is no longer held."""

    def __init__(self, done: Callable[[str, Span], None]) -> None:
        self._done = done
        self._held: tuple[str, Span, asyncio.TimerHandle] | None = None

    def word_in(self, uri: str) -> Span | None:
        return self._held[1] if self._held and self._held[0] == uri else None

    def edited(self, uri: str, edit: Edit, text: str) -> None:
        """The document is about to be checked again, so its earlier word needs no report."""
        self.release(tell=self.word_in(uri) is None)
        if word := unfinished_word(edit, text):
            timer = asyncio.get_running_loop().call_later(HOLD_SECONDS, self.release)
            self._held = uri, word, timer

    def moved(self, uri: str, cursor: Span) -> None:
        if not (word := self.word_in(uri)) or not word.touches(cursor):
            self.release()

    def release(self, tell: bool = True) -> None:
        if self._held:
            (uri, word, timer), self._held = self._held, None
            timer.cancel()
            if tell:
                self._done(uri, word)
