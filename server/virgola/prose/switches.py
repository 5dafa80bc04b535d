"""Comments in a document that turn checking off and on."""

from collections.abc import Iterable, Iterator

import regex

from virgola.prose.blocks import Block, Kind
from virgola.text.edits import Span

_SWITCH = regex.compile(r"[\W_]*+virgola: ?(off|on|ignore-next-line)\b")
_THROUGH_NEXT_LINE = regex.compile(r"[^\r\n]*+\s*+[^\r\n]*+")


def unchecked_spans(blocks: Iterable[Block], source: str) -> Iterator[Span]:
    off = None
    for block in blocks:
        if block.kind is Kind.REMARK and (switch := _SWITCH.match(block.prose.text)):
            at = block.prose.ends[switch.end() - 1]
            if switch[1] == "off":
                off = at if off is None else off
            elif switch[1] == "on" and off is not None:
                yield Span(off, at)
                off = None
            elif switch[1] != "on" and (lines := _THROUGH_NEXT_LINE.match(source, at)):
                yield Span(*lines.span())
    if off is not None:
        yield Span(off, len(source))
