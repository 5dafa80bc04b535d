"""Git commit messages: a subject, a body in loose Markdown, trailers, and git's own comments."""

from dataclasses import replace

import regex

from virgola.prose import markdown
from virgola.prose.blocks import Block, Kind, Role, as_fragments
from virgola.text.mapped import Mapped

_SCISSORS = regex.compile(r"(?ms)^(?:# -+ >8 -+$|diff --git ).*")
_COMMENT = regex.compile(r"(?m)^#.*+\n?")
_TRAILER = regex.compile(r"(?mi)^(?:[a-z]++(?:-[a-z]++)++|fixes|closes|refs|cc|link|bug): .*+")
_PREFIX = regex.compile(
    r"\A(?:(?:fixup|squash|amend)! |\[[^\]\n]*+\] |[\w./-]++(?:\([^)\n]*+\))?!?: )*+"
)


def read(source: Mapped) -> list[Block]:
    source = source.sub(_SCISSORS, "")
    remarks = [Block(source[slice(*c.span())], Kind.REMARK) for c in _COMMENT.finditer(source.text)]
    source = source.sub(_COMMENT, "").stripped()
    end = len(source.text.partition("\n")[0])
    subject = source[:end].sub(_PREFIX, "")
    body = source[end:].sub(_TRAILER, "")
    blocks = [*as_fragments(markdown.read_body(subject)), *markdown.read_body(body)]
    return [*remarks, *(replace(block, role=Role.COMMENT) for block in blocks)]
