"""Plain text: paragraphs between blank lines, hard-wrapped or not."""

import regex

from virgola.prose.blocks import Block, Builder, Kind, Role
from virgola.prose.metadata import front_matter
from virgola.text.mapped import Mapped

_PARAGRAPH = regex.compile(r"(?m)(?:^[ \t]*+\S.*+\n?)++")
_LINE = regex.compile(
    r"(?m)^[ \t]*+(?P<quote>(?:> ?)*+)(?P<item>(?:[-*+•]|#++|\d{1,3}[.)]) +)?(?P<text>.*+)\n?"
)
_RULER = regex.compile(r"[-=*_~#\s]*")
_SWITCH = regex.compile(r"[\W_]*virgola: ?[a-z-]+[\W_]*")


def read(source: Mapped) -> list[Block]:
    blocks, source = front_matter(source) if source.text.startswith("---") else ([], source)
    builder = Builder(source)
    for paragraph in _PARAGRAPH.finditer(source.text):
        lines = list(_LINE.finditer(source.text, *paragraph.span()))
        width = max(len(line[0]) for line in lines)
        builder.role, previous = Role.TEXT, ""
        for line in lines:
            text = line["text"].rstrip()
            if switch := _SWITCH.fullmatch(text):
                builder.remark(*line.span())
            if switch or _RULER.fullmatch(text):
                builder.role = Role.TITLE if text and not switch else builder.role
                builder.end()
                builder.role, previous = Role.TEXT, ""
                continue
            # A wrap comes only when the next word does not fit. A title or a greeting stops short.
            stops_short = text[0].isupper() and len(previous) + len(text.split()[0]) < width // 2
            if line["item"] or (previous and stops_short):
                whole = line["item"] or previous[-1] in ".!?"
                builder.end(Kind.PARAGRAPH if whole else Kind.FRAGMENT)
                marked = Role.TITLE if "#" in (line["item"] or "") else Role.ITEM
                builder.role = marked if line["item"] else Role.TEXT
            builder.text(line.start("text"), line.end())
            previous = text
        builder.end()
    return blocks + builder.blocks
