"""A block is a paragraph, heading, cell or the like. Every format reads its source into blocks."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache
from typing import TypeVar

import numpy as np
import regex

from virgola.prose.columns import Columns
from virgola.text.characters import STAND_IN
from virgola.text.edits import Edit
from virgola.text.mapped import Mapped

CITATION = "[1]"
"""Reads well both as an aside ("it grows [1].") and as a noun ("as [1] shows")."""

_CLOSING_MARK = regex.compile(
    r"(?r)(?<!\\(?:right|left|[Bb]igg?[lr]?) ?)([.,;])"  # `\right.` is an invisible bracket.
    r"(?:\s|\\[,;!\\]|\\label\{[^{}]*\})*+(?:\$+|\\\]|\\end\{\S+\})\Z"
)
_CAPITAL_NEXT = regex.compile(r"\W{0,40}+\p{Lu}")
_REMEMBERED = 4_000

T = TypeVar("T")
Refit = Callable[[str, Sequence[Edit]], Sequence[Edit] | None]
"""Given the source and a fix, makes it keep a layout or quotes valid. None if it cannot."""


class Kind(Enum):
    PARAGRAPH = auto()
    FRAGMENT = auto()
    """Need not be a sentence: a heading, a cell, a list item, a comment in code."""
    REMARK = auto()
    """A comment in markup, or text that is wrong on purpose. It can turn checking off and on."""


class Role(Enum):
    TEXT = auto()
    TITLE = auto()
    """A heading, a title, a caption or a label."""
    ITEM = auto()
    CELL = auto()
    COMMENT = auto()
    """A comment or a docstring in code, or a commit message."""


class Anchor(Enum):
    HEADING = auto()
    """Links can point at it by its words."""
    LINK = auto()
    """A remark that is the target of such a link."""


@dataclass(frozen=True)
class Block:
    prose: Mapped
    kind: Kind
    refit: Refit | None = None
    role: Role = Role.TEXT
    anchor: Anchor | None = None


Reader = Callable[[Mapped], list[Block]]


def link(target: Mapped) -> Block:
    return Block(target, Kind.REMARK, anchor=Anchor.LINK)


def by_block_text(function: Callable[..., T]) -> Callable[..., T]:
    """Remember results, as an edit leaves most blocks as they were. Huge texts are not kept."""
    remembered = lru_cache(maxsize=4096)(function)
    return lambda text, *rest: (remembered if len(text) <= _REMEMBERED else function)(text, *rest)


def as_fragments(blocks: Iterable[Block], role: Role | None = None) -> list[Block]:
    return [
        b
        if b.kind is Kind.REMARK
        else replace(b, kind=Kind.FRAGMENT, role=role or b.role, anchor=None if role else b.anchor)
        for b in blocks
    ]


def as_cell(blocks: Iterable[Block], columns: Columns) -> list[Block]:
    return [
        b
        if b.kind is Kind.REMARK or columns.is_prose(b.prose.text)
        else Block(b.prose, Kind.REMARK)
        for b in as_fragments(blocks, Role.CELL)
    ]


def maths_stand_in(source: str) -> str:
    """Displayed maths often holds its sentence's comma or full stop."""
    mark = _CLOSING_MARK.match(source)
    return STAND_IN + (mark[1] if mark else "")


def character_offsets(text: str) -> Sequence[int]:
    """For parsers that count in UTF-8: the offset in `text` of each byte, and of the end."""
    if text.isascii():
        return range(len(text) + 1)
    starts_character = np.frombuffer(f"{text} ".encode(), np.uint8) & 0xC0 != 0x80
    return (starts_character.cumsum() - 1).data


def dedented(source: Mapped) -> Mapped:
    """Remove the indentation that all lines share."""
    indents = regex.findall(r"(?m)^[ \t]*+(?=\S)", source.text)
    width = min(map(len, indents), default=0)
    return source.sub(regex.compile(rf"(?m)^[ \t]{{1,{width}}}"), "") if width else source


class Builder:
    """Collects ranges of `source` into blocks. Whatever it is not given is markup."""

    def __init__(self, source: Mapped) -> None:
        self.source = source
        self.blocks: list[Block] = []
        self.role = Role.TEXT
        """That of the block being read."""
        self.columns = Columns()
        self._parts: list[Mapped] = []
        self._suspended: list[tuple[list[Mapped], Role]] = []

    def add(self, part: Mapped) -> None:
        self._parts.append(part)

    def text(self, start: int, end: int) -> None:
        self.add(self.source[start:end])

    def read_as(self, start: int, end: int, text: str = STAND_IN) -> None:
        self.add(self.source.read_as(start, end, text))

    def line_break(self, start: int, end: int) -> None:
        """A forced break before a capital ends a title, or a line of an address or a poem."""
        if _CAPITAL_NEXT.match(self.source.text, end):
            self.end(Kind.FRAGMENT)
        else:
            self.read_as(start, end, " ")

    def remark(self, start: int, end: int) -> None:
        self.blocks.append(Block(self.source[start:end], Kind.REMARK))

    def end(
        self, kind: Kind = Kind.PARAGRAPH, refit: Refit | None = None, anchor: Anchor | None = None
    ) -> None:
        if prose := Mapped.join(self._parts).stripped():
            kind = kind if self.role is Role.TEXT else Kind.FRAGMENT
            block = Block(prose, kind, refit, self.role, anchor)
            self.blocks += as_cell([block], self.columns) if self.role is Role.CELL else [block]
        self._parts = []

    def begin_aside(self, role: Role = Role.TEXT) -> None:
        """Put the current block by, for a footnote or a caption that interrupts it."""
        self._suspended.append((self._parts, self.role))
        self._parts, self.role = [], role

    def end_aside(self) -> None:
        self.end(Kind.FRAGMENT)
        self._parts, self.role = self._suspended.pop()
