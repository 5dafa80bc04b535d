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
    rf"""(?sx)\\\S | &\#?\w{{1,31}};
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
    | (?P<condition>ifn?def)::[^\[]*+\[(?P<shown>(?![:\[=]).+)\]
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


def _column_styles(style: str) -> list[str]:
    """The last sign of each column's specifier, as in `cols="2*,1m"`."""
    if not (match := _COLUMNS.search(style)):
        return []
    columns, styles = regex.split("[,;]", match[1] or match[2] or ""), []
    for column in map(str.strip, columns):
        times = regex.match(r"(\d{1,2})(\*|$)", column)
        styles += [column[-1:]] * (
            int(times[1]) if times and (times[2] or len(columns) == 1) else 1
        )
    return styles


class _Reader:
    def __init__(self, source: Mapped) -> None:
        self.builder, self._lines = LineBuilder(source, _INLINE), Lines(source)
        self._style = ""
        """The line of attributes that stands above the next block."""
        self._open: list[str] = []
        self._columns: list[str] = []
        self._cells, self._in_code_cell = 0, False
        self._in_header = self._has_id = False
        self._previous = ""
        self.includes: list[Mapped] = []

    def read(self) -> "_Reader":
        for line in self._lines:
            match = _LINE.fullmatch(line.text)
            if not line:
                self._in_header = False
                self.builder.begin(Role.CELL if self._in_table else Role.TEXT)
            elif match:
                self._markup(match, line)
            elif not self._in_header:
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
        if match["shown"] and "::" not in match["shown"]:
            builder.line(line[slice(*match.span("shown"))])
        if match["comment"] or match["condition"]:
            return
        underlines = line.text[0] in "=-~^" and len(line) > 4 and line.text not in self._open
        if builder.in_block and underlines and abs(len(line) - len(self._previous)) < 2:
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
        elif match["value"]:
            value = self._value(line[match.start("value") :])
            if role := role_of(match["key"]):
                builder.whole(value, role)
        elif match["macro"] == "include":
            self.includes.append(line)
        elif match["macro"]:
            builder.blocks += attributes(line)
            alt = regex.match(_ALT, line.text, pos=match.start("options"))
            if match["macro"] == "image" and alt and alt["label"]:
                builder.blocks += label(line[slice(*alt.span("label"))], Escapes(',="]', None))

    def _value(self, first: Mapped) -> Mapped:
        """An attribute's value goes on after each line that ends in a backslash."""
        parts = [first]
        while parts[-1].text.endswith(" \\") and (line := next(iter(self._lines), None)):
            parts[-1:] = [parts[-1][:-1], line]
        return Mapped.join(parts)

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
                self.builder.columns, self._columns = Columns(), _column_styles(style)
                self._cells, self._in_code_cell = 0, False

    def _row(self, line: Mapped, cells: list[regex.Match[str]]) -> None:
        builder, self._columns = self.builder, self._columns or [""] * len(cells)
        if not self._in_code_cell:
            builder.line(line[: cells[0].start()])
        for cell, end in zip(cells, [*(c.start() for c in cells[1:]), len(line)], strict=True):
            builder.begin(Role.CELL)
            if not (column := self._cells % len(self._columns)):
                builder.columns.next_row()
            builder.columns.next_cell()
            self._cells += 1
            self._in_code_cell = (cell["style"] or self._columns[column]) in ("l", "m")
            if not self._in_code_cell:
                builder.line(line[cell.end() : end])

    def _text(self, line: Mapped) -> None:
        builder, opening = self.builder, _OPENING.match(line.text)
        if self._in_table and (cells := list(_CELL.finditer(line.text))):
            self._row(line, cells)
        elif self._in_table and self._in_code_cell:
            return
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
