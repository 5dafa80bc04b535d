"""Messages and progress, on standard error."""

import sys

from tqdm import tqdm

from virgola.text.characters import printable

_BAR = "{desc} {percentage:3.0f}% |{bar:24}| {elapsed}"


def complain(message: str) -> None:
    tqdm.write(f"virgola: {printable(message)}", file=sys.stderr)


class Progress:
    """A bar on a terminal. Elsewhere, only the steps of a first download are told, once each."""

    def __init__(self) -> None:
        self._bar = tqdm(
            total=1.0, bar_format=_BAR, leave=False, delay=0.5, disable=None, miniters=0
        )
        self._told: set[str] = set()
        self._file = ("", 0, 1)

    def begin(self, name: str, done: int, files: int) -> None:
        """Go on to the next of so many files."""
        self._file = (name, done, files)
        self.advance(0.0)

    def advance(self, share: float) -> None:
        name, done, files = self._file
        self.show(f"Checking {done + 1}/{files} {name[:24]:<24}", (done + share) / files)

    def show(self, message: str, done: float) -> None:
        if not self._bar.disable:
            self._bar.set_description_str(printable(message), refresh=False)
            self._bar.update(min(done, 0.9999) - self._bar.n)

    def report(self, message: str, done: float) -> None:
        if self._bar.disable and message not in self._told:
            self._told.add(message)
            complain(message)
        self.show(message, done)

    def clear(self) -> None:
        """Make room for a question. The bar comes back when the work goes on."""
        self._bar.clear()

    def close(self) -> None:
        self._bar.close()
