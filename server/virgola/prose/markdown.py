"""Markdown on pulldown-cmark, with the extensions of GitHub, Pandoc, MkDocs, MDX and Quarto."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pyromark
import regex
from pyromark import Options

from virgola.prose import html
from virgola.prose.blocks import (
    CITATION,
    Block,
    Builder,
    Kind,
    Role,
    as_fragments,
    character_offsets,
    dedented,
    maths_stand_in,
)
from virgola.prose.columns import Columns
from virgola.prose.limits import check_nesting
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

_FRONT_MATTER = regex.compile(
    r"\A\n*+(---|\+\+\+) *\n(?=[\w\"'#\[]).*?^(?:\1|\.\.\.) *$", regex.S | regex.M
)
_INDENTED_ADMONITION = regex.compile(
    r"(?m)^( *+)(?:!!!|\?\?\?\+?|===) +\S.*+\n(?P<body>(?:\1(?: {4}|\t).*+\n?| *+\n)*+)"
)
_FENCED_ADMONITION = regex.compile(
    r"(?ms)^(`{3,}+)\{(?:note|tip|hint|warning|important|caution|danger|admonition|seealso)\}"
    r"[^\n]*+\n(?::[\w-]+:[^\n]*+\n)*+(?P<body>.{0,5000}?)^\1$"
)
_BRACES = r"(?P<braces>\{(?:[^{}`]++|`[^`\n]*+`|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})"

# What the parser does not know, and what it gets in its place.
_EXTENSIONS: list[tuple[regex.Pattern[str], Any]] = [
    (regex.compile(pattern, regex.M), new)
    for pattern, new in (
        (
            r"^(?:import [^\n]*?(?:['\"];?|\{)"
            r"|export (?:const|default|function|let|\{)[^\n]*+)$(?:\n.++)*+",
            "",
        ),
        (r"^ *+(?::{3,}+.*+|\*\[[^\]\n]++\]:.*+|\[\[?(?:_TOC_|TOC|toc)\]\]?|\([\w-]++\)=)$", ""),
        (r"^[ >]{0,20}> ?\K\[![A-Za-z-]++\][+-]?.*+", "\n>"),
        (r"^ *+\$\$ *+\n(?:[^$`]|\$(?!\$)){1,2000}?^ *+\$\$", maths_stand_in),
        (r"\\\([^\n`]{1,300}?\\\)|^\\\[$[^`]{1,2000}?^\\\]", maths_stand_in),
        (r"^\\begin\{([a-zA-Z*]++)\}[^`]{1,2000}?\\end\{\1\}", maths_stand_in),
        (r"^ *+(?:\{\{[^{}\n`]*+\}\}|\{%[^{}\n`]*+\}) *+$", ""),
        (r"\{\{[^{}\n`]*+\}\}|\{%[^{}\n`]*+\}|!\[\[[^\[\]\n`]++\]\]", STAND_IN),
        (rf"(?<=\w=){_BRACES}", '""'),
        (r"\{/\*", "<!--"),
        (r"\*/\}", "-->"),
        (
            r"(?<=[^\s{])\{[#.:][^{}\n`]*+\}|(?<=[)`])\{\w++=[^{}\n`]*+\}|^\{[#.:][^{}\n`]*+\}$",
            "",
        ),
        (r"^#.{1,200}?\K ?\[\[[\w-]++\]\]$|(?:\{[\w:-]++\}|(?::[\w-]{1,30}+){1,3}:)(?=`)", ""),
        (r"\[(?=[^\[\]`]{0,200}?(?<![\w.])-?@\w)[^\[\]`]{1,300}+\](?![(\[:])", CITATION),
        (r"\[\^[\w-]++\](?!:)", ""),
        (r" \^(?<=\S \^)[\w-]++$", ""),
        (r":(?<!\S:)[a-z][a-z0-9_+-]*+:(?!\S)", ""),
        (r"(?<![=\w])==(?=\w)|(?<=[\w.])==(?![=\w])", ""),
    )
]
_INLINE_NOTE = regex.compile(r"\^\[(?P<body>(?:[^\[\]`]|`[^`\n]*+`|\[[^\[\]]*+\]){1,1000}+)\]")
_FENCE = regex.compile(r"`{3,}+|~{3,}+")
_TAG = regex.compile(r"<(/?)([A-Za-z]*)")
_BRACKETED = regex.compile(
    r"(?<![\w!\]])(\[)[^\[\]]{1,300}+(\](?:\[[^\[\]\n^]{1,100}+\](?!\()|(?=\{[#.])))"
)
"""A reference link, whose definition may be in another file, or a span with attributes."""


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
    def __init__(self, source: Mapped, in_html: bool) -> None:
        self._builder, self._in_html = Builder(source), in_html
        self._containers: list[str] = []
        self._skip_to = 0
        self._html: list[Mapped] = []

    def read(self, events: list[_Event]) -> list[Block]:
        for event in events:
            if event.kind in ("Start", "End") and event.tag not in _INLINE:
                self._boundary(event)
            elif event.start >= self._skip_to:
                self._inline(event)
        return self._builder.blocks

    def _boundary(self, event: _Event) -> None:
        builder = self._builder
        builder.end(Kind.FRAGMENT if "FootnoteDefinition" in self._containers else Kind.PARAGRAPH)
        if event.kind == "Start":
            self._containers.append(event.tag)
            check_nesting(len(self._containers))
            if event.tag == "CodeBlock":
                self._skip_to = event.end
            elif event.tag == "Table":
                builder.columns = Columns()
            elif event.tag == "TableRow":
                builder.columns.next_row()
        elif self._containers.pop() == "HtmlBlock":
            builder.blocks += _embedded_html(Mapped.join(self._html), self._in_html)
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
            builder.read_as(start, end, " ")
        elif kind == "HardBreak":
            builder.line_break(start, end)
        elif kind in ("Code", "InlineMath", "DisplayMath"):
            builder.read_as(
                start, end, maths_stand_in(written) if kind == "DisplayMath" else STAND_IN
            )
        elif kind == "Html":
            self._html.append(builder.source[start:end])
        elif kind == "InlineHtml":
            self._inline_html(written, start, end)
        elif kind == "Start" and (
            tag in ("Image", "Strikethrough") or (tag == "Link" and _is_bare(detail))
        ):
            builder.read_as(start, end, "" if tag == "Strikethrough" else STAND_IN)
            if tag == "Strikethrough":
                builder.remark(start, end)
            self._skip_to = end + (written.startswith("[[") and not written.endswith("]]"))

    def _inline_html(self, written: str, start: int, end: int) -> None:
        builder = self._builder
        closing, tag = _TAG.findall(written.lower())[0]
        if written.startswith("<!--"):
            builder.remark(start, end)
        elif tag == "br":
            builder.line_break(start, end)
        elif not closing and (tag in html.WORD_LIKE or tag in html.SILENT):
            inside = builder.source.text[end : end + 1000].partition("\n\n")[0].lower()
            if (length := inside.find(f"</{tag}>")) >= 0:
                self._skip_to = end + length + len(f"</{tag}>")
                builder.read_as(start, self._skip_to, STAND_IN if tag in html.WORD_LIKE else "")
        elif tag == "img" or (written.endswith("/>") and tag != "a"):
            builder.read_as(start, end)


def _is_bare(link: dict[str, Any]) -> bool:
    """Whether a link's text is its target, which a fix would break."""
    kind, detail = _named(link["link_type"])
    return kind in ("Autolink", "Email", "Shortcut", "Collapsed") or detail == {
        "has_pothole": False
    }


def _embedded_html(source: Mapped, in_html: bool) -> Iterator[Block]:
    """Writers put Markdown between tags, and MDX expects it."""
    for block in html.read(source):
        if block.kind is Kind.REMARK or in_html:
            yield block
        else:
            yield from as_fragments(
                _parse(block.prose.sub(regex.compile(r"(?m)^[ \t]+"), ""), in_html=True), block.role
            )


def _parse(source: Mapped, in_html: bool = False) -> list[Block]:
    events = _events(source.text)
    for _ in range(_FENCE_REPAIRS):
        if not (repair := _half_typed_fence(source.text, events)):
            break
        source = source.edited([repair])
        events = _events(source.text)
    return _Reader(source, in_html).read(events)


def read_body(source: Mapped, depth: int = 0) -> list[Block]:
    """Markdown with no front matter, as in a comment or a commit message."""
    check_nesting(depth)
    blocks = []
    for pattern in (_INDENTED_ADMONITION, _FENCED_ADMONITION, _INLINE_NOTE):
        asides = list(pattern.finditer(source.text))
        for aside in asides:
            body = read_body(dedented(source[slice(*aside.span("body"))]), depth + 1)
            blocks += as_fragments(body) if pattern is _INLINE_NOTE else body
        source = source.edited(
            Edit(*a.span(), "" if pattern is _INLINE_NOTE else "\n") for a in asides
        )
    links = _BRACKETED.finditer(source.text)
    source = source.edited(Edit(*link.span(side), "") for link in links for side in (1, 2))
    for pattern, new in _EXTENSIONS:
        source = source.sub(pattern, new)
    return blocks + _parse(html.without_open_comments(source))


def read(source: Mapped) -> list[Block]:
    return read_body(source.sub(_FRONT_MATTER, ""))
