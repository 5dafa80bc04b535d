"""LaTeX, on pylatexenc."""

from functools import cache
from typing import Any

import regex
from pylatexenc import latexwalker, macrospec

from virgola.prose import latex_macros as macros
from virgola.prose.blocks import CITATION, Block, Builder, Kind, Role
from virgola.prose.columns import Columns
from virgola.prose.latex_definitions import definitions_in
from virgola.prose.latex_macros import NO_MACROS, Macros, Use
from virgola.prose.latex_meanings import Meaning, Own, own_macros
from virgola.prose.latex_repairs import OPTION, repaired
from virgola.prose.quoting import Escapes, label, role_of
from virgola.text.characters import STAND_IN
from virgola.text.edits import Span
from virgola.text.mapped import Mapped

_PLAIN = r"[^\\{}\[\]%<>*]"
_MIDDLE_OF_TEXT = regex.compile(
    rf"(?:%.*+\s*+|\\(?:begin|end) ?\{{.*?\}}|\\(?:[a-zA-Z]++\s*+|[\s\S]))(*SKIP)(*FAIL)"
    rf"|{_PLAIN}\K{_PLAIN}+(?={_PLAIN})"
)
"""The parser takes quadratic time over a run of text, so it gets only the two ends of each."""
_KEYED = regex.compile(
    r"(?<=[\[,]\s*)([\w-]++)\s*+=\s*+(?:\{((?:[^{}]|\{[^{}]*+\})*+)\}|([^,\[\]{}]++)(?=[,\]]))"
)
_WHOLE_SENTENCE = regex.compile(r"(?s)\{\s*+\p{Lu}.*[.!?]\s*+\}")
_SETTINGS = regex.compile(r"\{[\w\s/.,%-]*+=")
_SIGNS = {"~": " ", "``": "“", "''": "”", "`": "‘", "---": "—", "--": "–"}
_SIGN = regex.compile("|".join(_SIGNS))
_BLOCK_END = regex.compile(r"\n[ \t]*+\n|&")
_THREE_WORDS = regex.compile(r"\pL{2} \pL+ \pL{2}")


class _AdjacentArguments(macrospec.MacroStandardArgsParser):  # type: ignore[misc]
    """Takes the options and groups that touch a macro for its arguments, known macro or not."""

    def parse_args(self, w: Any, pos: int, parsing_state: Any = None) -> tuple[Any, int, int]:
        groups, options, at = [], [], pos
        while at < len(w.s) and not w.s[at - 1].isspace():
            if option := OPTION.match(w.s, at):
                options += [option.span()] * option[0].startswith("[")
                at = option.end()
            elif w.s[at] == "{":
                group, _, length = w.get_latex_braced_group(at, parsing_state=parsing_state)
                groups.append(group)
                at += length
            else:
                break
        arguments = macrospec.ParsedMacroArgs(argspec="{" * len(groups), argnlist=groups)
        arguments.options = options
        return arguments, pos, at - pos


@cache
def _context() -> Any:
    context = macrospec.LatexContextDb()
    bare = [macrospec.MacroSpec(name) for name in (*macros.DECLARATIONS, *macros.CHARACTERS)]
    context.add_context_category("bare", macros=bare)
    context.set_unknown_macro_spec(macrospec.MacroSpec("", _AdjacentArguments()))
    context.set_unknown_environment_spec(macrospec.EnvironmentSpec("", _AdjacentArguments()))
    return context


class _Reader:
    def __init__(self, source: Mapped, own: Own) -> None:
        self.builder, self._own = Builder(source), own
        self.outline = Mapped.whole(source.text).sub(_MIDDLE_OF_TEXT, "")
        self._environments = ["document"]
        self._in_preamble = bool(regex.search(r"(?m)^[^%\n]*?\\begin\{document\}", source.text))

    def _span(self, node: Any) -> Span:
        return self.outline.source_span(node.pos, min(node.pos + node.len, len(self.outline)))

    def _holds_paragraphs(self, name: str) -> bool:
        return name in macros.PARAGRAPH_ENVIRONMENTS or name in self._own.environments

    def end_block(self) -> None:
        whole = self._holds_paragraphs(self._environments[-1])
        self.builder.end(Kind.PARAGRAPH if whole else Kind.FRAGMENT)

    def walk(self, nodes: list[Any]) -> None:
        for node in nodes:
            start, end = self._span(node)
            if isinstance(node, latexwalker.LatexCommentNode):
                self._comment(start, end)
            elif isinstance(node, latexwalker.LatexEnvironmentNode):
                self._in_preamble &= node.environmentname != "document"
                self._environment(node.environmentname.rstrip("*"), node)
                self._in_preamble |= node.environmentname == "document"  # TeX reads no further.
            elif self._in_preamble:
                if getattr(node, "macroname", "") in ("title", "subtitle"):
                    self._options(node, is_title=True)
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

    def _options(self, node: Any, is_title: bool) -> None:
        builder, read = self.builder, lambda text: _read(text, self._own)
        for span in getattr(node.nodeargd, "options", ()):
            option = builder.source[slice(*self.outline.source_span(*span))]
            keyed = list(_KEYED.finditer(option.text))
            for pair in keyed:
                if pair[1] != "label" and role_of(pair[1]):
                    text = option[slice(*pair.span(2 if pair[2] is not None else 3))]
                    builder.blocks += label(text, Escapes(",=", None) if pair[3] else None, read)
            if not keyed and (is_title or _THREE_WORDS.search(option.text)):
                builder.blocks += label(option[1:-1], read=read)

    def _environment(self, name: str, node: Any) -> None:
        self._options(node, name in macros.TITLED or self._holds_paragraphs(name))
        for group in node.nodeargd.argnlist if node.nodeargd else ():
            written = self._span(group).of(self.builder.source.text)
            if name in macros.TITLED_ENVIRONMENTS or (
                name not in macros.ROLES and _THREE_WORDS.search(written) and "=" not in written
            ):
                self._aside([group], Role.TITLE)
        self._enclosed(name, node.nodelist)

    def _own_macro(self, meaning: Meaning, groups: list[Any], start: int, end: int) -> None:
        if meaning.use is Use.WORD:
            self.builder.read_as(start, end)
        for group in (groups[at] for at in meaning.arguments if -at <= len(groups)):
            written = self._span(group).of(self.builder.source.text)
            if meaning.use is Use.PROSE and not _WHOLE_SENTENCE.fullmatch(written):
                self.walk([group])
            else:
                self._aside([group])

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
        in_table = name == "\\" and not self._holds_paragraphs(self._environments[-1])
        meaning = self._own.macros.get(name)
        if not meaning or meaning.arguments:
            self._options(node, name in macros.TITLED)
        if meaning:
            self._own_macro(meaning, groups, start, spaced)
        elif name in macros.STYLES:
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
            for group in groups if name not in macros.CODE else ():
                written = self._span(group).of(builder.source.text)
                if _THREE_WORDS.search(written) and not _SETTINGS.match(written):
                    self._aside([group])
        builder.text(spaced, end)


def _read(source: Mapped, own: Own) -> list[Block]:
    reader = _Reader(repaired(source, own.environments), own)
    walker = latexwalker.LatexWalker(reader.outline.text, _context(), tolerant_parsing=True)
    reader.walk(walker.get_latex_nodes()[0])
    reader.end_block()
    return reader.builder.blocks


def read(source: Mapped, setting: Macros = NO_MACROS, preamble: str = "") -> list[Block]:
    defined = definitions_in(source.text)
    defined = preamble if defined in preamble else preamble + defined  # Its parts share one result.
    return _read(source, own_macros(setting, defined, _read))
