"""Markdown, on pulldown-cmark."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import pyromark
import regex
from pyromark import Options

from virgola.prose import html
from virgola.prose import markdown_extensions as extensions
from virgola.prose.blocks import (
    Anchor,
    Block,
    Builder,
    Kind,
    Reader,
    Role,
    as_fragments,
    character_offsets,
    link,
    maths_stand_in,
)
from virgola.prose.columns import Columns
from virgola.prose.limits import check_nesting
from virgola.prose.metadata import front_matter
from virgola.prose.quoting import as_it_stands, is_slug, string_label
from virgola.text.characters import STAND_IN
from virgola.text.edits import Edit
from virgola.text.mapped import Mapped

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
    | Options.ENABLE_DEFINITION_LIST
    | Options.ENABLE_WIKILINKS
)
_INLINE = {"Emphasis", "Strong", "Strikethrough", "Link", "Image"}
_ROLES = {
    "Heading": Role.TITLE,
    "DefinitionListTitle": Role.TITLE,
    "TableCell": Role.CELL,
    "Item": Role.ITEM,
    "DefinitionListDefinition": Role.ITEM,
}
_FENCE_REPAIRS = 8

_FENCE = regex.compile(r"`{3,}+|~{3,}+")
_TAG = regex.compile(r"<(/?)([A-Za-z]*)")
_LINK_END = regex.compile(
    rf"""(?x)\]\(\s*+(?:<\#(?P<link>[^<>]++)>|\#(?P<link>[^\s()]++)|(?:[^\s()]|\([^\s()]*+\))*+)
    (?:\s++{extensions.LINK_TITLE})?\s*+\)\Z | \A\[\[\#(?P<link>[^\]|]++)"""
)


class _Event(NamedTuple):
    kind: str
    tag: str
    detail: Any
    start: int
    end: int


def _named(value: Any) -> tuple[str, Any]:
    return next(iter(value.items())) if isinstance(value, dict) else (value, None)


def _events(text: str) -> list[_Event]:
    offsets, events = character_offsets(text), []
    for event, place in pyromark.events_with_range(text, options=_OPTIONS):
        kind, detail = _named(event)
        tag, detail = _named(detail) if kind in ("Start", "End") else ("", detail)
        events.append(_Event(kind, tag, detail, offsets[place["start"]], offsets[place["end"]]))
    return events


def _half_typed_fence(text: str, events: list[_Event]) -> Edit | None:
    """A fence that is never closed, or only by a later block's, stops at its first blank line."""
    for event in events:
        if event[:2] == ("Start", "CodeBlock") and event.detail != "Indented":
            block = text[event.start : event.end]
            fence = _FENCE.findall(block)[0]
            closed = "\n" in block.rstrip() and block.rstrip().endswith(fence)
            if "\n\n" in block and (not closed or regex.search(rf"\n\n{fence}[\w{{]", block)):
                return Edit(event.start, event.start + block.index("\n\n"), "")
    return None


class _Reader:
    def __init__(self, source: Mapped, in_html: bool, inner: Reader) -> None:
        self._builder, self._in_html, self._inner = Builder(source), in_html, inner
        self.code: list[int] = []
        """The start and the end in the source of each piece of code."""
        self._images: list[int] = []
        self._containers: list[str] = []
        self._skip_to = 0
        self._html: list[Mapped] = []

    @property
    def blocks(self) -> list[Block]:
        return self._builder.blocks

    def read(self, events: list[_Event]) -> "_Reader":
        for event in events:
            if event.kind in ("Start", "End") and event.tag not in _INLINE:
                self._boundary(event)
            elif event.start >= self._skip_to:
                self._inline(event)
        return self

    def _boundary(self, event: _Event) -> None:
        builder = self._builder
        builder.end(
            Kind.FRAGMENT if "FootnoteDefinition" in self._containers else Kind.PARAGRAPH,
            anchor=Anchor.HEADING if event[:2] == ("End", "Heading") else None,
        )
        if event.kind == "Start":
            self._containers.append(event.tag)
            check_nesting(len(self._containers))
            if event.tag == "CodeBlock":
                self._skip_to = event.end
                self.code += builder.source.source_span(event.start, event.end)
                if event.detail != "Indented":
                    fenced = builder.source[event.start : event.end]
                    builder.blocks += extensions.captions(fenced, self._inner)
            elif event.tag == "Table":
                builder.columns = Columns()
            elif event.tag == "TableRow":
                builder.columns.next_row()
        elif self._containers.pop() == "HtmlBlock":
            builder.blocks += _embedded_html(Mapped.join(self._html), self._in_html, self._inner)
            self._html = []
        elif event.tag == "TableCell":
            builder.columns.next_cell()
        builder.role = next((_ROLES[t] for t in self._containers[::-1] if t in _ROLES), Role.TEXT)

    def _inline(self, event: _Event) -> None:
        builder, (kind, tag, detail, start, end) = self._builder, event
        written = builder.source.text[start:end]
        if kind == "Text" and written == detail:
            builder.text(start, end)
        elif kind == "Text":
            builder.read_as(start, end, detail)
        elif kind == "SoftBreak":
            builder.read_as(start, end, "\n")
        elif kind == "HardBreak":
            builder.line_break(start, end)
        elif kind in ("Code", "InlineMath", "DisplayMath"):
            self.code += builder.source.source_span(start, end)
            builder.read_as(
                start, end, maths_stand_in(written) if kind == "DisplayMath" else STAND_IN
            )
        elif kind == "Html":
            self._html.append(builder.source[start:end])
        elif kind == "InlineHtml":
            self._inline_html(written, start, end)
        elif kind == "Start" and tag == "Strikethrough":
            builder.remark(start, end)
            self._skip_to = end
        elif kind == "Start" and tag in ("Link", "Image"):
            self._link(event, written)
        elif kind == "End" and self._images[-1:] == [start]:
            self._images.pop()
            builder.end_aside()

    def _link(self, event: _Event, written: str) -> None:
        builder, (_, tag, detail, start, end) = self._builder, event
        if (detail["title"] or detail["dest_url"][:1] == "#") and (
            found := _LINK_END.search(written)
        ):
            source = builder.source[start:end]
            if found["link"]:
                builder.blocks.append(link(source[slice(*found.span("link"))]))
            if found["string"]:
                builder.blocks += string_label(source[slice(*found.span("string"))], as_it_stands)
        if tag == "Image" or _is_bare(detail):
            builder.read_as(start, end)
        if _is_bare(detail) or (tag == "Image" and is_slug(written[2:].partition("]")[0])):
            self._skip_to = end + (written.startswith("[[") and not written.endswith("]]"))
        elif tag == "Image":
            self._images.append(start)
            check_nesting(len(self._images))
            builder.begin_aside(Role.TITLE)

    def _inline_html(self, written: str, start: int, end: int) -> None:
        builder = self._builder
        closing, tag = _TAG.findall(written.lower())[0]
        if written.startswith("<!--"):
            builder.remark(start, end)
            return
        builder.blocks += html.attributes(builder.source[start:end])
        if tag == "br":
            builder.line_break(start, end)
        elif not closing and tag in html.NOT_READ:
            inside = builder.source.text[end : end + 1000].partition("\n\n")[0].lower()
            if (length := inside.find(f"</{tag}>")) >= 0:
                self._skip_to = end + length + len(f"</{tag}>")
                self.code += builder.source.source_span(start, self._skip_to)
                builder.read_as(start, self._skip_to, STAND_IN if tag in html.WORD_LIKE else "")
        elif tag == "img" or (written.endswith("/>") and tag != "a"):
            builder.read_as(start, end)


def _is_bare(link: dict[str, Any]) -> bool:
    """Whether a link's text is its target, which a fix would break."""
    kind, detail = _named(link["link_type"])
    return kind in ("Autolink", "Email", "Shortcut", "Collapsed") or detail == {
        "has_pothole": False
    }


def _embedded_html(source: Mapped, in_html: bool, inner: Reader) -> Iterator[Block]:
    """Writers put Markdown between tags, and MDX expects it."""
    for block in html.read_body(source):
        if block.kind is Kind.REMARK or block.refit or in_html:
            yield block
        else:
            flush = block.prose.sub(regex.compile(r"(?m)^[ \t]+"), "")
            role = None if block.role is Role.TEXT else block.role
            yield from as_fragments(_parse(flush, inner, in_html=True).blocks, role)


def _parse(source: Mapped, inner: Reader, in_html: bool = False) -> _Reader:
    events = _events(source.text)
    for _ in range(_FENCE_REPAIRS):
        if not (repair := _half_typed_fence(source.text, events)):
            break
        source = source.edited([repair])
        events = _events(source.text)
    return _Reader(source, in_html, inner).read(events)


def read_body(source: Mapped, depth: int = 0) -> list[Block]:
    """Markdown with no front matter, as in a comment or a commit message."""
    check_nesting(depth)
    inner = partial(read_body, depth=depth + 1)
    asides, source = extensions.split(source, inner)
    reader = _parse(source, inner)
    shown = (b for b in asides if b.prose and not bisect_right(reader.code, b.prose.starts[0]) % 2)
    return [*shown, *reader.blocks]


def read(source: Mapped) -> list[Block]:
    blocks, source = front_matter(source, read_body)
    return blocks + read_body(source)
