"""AsciiDoc, as Asciidoctor reads it."""

import regex

from virgola.prose.blocks import Anchor, Block, Kind, Role
from virgola.prose.columns import Columns
from virgola.prose.limits import check_nesting
from virgola.prose.lines import LineBuilder, Lines
from virgola.prose.metadata import front_matter
from virgola.prose.quoting import Escapes, attributes, label, role_of
from virgola.text.mapped import Mapped

_INSIDE = r"(?:[^\[\]\\]|\\.|\[[^\[\]]{0,300}+\]){0,2000}+"
_ALT = r"""(?:(?P<label>[^\[\],="]++)(?=[,\]])|"(?P<label>[^"\[\]]++)")?"""
_INLINE = regex.compile(
    rf"""(?sx)\\\S
    | (?P<gone>(?<=["'])`(?=[^`]{{1,500}}+`["'])|`(?=["'](?!\w))|`(?='s\b)|\ \+$|\ \+(?=\n)
        | \(\(\([^()]{{1,200}}+\)\)\) | \[\[\[?[\w:.-]++(?:,[^\[\]]{{0,200}}+)?\]\]\]?
        | \[\.?(?:line-through|strike|del)\]\#\#?[^\#]{{1,1000}}+\#\#?
        | (?<!\w)\[[.\#]?[\w.\#-]{{1,100}}+\](?=[\#*_`])
        | (?:indexterm|anchor):\S{{0,99}}?\[{_INSIDE}\])
    | ``[^`]{{1,500}}+`` | `[^`]{{1,500}}+` | \+\+\+.{{1,500}}?\+\+\+ | \+\+[^+\s][^+]{{0,500}}+\+\+
    | (?<![\w+])\+[^+\s][^+]{{0,500}}+(?<!\s)\+(?!\w)
    | footnote(?:ref)?:[\w-]*+\[(?:(?P<note>(?!\]){_INSIDE})\]|(?P<gone>\]))
    | \bimage:[^\s\[]{{1,500}}+\[{_ALT}{_INSIDE}\]
    | \b(?:xref:\#?(?P<link>[\w-]++)|link:\#(?P<link>[\w%-]++)
        | (?:link:|xref:|mailto:|https?://)[^\s\[]{{1,2000}}+)
      \[(?:"(?P<text>[^"\[\]]++)"|(?P<text>(?:[^\[\]^,=]|,(?!\ ?\w++=)){{1,500}}+)(?!=))?{_INSIDE}\]
    | \{{[\w-]++\}}[^\s\[]{{0,200}}+\[(?P<text>[^\[\]^=]{{1,500}}+)\^?\]
    | \b[a-z]{{2,20}}+:[^\s\[]{{0,200}}+\[{_INSIDE}\] | \bhttps?://[^\s\[]*[\w/]
    | <<\#?(?P<link>[^<>,]{{1,300}}+)(?:,\s*+(?P<text>[^<>]{{1,500}}+))?>>
    | \(\((?P<text>[^()]{{1,200}}+)\)\)
    | \*\*(?P<text>[^*]{{1,1000}}+)\*\* | __(?P<text>[^_]{{1,1000}}+)__
    | \#\#(?P<text>[^\#]{{1,1000}}+)\#\#
    | (?<![^\W_])(?:\*(?P<text>(?!\s)[^*]{{1,1000}}+)(?<!\s)\*
        | _(?P<text>(?!\s)[^_]{{1,1000}}+)(?<!\s)_
        | \#(?P<text>(?!\s)[^\#]{{1,1000}}+)(?<!\s)\#)(?![^\W_])
    """
)
_LINE = regex.compile(
    r"""(?x)(?P<fence>```).*+
    | (?P<verbatim>-{4,}+|\.{4,}+|\+{4,}+|/{4,}+|[,:]={3,}+)
    | (?P<compound>={4,}+|\*{4,}+|_{4,}+|--) | (?P<table>[|!]={3,}+)
    | (?P<comment>//).*+
    | (?P<condition>ifn?def|ifeval|endif)::.*+
    | (?P<macro>[a-z][\w-]*+)::(?P<target>(?!\s)[^\[]*+)\[(?P<options>.*)\]
    | :!?(?P<key>[\w-]++)!?:(?:\ ++(?P<value>.*+))?
    | \[(?P<style>(?!\s).*)\]
    | (?P<rule>'{3,}+|<{3,}+|---|\*\*\*|\+|[~^]{4,}+)"""
)
_OPENING = regex.compile(
    r"""(?x)(?P<level>={1,6}+|\#{1,6}+)\ ++ | (?P<caption>\.)(?=[^\s.])
    | \s*+(?P<item>\*++|-|\.++|\d++\.|[a-z]\.|<[\d.]++>)\ ++(?:\[[\ x*]\]\ )?
    | \s*+(?P<term>\S.{0,200}?)(?::{2,4}+|;;)(?:\s++|$)
    | (?:NOTE|TIP|IMPORTANT|WARNING|CAUTION):\ ++ | (?:>\ ?)++ | (?P<literal>\s)"""
)
_VERBATIM = regex.compile(
    r"(?:source|listing|literal|pass|stem|latexmath|asciimath|comment|plantuml|mermaid|graphviz"
    r"|ditaa)\b|,"
)
_OWN_ID = regex.compile(r"\[|[\w.%-]*+#|.*\bid=")
_CELL = regex.compile(r"(?:(?<!\S)[\d.+*<^>]{0,9}+(?P<style>[adehlms])?)?(?<!\\)\|")
_COLUMNS = regex.compile(r"""cols=(?:"([^"]*+)"|([^,]*+))""")


def _column_count(style: str) -> int:
    if not (match := _COLUMNS.search(style)):
        return 0
    columns = regex.split("[,;]", match[1] or match[2] or "")
    repeats = (regex.match(r"\s*+(\d{1,3})(\*|$)", column) for column in columns)
    return sum(int(r[1]) if r and (r[2] or len(columns) == 1) else 1 for r in repeats)


class _Reader:
    def __init__(self, source: Mapped) -> None:
        self.builder, self._lines = LineBuilder(source, _INLINE), Lines(source)
        self._style = ""
        """The line of attributes that stands above the next block."""
        self._open: list[str] = []
        self._width = self._cells = 0
        self._in_header = self._has_id = self._value_goes_on = False
        self._previous = ""
        self.includes: list[Mapped] = []

    def read(self) -> "_Reader":
        for line in self._lines:
            goes_on, self._value_goes_on = self._value_goes_on, line.text.endswith(" \\")
            match = _LINE.fullmatch(line.text)
            self._value_goes_on &= goes_on or bool(match and match["key"])
            if not line:
                self._in_header = False
                self.builder.begin(Role.CELL if self._in_table else Role.TEXT)
            elif match and not goes_on:
                self._markup(match, line)
            elif not (goes_on or self._in_header):
                self._text(line)
            self._previous = line.text
        self.builder.end()
        return self

    @property
    def _in_table(self) -> bool:
        return "|" in self._open

    def _markup(self, match: regex.Match[str], line: Mapped) -> None:
        builder, style = self.builder, self._style
        if match["comment"]:
            builder.blocks.append(Block(line, Kind.REMARK))
        if match["comment"] or match["condition"]:
            return
        if builder.in_block and line.text[0] in "=-~^" and abs(len(line) - len(self._previous)) < 2:
            builder.role = Role.TITLE  # The older way to write a heading is to underline it.
            builder.begin()
            return
        builder.begin(builder.role if self._in_table else Role.TEXT)
        self._style = match["style"] or ""
        if match["style"]:
            self._style = style if self._style[0] in "[#." else self._style
            self._has_id |= bool(_OWN_ID.match(match["style"]))
            builder.blocks += attributes(line)
        elif match["fence"] or match["verbatim"] or (match["compound"] and _VERBATIM.match(style)):
            self._lines.skip_past(match["fence"] or line.text)
        elif match["compound"] or match["table"]:
            self._delimit("|" if match["table"] else line.text, style)
        elif match["value"] and (role := role_of(match["key"])):
            builder.whole(line[match.start("value") :], role)
        elif match["macro"] == "include":
            self.includes.append(line)
        elif match["macro"]:
            builder.blocks += attributes(line)
            alt = regex.match(_ALT, line.text, pos=match.start("options"))
            if match["macro"] == "image" and alt and alt["label"]:
                builder.blocks += label(line[slice(*alt.span("label"))], Escapes(',="]', None))

    def _delimit(self, delimiter: str, style: str) -> None:
        if delimiter in self._open:
            del self._open[self._open.index(delimiter) :]
            self.builder.role = Role.TEXT
        elif delimiter == "|" and regex.search('format="?[ctd]sv', style):
            self._lines.skip_past("|===")
        else:
            self._open.append(delimiter)
            check_nesting(len(self._open))
            if delimiter == "|":
                self.builder.columns, self._width, self._cells = Columns(), _column_count(style), 0

    def _row(self, line: Mapped, cells: list[regex.Match[str]]) -> None:
        builder, self._width = self.builder, self._width or len(cells)
        builder.line(line[: cells[0].start()])
        for cell, end in zip(cells, [*(c.start() for c in cells[1:]), len(line)], strict=True):
            builder.begin(Role.CELL)
            if self._cells % self._width == 0:
                builder.columns.next_row()
            builder.columns.next_cell()
            self._cells += 1
            if cell["style"] not in ("l", "m"):
                builder.line(line[cell.end() : end])

    def _text(self, line: Mapped) -> None:
        builder, opening = self.builder, _OPENING.match(line.text)
        if self._in_table and (cells := list(_CELL.finditer(line.text))):
            self._row(line, cells)
        elif not opening or (builder.in_block and builder.role is Role.TEXT):
            if _VERBATIM.match(self._style):
                self._lines.skip_paragraph()
            else:
                builder.line(line)
        elif opening["caption"] and not builder.in_block:
            builder.whole(line[1:])
            return
        else:
            self._opened(opening, line)
        self._style, self._has_id = "", False

    def _opened(self, opening: regex.Match[str], line: Mapped) -> None:
        builder, rest = self.builder, line[opening.end() :]
        if opening["level"]:
            self._in_header = opening["level"] == "="
            builder.whole(rest, anchor=None if self._has_id or self._in_header else Anchor.HEADING)
        elif _VERBATIM.match(self._style) or (opening["literal"] and builder.role is Role.TEXT):
            self._lines.skip_paragraph()
        else:
            if opening["term"]:
                builder.whole(line[slice(*opening.span("term"))])
            if opening["term"] or opening["item"]:
                builder.begin(Role.ITEM)
            builder.line(line if opening["caption"] else rest)


def include_lines(source: Mapped) -> list[Mapped]:
    """Those outside listings and comments."""
    return _Reader(source).read().includes


def read(source: Mapped) -> list[Block]:
    blocks, source = front_matter(source)
    return blocks + _Reader(source).read().builder.blocks
