"""How often a document's prose has some words. After an edit, only what changed is searched."""

from collections.abc import Callable, Iterable
from functools import cached_property

import regex


class Prose:
    def __init__(self, sentences: Iterable[str]) -> None:
        self._text = "\n".join(sentences)

    @cached_property
    def _lowered(self) -> str:
        return self._text.lower()

    def as_written(self, phrase: str) -> int:
        return self._text.count(phrase)

    def in_lower_case(self, phrase: str) -> int:
        return self._lowered.count(phrase)

    def as_word(self, stem: str) -> int:
        """In lower case, with or without a plural ending."""
        return len(regex.findall(rf"\b{regex.escape(stem)}s?\b", self._lowered))


Search = Callable[[Prose, str], int]


class Tally:
    """A repeated sentence counts once. An `earlier` tally saves time, and changes nothing."""

    def __init__(self, sentences: Iterable[str] = (), earlier: "Tally | None" = None) -> None:
        self._sentences: set[str] = set(sentences)
        self._counts: dict[tuple[Search, str], int] = {}
        self._all = Prose(self._sentences)
        self._before = earlier._counts if earlier else {}
        old = earlier._sentences if earlier else self._sentences
        self._come, self._gone = Prose(self._sentences - old), Prose(old - self._sentences)

    def count(self, search: Search, words: str) -> int:
        if (key := (search, words)) not in self._counts:
            self._counts[key] = (
                self._before[key] + search(self._come, words) - search(self._gone, words)
                if key in self._before
                else search(self._all, words)
            )
        return self._counts[key]
