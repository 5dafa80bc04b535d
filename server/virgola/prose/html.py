"""HTML, on the standard library's tolerant parser."""

from collections.abc import Iterator
from dataclasses import replace
from html import unescape
from html.parser import HTMLParser

import regex

from virgola.prose.blocks import Block, Builder, Kind, Role, link, maths_stand_in
from virgola.prose.columns import Columns
from virgola.prose.limits import check_nesting
from virgola.prose.machine import without_listings
from virgola.prose.metadata import front_matter
from virgola.prose.quoting import Escapes, label, role_of
from virgola.text.characters import STAND_IN
from virgola.text.edits import Edit
from virgola.text.mapped import Mapped

WORD_LIKE = {"code", "kbd", "samp", "var", "tt", "math", "svg", "output"}
"""Elements that stand in a sentence as one word."""
SILENT = {
    *("pre", "script", "style", "textarea", "sup", "sub", "rt", "del", "s", "strike", "xmp"),
    *("codeblock", "syntaxhighlighter", "mermaid", "template"),
}
NOT_READ = WORD_LIKE | SILENT
_INLINE = {
    *("a", "abbr", "b", "bdi", "bdo", "big", "cite", "data", "dfn", "em", "font", "i", "ins"),
    *("mark", "q", "ruby", "small", "span", "strong", "time", "u", "wbr", "sup", "sub", "rt"),
    *("del", "s", "strike", "img", "input", "br", *WORD_LIKE),
}
_PARAGRAPHS = {"p", "blockquote"}
_ROLES = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6", "title", "caption", "dt"), Role.TITLE),
    **dict.fromkeys(("figcaption", "summary", "legend", "label", "button", "option"), Role.TITLE),
    **{"li": Role.ITEM, "dd": Role.ITEM, "td": Role.CELL, "th": Role.CELL},
}
_CONTAINERS = {"div", "section", "blockquote", "ul", "ol", "table", "span"}

_TAG_BODY = r"""(?:"[^"<]*+"|"[^"\n]*+"(?=[\s/>])|'[^'<]*+'|[^<>"])*+"""
_HALF_TYPED_TAG = regex.compile(
    rf"</?[A-Za-z]{_TAG_BODY}>(*SKIP)(*FAIL)|</?[A-Za-z][^<\n]*+|<!\[|<\?"
)
_NEEDS_END = regex.compile(rf"(?i)<(/?)({'|'.join(sorted(NOT_READ))})\b[^<>]*+>")
_TEMPLATE = regex.compile(
    r"\{\{[^{}]*+\}\}|\{%[^{}%]*+%\}|\\\([^\n]{1,300}?\\\)|\$\$[^$]{1,1000}+\$\$"
)
_EMBEDDED_CODE = regex.compile(r"<\?(?:[^?<]|\?(?!>)|<(?!\?))*+\?>|<%(?:[^%<]|%(?!>)|<(?!%))*+%>")
_ENTITY = regex.compile(r"&#?\w{1,31};")
_TAG = regex.compile(rf"(?<!`)<(/?)([A-Za-z][\w-]*+){_TAG_BODY}>")
_ATTRIBUTE = regex.compile(r"""(?<=\s)([^\s=<>"']++)\s*+=\s*+("[^"]*+"|'[^']*+')""")
_OPTS_OUT = regex.compile(
    r"""(?ix)\s(?:spellcheck\s*+=\s*+["']?false
    | (?=translate=|class(?:name)?=)(?<!<(?:html|body)\b[^<>]{0,200})(?:translate=["']?no\b
    | class(?:name)?=["'](?:[^"'<>]{0,200}\ )?
        (?:notranslate|mermaid|plantuml|hljs|language-\w++)[ "']))"""
)
_PARAGRAPH_END = regex.compile(r"(?i)\n[ \t]*+(?:\n|```)|</?(?:p|li|t[dhr]|d[dt]|[ou]l|div)\b|\Z")


def _opted_out(text: str) -> Iterator[Edit]:
    """Outermost first. An element with no end tag ends with its paragraph."""
    opened: dict[str, list[regex.Match[str]]] = {}
    ends = {}
    for tag in _TAG.finditer(text):
        same = opened.setdefault(tag[2].lower(), [])
        if tag[1] and same:
            ends[same.pop().start()] = tag.end()
        elif tag[0].endswith("/>") or tag[2].lower() in ("img", "input"):
            ends[tag.start()] = tag.end()
        elif not tag[1]:
            same.append(tag)
    done = 0
    for tag in _TAG.finditer(text):
        if tag.start() >= done and _OPTS_OUT.search(tag[0]):
            done = ends.get(tag.start()) or next(_PARAGRAPH_END.finditer(text, tag.end())).start()
            yield Edit(tag.start(), done, STAND_IN if tag[2].lower() in _INLINE else "<hr>")


def without_opted_out(source: Mapped) -> Mapped:
    """Drop the elements that say they are not prose, as by `spellcheck="false"`."""
    may_have = "=" in source.text and _OPTS_OUT.search(source.text)
    return source.edited(_opted_out(source.text)) if may_have else source


def attributes(tag: Mapped) -> Iterator[Block]:
    """Those of a start tag that readers see, and its link to a place in the same file."""
    values = {m[1].lower(): tag[slice(*m.span(2))] for m in _ATTRIBUTE.finditer(tag.text)}
    said = {name: value.text[1:-1] for name, value in values.items()}
    keys = {"content": said.get("name") or said.get("property", "")}
    if said.get("type") in ("submit", "button", "reset"):
        keys["value"] = "label"
    for name, value in values.items():
        if name == "href" and said[name].startswith("#"):
            yield link(value[2:-1])
        elif name[0].isalpha() and "bind:" not in name and (role := role_of(keys.get(name, name))):
            escapes = Escapes('"', "&quot;") if value.text[0] == '"' else Escapes("'", "&#39;")
            yield from label(value[1:-1].sub(_ENTITY, unescape), escapes, role=role)


def without_open_comments(source: Mapped) -> Mapped:
    """Drop each `<!--` that the next `-->` does not belong to."""
    return source.sub(regex.compile(r"<!--(?!(?:[^<-]++|<(?!!--)|-(?!->))*+-->)"), "")


def _without_half_typed(source: Mapped) -> Mapped:
    """Drop what the parser would read on from to the end of the file."""
    source = without_open_comments(source).sub(_HALF_TYPED_TAG, "")
    unclosed: dict[str, list[regex.Match[str]]] = {}
    for tag in _NEEDS_END.finditer(source.text):
        opened = unclosed.setdefault(tag[2].lower(), [])
        if not tag[1]:
            opened.append(tag)
        elif opened:
            opened.pop()
    spans = sorted(tag.span() for tags in unclosed.values() for tag in tags)
    return source.edited(Edit(*span, "") for span in spans)


class _Reader(HTMLParser):
    def __init__(self, source: Mapped) -> None:
        super().__init__(convert_charrefs=False)
        self.builder = Builder(source)
        self._line_starts = [0, *(match.end() for match in regex.finditer("\n", source.text))]
        self._kind = Kind.FRAGMENT
        self._hidden: list[tuple[str, int]] = []
        self._depth = 0
        self.labels: list[Block] = []

    def _here(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def _tag_end(self) -> int:
        return self.builder.source.text.index(">", self._here()) + 1

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._depth += tag in _CONTAINERS
        check_nesting(self._depth + len(self._hidden))
        end = self._here() + len(self.get_starttag_text() or "")
        if attrs and not self._hidden:
            self.labels += attributes(self.builder.source[self._here() : end])
        if tag in NOT_READ:
            self._hidden.append((tag, self._here()))
        if self._hidden:
            return
        if tag == "br":
            self.builder.line_break(self._here(), end)
        elif tag in ("img", "input"):
            self.builder.read_as(self._here(), end)
        elif tag not in _INLINE:
            self.end_block(Kind.PARAGRAPH if tag in _PARAGRAPHS else Kind.FRAGMENT)
            self.builder.role = _ROLES.get(tag, self.builder.role)
            if tag == "table":
                self.builder.columns = Columns()
            elif tag == "tr":
                self.builder.columns.next_row()
            elif tag in ("td", "th"):
                self.builder.columns.next_cell()

    def handle_endtag(self, tag: str) -> None:
        self._depth -= tag in _CONTAINERS and self._depth > 0
        while tag in dict(self._hidden):
            opened, start = self._hidden.pop()
            if opened in WORD_LIKE and not self._hidden:
                self.builder.read_as(start, self._tag_end())
        if tag not in _INLINE and not self._hidden:
            self.end_block(Kind.FRAGMENT)
            if tag in _ROLES or tag in ("ul", "ol", "dl", "table"):
                self.builder.role = Role.TEXT

    def end_block(self, next_kind: Kind) -> None:
        self.builder.end(self._kind)
        self._kind = next_kind

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.builder.text(self._here(), self._here() + len(data))

    def handle_comment(self, data: str) -> None:
        self.builder.remark(self._here(), self._here() + len("<!--") + len(data))


def read_body(source: Mapped) -> list[Block]:
    source = without_listings(source).sub(_EMBEDDED_CODE, STAND_IN).sub(_TEMPLATE, maths_stand_in)
    source = _without_half_typed(without_opted_out(source))
    # The parser gets a sign in place of each `&`, so that entities stay within their text.
    reader = _Reader(source)
    reader.feed(source.text.replace("&", "+"))
    reader.close()
    reader.end_block(Kind.FRAGMENT)
    blocks = [replace(b, prose=b.prose.sub(_ENTITY, unescape)) for b in reader.builder.blocks]
    return blocks + reader.labels


def read(source: Mapped) -> list[Block]:
    blocks, source = front_matter(source)
    return blocks + read_body(source)
