"""LaTeX, on pylatexenc."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import regex
from pylatexenc import latexwalker, macrospec

from virgola.prose import latex_macros as macros
from virgola.prose.blocks import CITATION, Block, Builder, Kind, Role, maths_stand_in
from virgola.prose.columns import Columns
from virgola.prose.limits import check_nesting
from virgola.text.characters import STAND_IN
from virgola.text.edits import Edit, Span
from virgola.text.mapped import Mapped

_IN_PARAGRAPH = r"(?:\\.|[^\\$\n]|\n(?![ \t]*+\n))"
_SCAN = regex.compile(
    rf"""(?P<comment>%[^\n]*+)
    | (?P<code>\\(?:verb\*?|lstinline(?:\[[^\]\n]*+\])?)(?P<bar>[^\w\s{{])[^\n]{{0,500}}?(?P=bar)
        | \\(?:url|path|lstinline|mintinline\{{\w++\}})\{{[^{{}}\n]*+\}})
    | (?P<address>(?<=\\href\{{)[^{{}}\n]++)
    | (?P<maths>\$\${_IN_PARAGRAPH}{{0,3000}}+\$\$ | \${_IN_PARAGRAPH}{{1,1000}}+\$
        | \\\[.{{0,3000}}?\\\] | \\\(.{{0,1000}}?\\\))
    | \\(?P<side>begin|end)\ ?\{{(?P<name>[\w@ -]++)(?P<star>\*?)\}}
    | (?P<stray>\$[^\s{{}}]*+ | \\[\[\]()] | \\(?:begin|end)(?![a-zA-Z])(?:\{{[\w*]*+)? | \\\Z)
    | (?P<accent>\\(?:[`'^~=."]|[urHvc](?=\{{))(?:\{{\\?[a-zA-Z]\}}|\\i\b|[a-zA-Z]))
    | (?P<disabled>\\iffalse\b.{{0,20000}}?\\fi\b)
    | \\. | (?P<brace>[{{}}])""",
    regex.VERBOSE | regex.S,
)
_PLAIN = r"[^\\{}\[\]%<>*]"
_MIDDLE_OF_TEXT = regex.compile(
    rf"(?:%.*+\s*+|\\(?:begin|end) ?\{{.*?\}}|\\(?:[a-zA-Z]++\s*+|[\s\S]))(*SKIP)(*FAIL)"
    rf"|{_PLAIN}\K{_PLAIN}+(?={_PLAIN})"
)
"""The parser takes quadratic time over a run of text, so it gets only the two ends of each."""
_OPTION = regex.compile(r"\[(?:[^\[\]{}\n]|\n(?!\n)|\{[^{}]*+\}){0,500}+\]|\*|<[\d+,-]++>")
_SIGNS = {"~": " ", "``": "“", "''": "”", "`": "‘", "---": "—", "--": "–"}
_SIGN = regex.compile("|".join(_SIGNS))
_BLOCK_END = regex.compile(r"\n[ \t]*+\n|&")
_THREE_WORDS = regex.compile(r"\pL{2} \pL+ \pL{2}")


def _repairs(text: str) -> Iterator[Edit]:
    """Stand-ins for code and maths, and removal of each delimiter that has no partner.

    The parser would take the rest of the file for the inside of a half-typed one.
    """
    opened: list[tuple[str, Edit]] = []
    never_ended: set[str] = set()
    at = 0
    while token := _SCAN.search(text, at):
        at, removal = token.end(), Edit(*token.span(), "")
        name = token["name"] and token["name"] + token["star"]
        is_maths = token["name"] in macros.MATHS_ENVIRONMENTS
        if token["side"] == "begin" and (is_maths or token["name"] in macros.CODE_ENVIRONMENTS):
            closer = f"\\end{{{name}}}"
            end = -1 if name in never_ended else text.find(closer, at)
            if end < 0:
                never_ended.add(name)
            if end < 0 or text.find(token[0], at, end) >= 0:
                closer, end = "", text.find("\n\n", at) % (len(text) + 1)
            at = end + len(closer)
            whole = text[token.start() : at]
            yield Edit(token.start(), at, maths_stand_in(whole) if is_maths else "\\par{}")
        elif token["side"] == "begin" or token["brace"] == "{":
            opened.append((name or "", removal))
            check_nesting(len(opened))
        elif token["side"] or token["brace"]:
            if (name or "") not in dict(opened):
                yield removal
                continue
            while (opener := opened.pop())[0] != (name or ""):
                yield opener[1]
        elif token["accent"]:
            yield removal._replace(text=token[0].rstrip("}")[-1] + macros.ACCENTS[token[0][1]])
        elif token["maths"] or token["code"] or token["stray"]:
            yield removal._replace(text=maths_stand_in(token[0]) if token["maths"] else STAND_IN)
        elif token["address"] or token["disabled"]:
            yield removal
    yield from (removal for _, removal in opened)


class _AdjacentArguments(macrospec.MacroStandardArgsParser):  # type: ignore[misc]
    """Takes the options and groups that touch a macro for its arguments, known macro or not."""

    def parse_args(self, w: Any, pos: int, parsing_state: Any = None) -> tuple[Any, int, int]:
        groups, at = [], pos
        while at < len(w.s) and not w.s[at - 1].isspace():
            if option := _OPTION.match(w.s, at):
                at = option.end()
            elif w.s[at] == "{":
                group, _, length = w.get_latex_braced_group(at, parsing_state=parsing_state)
                groups.append(group)
                at += length
            else:
                break
        return macrospec.ParsedMacroArgs(argspec="{" * len(groups), argnlist=groups), pos, at - pos


@cache
def _context() -> Any:
    context = macrospec.LatexContextDb()
    bare = [macrospec.MacroSpec(name) for name in (*macros.DECLARATIONS, *macros.CHARACTERS)]
    context.add_context_category("bare", macros=bare)
    context.set_unknown_macro_spec(macrospec.MacroSpec("", _AdjacentArguments()))
    context.set_unknown_environment_spec(macrospec.EnvironmentSpec("", _AdjacentArguments()))
    return context


class _Reader:
    def __init__(self, source: Mapped) -> None:
        self.builder = Builder(source)
        self.outline = Mapped.whole(source.text).sub(_MIDDLE_OF_TEXT, "")
        self._environments = ["document"]
        self._in_preamble = bool(regex.search(r"(?m)^[^%\n]*?\\begin\{document\}", source.text))

    def _span(self, node: Any) -> Span:
        return self.outline.source_span(node.pos, min(node.pos + node.len, len(self.outline)))

    def end_block(self) -> None:
        whole = self._environments[-1] in macros.PARAGRAPH_ENVIRONMENTS
        self.builder.end(Kind.PARAGRAPH if whole else Kind.FRAGMENT)

    def walk(self, nodes: list[Any]) -> None:
        for node in nodes:
            start, end = self._span(node)
            if isinstance(node, latexwalker.LatexCommentNode):
                self._comment(start, end)
            elif isinstance(node, latexwalker.LatexEnvironmentNode):
                self._in_preamble &= node.environmentname != "document"
                self._enclosed(node.environmentname.rstrip("*"), node.nodelist)
            elif self._in_preamble:
                if getattr(node, "macroname", "") == "title":
                    self._aside(node.nodeargd.argnlist, Role.TITLE)
            elif isinstance(node, latexwalker.LatexCharsNode):
                self._characters(start, end)
            elif isinstance(node, latexwalker.LatexMacroNode):
                self._macro(node, start, end)
            elif isinstance(node, latexwalker.LatexGroupNode):
                if regex.match(r"\{\\tt(family)?\b", self.builder.source.text, pos=start):
                    self.builder.read_as(start, end)
                else:
                    self.walk(node.nodelist)

    def _comment(self, start: int, end: int) -> None:
        self.builder.remark(start, end)
        if _BLOCK_END.match(self.builder.source.text, self.builder.source.text.find("\n", start)):
            self.end_block()
        else:
            self.builder.read_as(start, end, " ")

    def _characters(self, start: int, end: int) -> None:
        source = self.builder.source
        for boundary in _BLOCK_END.finditer(source.text, start, end):
            self.builder.add(source[start : boundary.start()].sub(_SIGN, _SIGNS.__getitem__))
            self.end_block()
            if boundary[0] == "&":
                self.builder.columns.next_cell()
            start = boundary.end()
        self.builder.add(source[start:end].sub(_SIGN, _SIGNS.__getitem__))

    def _enclosed(self, name: str, nodes: list[Any]) -> None:
        self.end_block()
        outer, self.builder.role = self.builder.role, macros.ROLES.get(name, self.builder.role)
        if macros.ROLES.get(name) is Role.CELL:
            self.builder.columns = Columns()
        self._environments.append(name)
        self.walk(nodes)
        self.end_block()
        self._environments.pop()
        self.builder.role = outer

    def _aside(self, groups: list[Any], role: Role = Role.TEXT) -> None:
        in_preamble, self._in_preamble = self._in_preamble, False
        self.builder.begin_aside(role)
        self._enclosed("aside", groups[-1:])
        self.builder.end_aside()
        self._in_preamble = in_preamble

    def _macro(self, node: Any, start: int, end: int) -> None:
        builder, name = self.builder, node.macroname
        groups = node.nodeargd.argnlist if node.nodeargd else []
        spaced = end - len(node.macro_post_space)
        in_table = name == "\\" and self._environments[-1] not in macros.PARAGRAPH_ENVIRONMENTS
        if name in macros.STYLES:
            self.walk(groups[-1:])
        elif name in macros.HEADINGS:
            self._enclosed("heading", groups[-1:])
        elif name in macros.ASIDES:
            self._aside(groups, macros.ROLES.get(name, Role.TEXT))
        elif name in macros.BREAKS or in_table:
            self.end_block()
            if in_table:
                builder.columns.next_row()
        elif name == "\\":
            builder.line_break(start, spaced)
        elif name in macros.CHARACTERS:
            builder.read_as(start, spaced, macros.CHARACTERS[name])
        elif "cite" in name.lower() and name not in macros.SILENT:
            builder.read_as(
                start, spaced, STAND_IN if name.lower() in macros.NAMED_CITATIONS else CITATION
            )
        elif name not in macros.SILENT and name not in macros.DECLARATIONS:
            builder.read_as(start, spaced)
            if (
                groups
                and name not in macros.CODE
                and _THREE_WORDS.search(self._span(groups[-1]).of(builder.source.text))
            ):
                self._aside(groups)
        builder.text(spaced, end)


def read(source: Mapped) -> list[Block]:
    source = source.edited(sorted(_repairs(source.text)))
    reader = _Reader(source)
    walker = latexwalker.LatexWalker(reader.outline.text, _context(), tolerant_parsing=True)
    reader.walk(walker.get_latex_nodes()[0])
    reader.end_block()
    return reader.builder.blocks
