"""Emacs's Org mode."""

import regex

from virgola.prose.blocks import Anchor, Block, Kind, Role
from virgola.prose.columns import Columns
from virgola.prose.lines import LineBuilder, Lines
from virgola.prose.quoting import role_of
from virgola.text.mapped import Mapped

_BRACKETS = r"(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]{0,500}+\]){0,500}+\]){1,2000}+"
_UP_TO_MARK = r"""(?!\s)(?:(?!(?<!\s)(?P=mark)(?![^-\s.,;:!?'")}\[\pP])).){1,300}+"""
_INLINE = regex.compile(
    rf"""(?sx)\[\[(?:[*\#]?(?P<link>[^\[\]:]{{1,500}}+)|[^\[\]]{{1,2000}}+)\]
        (?:\[(?P<text>[^\[\]]{{1,1000}}+)\])?\]
    | \[fn:[\w-]*+:(?P<note>{_BRACKETS})\]
    | (?P<gone>\[fn:[\w-]++\] | <<[^<>]{{1,200}}+>> | \\\\(?=\s|$) | \[\d*+(?:%|/\d*+)\])
    | \[cite[\w/-]*+:[^\[\]]{{1,500}}+\] | [<\[]\d{{4}}-\d\d-\d\d[^<>\[\]]{{0,40}}+[>\]]
    | \b(?:src|call)_[\w-]++(?:\[[^\[\]]*+\])?(?:\{{[^{{}}]*+\}}|\([^()]*+\))
    | \{{\{{\{{[^{{}}]*+\}}\}}\}} | @@\w++:[^@]*+@@ | \bhttps?://\S*[\w/]
    | \\\(.{{1,300}}?\\\) | \\\[.{{1,1000}}?\\\] | \$\$[^$]{{1,1000}}+\$\$
    | (?<![\w$])\$(?!\s)[^$]{{1,300}}+(?<!\s)\$(?!\w)
    | (?<![^-\s('"{{\pP])(?:(?P<mark>[=~]){_UP_TO_MARK} | (?P<mark>[*/_])(?P<text>{_UP_TO_MARK})
        | (?P<mark>\+)(?P<gone>{_UP_TO_MARK}))(?<!\s)(?P=mark)(?!\w)
    """
)
_LINE = regex.compile(
    r"""(?x)\*++\ ++(?:(?:TODO|DONE|NEXT|WAITING|CANCELL?ED|COMMENT)\b\ *+)?(?:\[\#\w\]\ *+)?
        (?P<heading>.*?)(?:[ \t]:[\w@\#%:]++(?<=:))?
    | [ \t]*+(?:
      (?i:\#\+begin_(?P<verbatim>src|example|export|comment|latex|html)\b.*+)
    | (?i:\#\+(?P<key>[\w-]++)(?:\[.*?\])?:\s*+(?P<value>.*+)) | \#\+.*+ | (?P<comment>\#)(?:\s.*+)?
    | (?P<drawer>(?i::(?:properties|logbook|results):)) | :[\w-]++: | :(?:\ .*+)?
    | (?:SCHEDULED|DEADLINE|CLOSED|CLOCK):.*+ | -{5,}+ | %%\(.*+ | [|+]-.*+ | (?P<row>\|).*+
    | \\begin\{(?P<environment>[\w*]++)\}(?!.*\\end\{).*+ | \\begin\{.*+
    | (?:(?:[-+*]|\d++[.)])(?:\ ++|$)(?:\[@\d++\]\ )?(?:\[[\ Xx-]\]\ )?
            (?:(?P<term>.{1,200}?)\ ::(?!\S))?
        | \[fn:[\w-]++\])(?P<item>.*+)
    )"""
)
_SHOWN = regex.compile(r"(?<=\s):(?:alt|title) ++((?:[^ ]| (?!:))++)")
_CELL = regex.compile(r"\|([^|]*+)")


def _row(builder: LineBuilder, line: Mapped) -> None:
    builder.columns.next_row()
    for cell in _CELL.finditer(line.text):
        builder.columns.next_cell()
        builder.whole(line[slice(*cell.span(1))], Role.CELL)


def _markup(builder: LineBuilder, lines: Lines, match: regex.Match[str], line: Mapped) -> None:
    builder.begin()
    if match["heading"]:
        builder.whole(line[slice(*match.span("heading"))], anchor=Anchor.HEADING)
    elif match["verbatim"]:
        lines.skip_past(f"#+end_{match['verbatim']}")
    elif match["environment"]:
        lines.skip_past(f"\\end{{{match['environment']}}}")
    elif match["drawer"]:
        lines.skip_past(":end:")
    elif match["comment"]:
        builder.blocks.append(Block(line, Kind.REMARK))
    elif match["value"] and (role := role_of(match["key"])):
        builder.whole(line[match.start("value") :], role)
    elif match["value"] and match["key"].lower().startswith("attr_"):
        for shown in _SHOWN.finditer(line.text):
            builder.whole(line[slice(*shown.span(1))])
    elif match["row"]:
        _row(builder, line)
    elif match["item"] is not None:
        if match["term"]:
            builder.whole(line[slice(*match.span("term"))])
        builder.begin(Role.ITEM)
        builder.line(line[match.start("item") :])


def read(source: Mapped) -> list[Block]:
    builder, lines = LineBuilder(source, _INLINE), Lines(source)
    are_results = False
    for line in lines:
        match = _LINE.fullmatch(line.text)
        if are_results and line and not (match and (match["verbatim"] or match["drawer"])):
            lines.skip_paragraph()
        elif match:
            _markup(builder, lines, match, line)
        elif line:
            if builder.role is Role.ITEM and not line.text[0].isspace():
                builder.begin()
            builder.line(line)
        else:
            builder.begin()
            builder.columns = Columns()
        are_results = bool(match and (match["key"] or "").lower() == "results")
    builder.end()
    return builder.blocks
