"""Text that remembers where in the source each of its characters came from."""

from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import regex

from virgola.text.edits import Edit, Span


@dataclass(frozen=True)
class Mapped:
    """Character i stands for `source[starts[i]:ends[i]]`. What lies between two is markup."""

    text: str
    starts: "array[int]"
    ends: "array[int]"

    @staticmethod
    def whole(source: str) -> "Mapped":
        offsets = array("i", np.arange(len(source) + 1, dtype=np.intc).tobytes())
        return Mapped(source, offsets[:-1], offsets[1:])

    @staticmethod
    def join(parts: Iterable["Mapped"]) -> "Mapped":
        if len(parts := list(parts)) == 1:
            return parts[0]
        texts, starts, ends = [], array("i"), array("i")
        for part in parts:
            texts.append(part.text)
            starts += part.starts
            ends += part.ends
        return Mapped("".join(texts), starts, ends)

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, part: slice) -> "Mapped":
        return Mapped(self.text[part], self.starts[part], self.ends[part])

    def shifted(self, by: int) -> "Mapped":
        """The same text, further on in the source."""
        starts, ends = (np.frombuffer(part, np.intc) + by for part in (self.starts, self.ends))
        return Mapped(self.text, array("i", starts.tobytes()), array("i", ends.tobytes()))

    def source_span(self, start: int, end: int) -> Span:
        if start < end:
            return Span(self.starts[start], self.ends[end - 1])
        point = self.ends[start - 1] if start else next(iter(self.starts), 0)
        return Span(point, point)

    def read_as(self, start: int, end: int, text: str) -> "Mapped":
        """`text` in place of a range. Each of its characters stands for all of that range."""
        first, last = self.source_span(start, end)
        return Mapped(text, array("i", [first]) * len(text), array("i", [last]) * len(text))

    def edited(self, edits: Iterable[Edit]) -> "Mapped":
        """Apply edits that are in order and do not overlap."""
        parts, done = [], 0
        for edit in edits:
            parts += [self[done : edit.start], self.read_as(*edit)]
            done = edit.end
        return Mapped.join([*parts, self[done:]]) if parts else self

    def sub(self, pattern: regex.Pattern[str], new: str | Callable[[str], str]) -> "Mapped":
        return self.edited(
            Edit(*match.span(), new if isinstance(new, str) else new(match[0]))
            for match in pattern.finditer(self.text)
        )

    def stripped(self) -> "Mapped":
        return self[len(self) - len(self.text.lstrip()) : len(self.text.rstrip())]

    def lines(self) -> list["Mapped"]:
        """Each line with its line feed."""
        return [self[slice(*line.span())] for line in regex.finditer(r".*\n|.+", self.text)]
