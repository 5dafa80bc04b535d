"""After a writer has typed in one paragraph, read that paragraph alone."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

import regex

from virgola.prose.blocks import Block, Kind
from virgola.prose.formats import Format, read_blocks
from virgola.prose.latex_definitions import definitions_in
from virgola.prose.limits import check_size
from virgola.text.edits import Edit, Span, apply_edits

_READERS = ("plain", "markdown", "latex", "typst")
"""In these a blank line ends a block, and no block's `refit` holds offsets."""
_TYPED = regex.compile(r"[\pL\d ,.;?'’，。、？]*")
_BLANK_BEFORE = regex.compile(r"(?r)\A|\n[ \t\r]*\n")
_BLANK_AFTER = regex.compile(r"\Z|(?<=\n)[ \t\r]*\n")
_RISKY_BEFORE = regex.compile(r"(?r)(?:(?:\A|\n)\PL*|\[[^\]]*)\Z")
"""A line's indent or marker shapes what follows, and a label may be defined elsewhere."""


def _shifted(blocks: Sequence[Block], by: int) -> list[Block]:
    return [Block(b.prose.shifted(by), b.kind, b.refit, b.role, b.anchor) for b in blocks]


def _markup(blocks: Sequence[Block], text: str) -> tuple[list[Kind], list[str]]:
    """The kinds of the blocks, and all that they do not read as it is written."""
    characters = list(text)
    for prose in (block.prose for block in blocks):
        for character, start, end in zip(prose.text, prose.starts, prose.ends, strict=True):
            if text[start:end] == character:
                characters[start] = " "
    return [block.kind for block in blocks], "".join(characters).split()


def _paragraph(source: str, edit: Edit) -> Span:
    before = _BLANK_BEFORE.search(source, 0, edit.start)
    after = _BLANK_AFTER.search(source, edit.end)
    return Span(before.end() if before else 0, after.start() if after else len(source))


def blocks_after(
    edit: Edit, source: str, blocks: Sequence[Block], format: Format
) -> list[Block] | None:
    """What `read_blocks` would give after the edit, from the `blocks` that it gave before.

    None unless the paragraph reads the same alone as in its place, and only its prose changes.
    """
    check_size(len(source) + (growth := len(edit.text) - (edit.end - edit.start)))
    if format.module not in _READERS or not _TYPED.fullmatch(edit.span.of(source) + edit.text):
        return None
    paragraph = _paragraph(source, edit)
    first, last = (bisect_left(blocks, at, key=lambda b: b.prose.starts[0]) for at in paragraph)
    old, own = paragraph.of(source), edit.shifted(-paragraph.start)
    if 2 * len(old) > len(source) or _RISKY_BEFORE.match(old, 0, own.start):
        return None
    new = apply_edits(old, [own])
    if format.module == "latex":
        format = replace(format, preamble=format.preamble + definitions_in(source))
    before, after = read_blocks(old, format), read_blocks(new, format)
    if (
        not before
        or _shifted(before, paragraph.start) != blocks[first:last]
        or _markup(before, old) != _markup(after, new)
        or any(block.kind is Kind.REMARK and not block.anchor for block in after)
        or any(block.prose.ends[-1] > paragraph.start for block in blocks[:first])
    ):
        return None
    return [*blocks[:first], *_shifted(after, paragraph.start), *_shifted(blocks[last:], growth)]
