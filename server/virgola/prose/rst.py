"""reStructuredText, on tree-sitter."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

import regex
import tree_sitter_rst
from tree_sitter import Language, Node, Parser

from virgola.errors import InputError
from virgola.prose.blocks import (
    CITATION,
    Block,
    Builder,
    Kind,
    Role,
    as_cell,
    as_fragments,
    character_offsets,
    dedented,
)
from virgola.prose.columns import Columns
from virgola.prose.limits import MAX_PARSE_SECONDS, check_nesting
from virgola.prose.rst_tables import TABLE, cells, keep_columns
from virgola.text.edits import Edit, Span
from virgola.text.mapped import Mapped

_ADMONITIONS = {
    *("admonition", "attention", "caution", "danger", "error", "hint", "important", "note"),
    *("seealso", "tip", "todo", "warning", "epigraph", "highlights", "pull-quote"),
}
_NOT_PROSE = {
    *("code", "code-block", "sourcecode", "literalinclude", "parsed-literal", "highlight", "math"),
    *(
        "raw",
        "image",
        "include",
        "toctree",
        "index",
        "csv-table",
        "autosummary",
        "meta",
        "graphviz",
    ),
    *("doctest", "testcode", "testoutput", "testsetup", "testcleanup", "productionlist", "plot"),
    *(
        "ipython",
        "mermaid",
        "uml",
        "digraph",
        "jupyter-execute",
        "console",
        "prompt",
        "bibliography",
    ),
}
_SKIPPED = {
    "literal_block",
    "doctest_block",
    "target",
    "substitution_definition",
    "field_name",
    "citation",
}
_ROLES = {"title": Role.TITLE, "term": Role.TITLE, "list_item": Role.ITEM}
_FRAGMENT_HOLDERS = {"field", "footnote", "line_block"}
_TEXT_HOLDERS = {"paragraph", "title", "term", "line", "attribution"}

_DIRECTIVE = regex.compile(r"\.\. +([\w:.-]+?):: *+(.*+\n?)((?:[ \t]++:[\w -]++:.*+\n?)*+)")
_ESCAPE = regex.compile(r"\\\s|\\(?=.)")
_TITLED_LINK = regex.compile(r"`([^`<]+?)\s+<[^<>]*+>`_*")
_HEADERS = regex.compile(r"\A(?:[A-Z][\w-]*+:.*+\n(?:[ \t]++\S.*+\n)*+){3,}")
_INDENTATION = regex.compile(r"(?m)^((?:[ \t]|[-*+] |[\d#]{1,3}\. |:\w{1,20}: |\.\. \w++:: )*+)\S")


@cache
def _language() -> Language:
    return Language(tree_sitter_rst.language())


def _parse(content: bytes) -> Node:
    """The scanner reads to the end of the paragraph for each sign that might open inline markup."""
    deadline = time.thread_time() + MAX_PARSE_SECONDS

    def chunk(offset: int, point: object) -> bytes:
        return content[offset : offset + 4096] if time.thread_time() < deadline else b""

    tree = Parser(_language()).parse(chunk)
    if time.thread_time() >= deadline:
        raise InputError(f"parsing it takes longer than the limit of {MAX_PARSE_SECONDS} seconds")
    return tree.root_node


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

    def _span(self, node: Node) -> Span:
        return Span(self._offsets[node.start_byte], self._offsets[node.end_byte])

    def walk(self, node: Node, kind: Kind) -> None:
        outer = self.builder.role
        self.builder.role = _ROLES.get(node.type, outer)
        if node.type in _TEXT_HOLDERS:
            self._text_holder(node, kind if node.type == "paragraph" else Kind.FRAGMENT)
        elif node.type == "directive":
            self._directive(self._span(node))
        elif node.type == "comment":
            self.builder.remark(*self._span(node))
        elif node.type not in _SKIPPED:
            for child in node.named_children:
                self.walk(child, Kind.FRAGMENT if node.type in _FRAGMENT_HOLDERS else kind)
        self.builder.role = outer

    def _directive(self, span: Span) -> None:
        """The grammar leaves a directive's body unparsed."""
        source = self.builder.source[span.start : span.end]
        head = _DIRECTIVE.match(source.text)
        if not head or head[1] in _NOT_PROSE:
            return
        opening = source[slice(*head.span(2))] if head[1] in _ADMONITIONS else source[:0]
        blocks = read(Mapped.join([opening, dedented(source[head.end() :])]), self._depth + 1)
        self.builder.blocks += as_fragments(blocks)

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
        self.builder.end(kind, refit)

    def _text(self, start: int, end: int) -> None:
        self.builder.add(self.builder.source[start:end].sub(_ESCAPE, ""))

    def _inline(self, kind: str, span: Span) -> None:
        link = _TITLED_LINK.fullmatch(span.of(self.builder.source.text))
        if kind in ("emphasis", "strong"):
            stars = 1 + (kind == "strong")
            self._text(span.start + stars, span.end - stars)
        elif kind == "reference" and link:
            self._text(span.start + link.start(1), span.start + link.end(1))
        elif kind in ("footnote_reference", "citation_reference"):
            self.builder.read_as(*span, CITATION)
        elif kind == "::":
            spaced = self.builder.source.text[span.start - 1].isspace()
            self.builder.read_as(*span, "" if spaced else ":")
        elif kind not in ("|", "--", "literal_block"):
            self.builder.read_as(*span)


def read(source: Mapped, depth: int = 0) -> list[Block]:
    check_nesting(depth)
    _check_indentation(source.text)
    blocks: list[Block] = []
    for table in TABLE.finditer(source.text):
        for cell in cells(source[slice(*table.span())], columns := Columns()):
            blocks += (
                replace(b, refit=keep_columns) for b in as_cell(read(cell, depth + 1), columns)
            )
    source = source.sub(TABLE, "\n").sub(_HEADERS, "")
    reader = _Reader(source, depth)
    reader.walk(_parse(source.text.encode()), Kind.PARAGRAPH)
    return blocks + reader.builder.blocks
