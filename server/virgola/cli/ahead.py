"""Begin on the next files while one is being checked, so that no core waits between files."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from virgola.cli.review import Review
from virgola.cli.sources import STDIN

_MOST_FILES, _MOST_CHARACTERS = 64, 200_000


class Ahead:
    """This only saves time. At its turn a file is read afresh, and its faults are told then."""

    def __init__(self, paths: Sequence[Path], begin: Callable[[Path], Review | None]) -> None:
        self._paths, self._begin = paths, begin
        self._begun: dict[Path, Review] = {}
        self._next = 0

    def begin_after(self, number: int) -> None:
        self._next = max(self._next, number + 1)
        while self._next < min(len(self._paths), number + _MOST_FILES) and self._has_room():
            path, self._next = self._paths[self._next], self._next + 1
            with suppress(Exception):
                # A pipe can be read only once.
                if path != STDIN and path.is_file() and (review := self._begin(path)):
                    self._begun[path] = review

    def _has_room(self) -> bool:
        return sum(len(r.document.source) for r in self._begun.values()) < _MOST_CHARACTERS

    def take(self, path: Path) -> Review | None:
        return self._begun.pop(path, None)

    def close(self) -> None:
        for review in self._begun.values():
            review.close()
