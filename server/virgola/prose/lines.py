"""What AsciiDoc and Org share: the start of a line gives a block, and paired signs dress words."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

import regex

from virgola.prose.blocks import Anchor, Block, Builder, Kind, Refit, Role, link, maths_stand_in
from virgola.prose.limits import check_nesting
from virgola.prose.quoting import Escapes, label
from virgola.text.mapped import Mapped


class Lines:
    """Gives each line without its ending. A reader may skip ahead while it iterates."""

    def __init__(self, source: Mapped) -> None:
        self._source, self._next = source, 0
        self._numbers = defaultdict[str, list[int]](list)
        self._spans, start = list[tuple[int, int]](), 0
        for number, text in enumerate(source.text.split("\n")):
            self._spans.append((start, start + len(text.rstrip())))
            self._numbers[text.strip().lower()].append(number)
            start += len(text) + 1

    def __iter__(self) -> Iterator[Mapped]:
        while self._next < len(self._spans):
            self._next += 1
            yield self._source[slice(*self._spans[self._next - 1])]

    def _find(self, text: str) -> int | None:
        numbers = self._numbers[text.lower()]
        at = bisect_left(numbers, self._next)
        return numbers[at] if at < len(numbers) else None

    def skip_paragraph(self) -> None:
        self._next = self._find("") or len(self._spans)

    def skip_past(self, closer: str) -> None:
        """A block that is never closed was left half-typed, and ends at its first blank line."""
        if (number := self._find(closer)) is None:
            self.skip_paragraph()
        else:
            self._next = number + 1


class LineBuilder(Builder):
    """Reads inline markup by a pattern. A match stands for one word, unless it has these groups:

    `text` stays in the sentence, `gone` leaves nothing, `note` and `label` are texts of their own,
    and `link` names a heading.
    """

    def __init__(self, source: Mapped, inline: regex.Pattern[str]) -> None:
        super().__init__(source)
        self._inline = inline

    def _undressed(self, text: Mapped, depth: int = 0) -> Mapped:
        check_nesting(depth)
        parts, done = [], 0
        for match in self._inline.finditer(text.text):
            found = {k: text[slice(*match.span(k))] for k, v in match.groupdict().items() if v}
            parts.append(text[done : match.start()])
            done = match.end()
            if "link" in found:
                self.blocks.append(link(found["link"]))
            if "label" in found:
                self.blocks += label(found["label"], Escapes(',="]', None))
            if "note" in found:
                self.blocks.append(Block(self._undressed(found["note"], depth + 1), Kind.FRAGMENT))
            elif "text" in found:
                parts.append(self._undressed(found["text"], depth + 1))
            elif "gone" not in found:
                parts.append(text.read_as(*match.span(), maths_stand_in(match[0])))
        return Mapped.join([*parts, text[done:]])

    @property
    def in_block(self) -> bool:
        return bool(self._parts)

    def line(self, text: Mapped) -> None:
        if text:
            self.add(Mapped.join([text, text.read_as(len(text), len(text), "\n")]))

    def end(
        self, kind: Kind = Kind.PARAGRAPH, refit: Refit | None = None, anchor: Anchor | None = None
    ) -> None:
        if self._parts:
            self._parts = [self._undressed(Mapped.join(self._parts))]
            super().end(kind, refit, anchor)

    def begin(self, role: Role = Role.TEXT) -> None:
        self.end()
        self.role = role

    def whole(self, text: Mapped, role: Role = Role.TITLE, anchor: Anchor | None = None) -> None:
        """A block of one line."""
        self.begin(role)
        self.add(text)
        self.end(Kind.FRAGMENT, anchor=anchor)
        self.role = Role.TEXT
