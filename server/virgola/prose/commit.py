"""Git commit messages: a subject, a body in loose Markdown, trailers, and git's own comments."""

from dataclasses import replace

import regex

from virgola.prose import markdown
from virgola.prose.blocks import Block, Kind, Role, as_fragments
from virgola.text.characters import STAND_IN
from virgola.text.mapped import Mapped

_SCISSORS = regex.compile(r"(?ms)^(?:# -+ >8 -+$|diff --git ).*")
_COMMENT = regex.compile(r"(?m)^#.*+\n?")
_TRAILER = regex.compile(r"(?mi)^(?:[a-z]++(?:-[a-z]++)++|fixes|closes|refs|cc|link|bug): .*+")
_BY_GIT = regex.compile(
    r"""(?mx)^(?:fixup|squash|amend)!\ .*+
    | \A(?:\w++!?:\ )?(?:Revert|Reapply):?\ ".*+ | \Arevert:\ .*+
    | \AMerged?\ (?:(?:remote-tracking\ )?(?:branch(?:es)?|tags?|commits?)\ ['"]|pull\ request\ \#
        |PR\ \d|\S++\ into\ \S++$|\S*[:/]|in\ \S++\ \().*+
    | \A(?:Squashed\ (?:commit\ of|')|(?:WIP|index)\ on\ \S++:).*+
    | ^(?:This\ reverts\ commit\ .*+(?:\nchanges\ made\ to\ .*+)?|\(cherry\ picked\ from\ .*+)
    | ^(?:commit\ [\da-f]{7,}+|(?:Author|Date|Merge):\ .*+)$
    | ^(?:Conflicts|\*\ \S++(?:\ of\ \S++)?):(?:\ \(\d++\ commits\))?(?:\n(?:\t|\ \ ).*+)++"""
)
"""A rebase finds a commit by these very words, or they are the words of other commits."""
_CITED = regex.compile(r'\b[\da-f]{7,40}+\s\("[^"]{1,200}+"\)')
_PREFIX = regex.compile(r"\A(?:\[[^\]\n]*+\] |[\w./-]++(?:\([^)\n]*+\))?!?: )*+")


def read(source: Mapped) -> list[Block]:
    source = source.sub(_SCISSORS, "")
    remarks = [Block(source[slice(*c.span())], Kind.REMARK) for c in _COMMENT.finditer(source.text)]
    source = source.sub(_COMMENT, "").stripped().sub(_BY_GIT, "").sub(_CITED, STAND_IN)
    end = len(source.text.partition("\n")[0])
    subject = source[:end].sub(_PREFIX, "")
    body = source[end:].sub(_TRAILER, "")
    blocks = [*as_fragments(markdown.read_body(subject)), *markdown.read_body(body)]
    return [*remarks, *(replace(block, role=Role.COMMENT) for block in blocks)]
