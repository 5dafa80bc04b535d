"""Offsets to lines and columns and back. Only LF, CRLF and CR end a line."""

import re
from bisect import bisect_right
from typing import Literal

from virgola.text.edits import Span

Encoding = Literal["utf-8", "utf-16", "utf-32"]

_LINE_END = re.compile(r"\r\n?|\n")
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class LineIndex:
    """Lines and columns count from 0, columns in the code units of `encoding`."""

    def __init__(self, text: str, encoding: Encoding = "utf-32") -> None:
        self.text = text
        self._codec, self._unit = _CODECS[encoding]
        breaks = [match.span() for match in _LINE_END.finditer(text)]
        self._starts = [0, *(end for _, end in breaks)]
        self._ends = [*(start for start, _ in breaks), len(text)]

    def _width(self, start: int, end: int) -> int:
        return len(self.text[start:end].encode(self._codec, "surrogatepass")) // self._unit

    def line(self, number: int) -> Span:
        """The line without its ending."""
        return Span(self._starts[number], self._ends[number])

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset) - 1
        return line, self._width(self._starts[line], offset)

    def offset(self, line: int, column: int) -> int:
        """A position past the end of its line, or of the text, means that end."""
        if line >= len(self._starts):
            return len(self.text)
        start, end = self.line(line)
        offsets = range(start, min(end, start + column) + 1)
        return start + bisect_right(offsets, column, key=lambda at: self._width(start, at)) - 1
