"""reStructuredText, on tree-sitter."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

import regex
import tree_sitter_rst
from tree_sitter import Language, Node

from virgola.prose.blocks import (
    CITATION,
    Anchor,
    Block,
    Builder,
    Kind,
    Role,
    as_cell,
    as_fragments,
    character_offsets,
    dedented,
    link,
)
from virgola.prose.columns import Columns
from virgola.prose.limits import check_nesting
from virgola.prose.metadata import front_matter
from virgola.prose.quoting import label, role_of, within
from virgola.prose.rst_tables import TABLE, cells, keep_columns
from virgola.prose.trees import parse
from virgola.text.edits import Edit, Span
from virgola.text.mapped import Mapped

_ADMONITIONS = {
    *("attention", "caution", "danger", "error", "hint", "important", "note", "seealso", "tip"),
    *("todo", "warning", "epigraph", "highlights", "pull-quote", "replace"),
}
"""Their text starts on the line that opens them."""
_VERSIONS = {"versionadded", "versionchanged", "versionremoved", "deprecated"}
_TITLED = {
    *("admonition", "topic", "sidebar", "rubric", "table", "list-table", "csv-table", "contents"),
    *("centered", "tab", "tab-item", "group-tab", "dropdown", "card", "grid-item-card", "collapse"),
}
_NOT_PROSE = regex.compile(
    r"""(?x).*(?:code|literal|include|output|doctest|uml|graph|math|console|shell|terminal).*
    | highlight | raw | image | toctree | index | csv-table | autosummary | meta | testsetup
    | testcleanup | productionlist | plot | ipython | mermaid | jupyter-execute | prompt | tikz
    | bibliography | date | jinja"""
)
_SKIPPED = {"literal_block", "doctest_block", "field_name", "citation"}
_DATA_FIELD = regex.compile(
    r"(?i):(?:slug|tags|keywords|categor(?:y|ies)|authors?|date|modified|status|template|layout|url"
    r"|save_as|alias|lang|version|(?:r|var)?type|meta)\b[^:\n]*+:"
)
_ROLES = {"title": Role.TITLE, "term": Role.TITLE, "list_item": Role.ITEM}
_FRAGMENT_HOLDERS = {"field", "footnote", "line_block"}
_TEXT_HOLDERS = {"paragraph", "title", "term", "line", "attribution"}

_DIRECTIVE = regex.compile(
    r"\.\. +(?:\|[^|\n]++\| +)?([\w:.-]+?):: *+(.*+\n?)"
    r"((?:([ \t]++):[\w =-]++:(?!\S).*+\n?(?:\4[ \t]++\S.*+\n?)*+)*+)"
)
_OPTION = regex.compile(r"(?m)^([ \t]++):([\w-]++)[^:\n]*+: *+(.*+(?:\n\1[ \t]++\S.*+)*+)")
_ENTRY = regex.compile(r"(?m)^[ \t]++([^\s:<][^<\n]*+)<[^<>\n]++>$")
_INDENTS = regex.compile(r"(?m)^[ \t]++")
_ESCAPE = regex.compile(r"\\\s|\\(?=.)")
_TITLED_LINK = regex.compile(
    r"(?::(?:std:)?(?:ref|doc|term|numref|download|any|pep|rfc):)?`([^`<]++)(?<=\s)<[^<>]*+>`_*"
    r"|:(?:emphasis|strong|dfn):`([^`]++)`"
)
_TARGET = regex.compile(
    r"""(?x)(?:\.\.\ _[^:]++:\s++)?(?:`[^`<]*+<(?:\#(?P<link>[^<>]++)|(?P<link>[^<>]+)_)>`_++
    | `(?P<link>[^`<]++)`_ | (?P<link>[\w.-]+)_
    | :(?:ref|term):`(?:[^`<]*+<(?P<link>[^<>]++)>|(?P<link>[^`<]++))`)\s*+"""
)
_NAMED = regex.compile(r"`([^`<]++)`_(?!_)|\b([^\W_]++)_\b")
_HEADERS = regex.compile(r"\A(?:[A-Z][\w-]*+:.*+\n(?:[ \t]++\S.*+\n)*+){3,}")
_INDENTATION = regex.compile(r"(?m)^((?:[ \t]|[-*+] |[\d#]{1,3}\. |:\w{1,20}: |\.\. \w++:: )*+)\S")


@cache
def _language() -> Language:
    return Language(tree_sitter_rst.language())


def _check_indentation(text: str) -> None:
    """The grammar's scanner has a fixed stack of indents, so deep nesting must not reach it."""
    levels = [0]
    for prefix in _INDENTATION.findall(text):
        indent = len(prefix) - len(prefix.lstrip())
        levels = [level for level in levels if level < indent] + [indent]
        check_nesting(len(levels) + len(prefix.split()))


def _keep_adornments(
    rulers: list[Span], title: Span, source: str, edits: Sequence[Edit]
) -> list[Edit]:
    """Lengthen the lines over and under a title, if the fix makes it outgrow them."""
    length = len(title.of(source)) + sum(len(e.text) - (e.end - e.start) for e in edits)
    short = [ruler for ruler in rulers if ruler.end - ruler.start < length]
    return sorted([*edits, *(Edit(e, e, source[s] * (length - (e - s))) for s, e in short)])


class _Reader:
    def __init__(self, source: Mapped, depth: int) -> None:
        self.builder, self._depth = Builder(source), depth
        self._offsets = character_offsets(source.text)
        self._names = {"".join(name).lower() for name in _NAMED.findall(source.text)}
        """A link's text is also its name, which must stay if the document uses it again."""

    def _span(self, node: Node) -> Span:
        return Span(self._offsets[node.start_byte], self._offsets[node.end_byte])

    def walk(self, node: Node, kind: Kind) -> None:
        outer = self.builder.role
        self.builder.role = _ROLES.get(node.type, outer)
        if node.type in _TEXT_HOLDERS:
            self._text_holder(node, kind if node.type == "paragraph" else Kind.FRAGMENT)
        elif node.type in ("directive", "substitution_definition"):
            self._directive(self._span(node))
        elif node.type == "target":
            self._link(self._span(node))
        elif node.type == "field" and _DATA_FIELD.match(
            self.builder.source.text, self._span(node).start
        ):
            pass
        elif node.type == "comment":
            self.builder.remark(*self._span(node))
        elif node.type not in _SKIPPED:
            for child in node.named_children:
                self.walk(child, Kind.FRAGMENT if node.type in _FRAGMENT_HOLDERS else kind)
        self.builder.role = outer

    def _directive(self, span: Span) -> None:
        """The grammar leaves a directive's body unparsed."""
        source = self.builder.source[span.start : span.end]
        if not (head := _DIRECTIVE.match(source.text)):
            return
        name, inner = head[1].lower(), partial(_read, depth=self._depth + 1)
        argument, blocks = source[slice(*head.span(2))], self.builder.blocks
        for option in _OPTION.finditer(source.text, *head.span(3)):
            if option[2] != "label" and (role := role_of(option[2])):
                text = source[slice(*option.span(3))].sub(_INDENTS, "")
                blocks += label(text, read=inner, role=role)
        if name in _TITLED:
            blocks += label(argument, read=inner)
        elif name == "toctree":
            for entry in _ENTRY.finditer(source.text, head.end()):
                blocks += label(source[slice(*entry.span(1))])
        if name in _VERSIONS:
            argument = argument.sub(regex.compile(r"\A\S*+ *+"), "")
        elif name not in _ADMONITIONS:
            argument = source[:0]
        if not _NOT_PROSE.fullmatch(name):
            body = as_fragments(inner(Mapped.join([argument, dedented(source[head.end() :])])))
            for block in body:
                is_term = name == "glossary" and block.role is Role.TITLE
                blocks.append(replace(block, anchor=Anchor.HEADING) if is_term else block)

    def _link(self, span: Span) -> None:
        if target := _TARGET.fullmatch(self.builder.source.text, *span):
            self.builder.blocks.append(link(self.builder.source[slice(*target.span("link"))]))

    def _text_holder(self, node: Node, kind: Kind) -> None:
        done, end = self._span(node)
        for child in node.children:
            if child.type != "text":
                span = self._span(child)
                self._text(done, span.start)
                self._inline(child.type, span)
                done = span.end
                if child.type in ("::", "literal_block"):
                    end = done
                    break
        self._text(done, end)
        refit = None
        if node.type == "title":
            source, beside = self.builder.source, (node.prev_sibling, node.next_sibling)
            rulers = [
                source.source_span(*self._span(n)) for n in beside if n and n.type == "adornment"
            ]
            refit = partial(_keep_adornments, rulers, source.source_span(*self._span(node)))
        self.builder.end(kind, refit, Anchor.HEADING if refit else None)

    def _text(self, start: int, end: int) -> None:
        self.builder.add(self.builder.source[start:end].sub(_ESCAPE, ""))

    def _inline(self, kind: str, span: Span) -> None:
        self._link(span)
        titled = _TITLED_LINK.fullmatch(self.builder.source.text, *span)
        if kind in ("emphasis", "strong"):
            stars = 1 + (kind == "strong")
            self._text(span.start + stars, span.end - stars)
        elif titled and (text := (titled[1] or titled[2]).rstrip()).lower() not in self._names:
            start = titled.start(titled.lastindex or 0)
            self._text(start, start + len(text))
        elif kind in ("footnote_reference", "citation_reference"):
            self.builder.read_as(*span, CITATION)
        elif kind == "::":
            spaced = self.builder.source.text[span.start - 1].isspace()
            self.builder.read_as(*span, "" if spaced else ":")
        elif kind not in ("|", "--", "literal_block"):
            self.builder.read_as(*span)


def _read(source: Mapped, depth: int) -> list[Block]:
    check_nesting(depth)
    _check_indentation(source.text)
    blocks: list[Block] = []
    for table in TABLE.finditer(source.text):
        for cell in cells(source[slice(*table.span())], columns := Columns()):
            blocks += within(as_cell(_read(cell, depth + 1), columns), keep_columns)
    source = source.sub(TABLE, "\n").sub(_HEADERS, "")
    reader = _Reader(source, depth)
    reader.walk(parse(_language(), source.text), Kind.PARAGRAPH)
    return blocks + reader.builder.blocks


def read(source: Mapped) -> list[Block]:
    blocks, source = front_matter(source)
    return blocks + _read(source, 0)
