"""Typst, on the Pygments lexer with a finer reading of markup mode."""

from typing import Any, ClassVar

import regex
from pygments.lexer import bygroups, include, inherit
from pygments.lexers.typst import TypstLexer
from pygments.token import Comment, Keyword, Name, Punctuation, Text, Token

from virgola.prose.blocks import Block, Builder, Kind, Role, maths_stand_in
from virgola.prose.limits import check_nesting
from virgola.prose.quoting import as_it_stands, string_label
from virgola.text.mapped import Mapped

_Markup = Token.Markup
_ASIDES = {"#footnote", "#heading", "#figure", "#table", "#grid", "#block", "#align", "#quote"}
_SILENT = {"#h", "#v", "#label", "#pagebreak", "#linebreak", "#super", "#sub"}
_ROLES = {_Markup.Heading: Role.TITLE, _Markup.Item: Role.ITEM}
_LABEL_KEY = regex.compile(r"(?r)\b(?:alt|caption|title|subtitle|description|abstract): *")
_IN_PARAGRAPH = r"(?:\\.|[^$\\\n]|\\?\n(?![ \t]*\n))"


class _Lexer(TypstLexer):
    tokens: ClassVar[dict[str, list[Any]]] = {
        "root": [include("markup")],
        "markup": [
            (r"https?://[^\s\[\]<>]*[\w/]", _Markup.Word),
            (r"//.*|/\*(?:[^*/]|\*(?!/)|/(?!\*))*\*/", Comment),
            (r"```(?:[^`]|`(?!``))*```(?!\w)|```.*(?:\n.+)*", _Markup.Listing),
            (rf"`[^`\n]*`|\${_IN_PARAGRAPH}{{0,2000}}\$|[$`]\S*|@[\w:.-]*\w", _Markup.Word),
            (r"#strike\[[^\[\]]{0,2000}\]", Comment),
            (r"\n(?:[ \t]*\n)+", _Markup.Break),
            (r"^([ \t]*)(=+ )", bygroups(Text, _Markup.Heading)),
            (r"^([ \t]*)([-+] |\d+\. |/ [^:\n]{1,200}:)", bygroups(Text, _Markup.Item)),
            (
                r"<[\w:.-]+>|(?<![^\W_])[*_]|[*_](?![^\W_])|\\(?=\S)(?![#$*_@<\[\]`\\/])",
                _Markup.Silent,
            ),
            (r"(\\)(\S)", bygroups(_Markup.Silent, Text)),
            (r"~|\\(?=\s)", _Markup.Space),
            (r"#[a-zA-Z_][\w-]*(?:\.[a-zA-Z_][\w-]*)+(?=\()", Name.Function, "call"),
            include("into_code"),
            (r"\[", Punctuation, "markup"),
            (r"\]", Punctuation, "#pop"),
            (r"[^\n*_$`<@\\#\[\]~/h]+|.|\n", Text),
        ],
        "call": [(r"\(", Punctuation, ("#pop", "code"))],
        # Code that is still open at a new paragraph or heading was left half-typed.
        "code": [
            (r"(?=\n\n[A-Z=])", Text.Whitespace, "#pop"),
            (r"\s", Text.Whitespace),
            (
                r'"(?:\\.|[^"\\\n])*"|\$[^$]{0,2000}\$|```(?:[^`]|`(?!``))*```|`[^`\n]*`',
                Token.String,
            ),
            inherit,
        ],
    }


class _Reader:
    def __init__(self, source: Mapped) -> None:
        self.builder = Builder(source)
        self._open: list[str] = []
        """For each open bracket: `code`, `aside` or `inline`."""
        self._call: tuple[str, int] | None = None
        """The name and start of a call in markup, whose arguments are being read."""
        self._in_statement = False

    def end_block(self, next_role: Role = Role.TEXT) -> None:
        self.builder.end(Kind.FRAGMENT if "aside" in self._open else Kind.PARAGRAPH)
        self.builder.role = next_role

    def close(self) -> None:
        for _ in range(self._open.count("aside")):
            self.builder.end_aside()
        self._open = []
        self.end_block()

    def _bracket(self, sign: str, end: int) -> None:
        in_code = self._open[-1:] == ["code"]
        if sign == "[":
            apart = in_code or self._in_statement or (self._call or ("",))[0] in _ASIDES
            self._open.append("aside" if apart else "inline")
            self._call = self._call if in_code else None
            if apart:
                self.builder.begin_aside()
        elif sign in ("(", "{", "#(", "#{"):
            self._open.append("code")
        elif self._open and self._open.pop() == "aside":
            self.builder.end_aside()
        elif (
            self._call
            and "code" not in self._open
            and self.builder.source.text[end : end + 1] != "["
        ):
            if self._call[0] not in _SILENT | _ASIDES:
                self.builder.read_as(self._call[1], end)
            self._call = None
        check_nesting(len(self._open))

    def token(self, start: int, kind: Any, text: str) -> None:
        builder, end = self.builder, start + len(text)
        in_markup = self._open[-1:] != ["code"]
        if kind in Comment:
            builder.remark(start, end)
        elif kind is Punctuation and text.lstrip("#") in "[](){}":
            self._call = ("", start) if text[0] == "#" else self._call
            self._bracket(text, end)
        elif kind is Text.Whitespace:
            if not text and not in_markup:
                self._open.pop()
            self._in_statement &= not (in_markup and text in ("\n", ""))
        elif kind is Text:
            builder.text(start, end)
            if text == "\n" and builder.role is Role.TITLE:
                self.end_block()
        elif kind in (_Markup.Break, _Markup.Listing, _Markup.Heading, _Markup.Item):
            self.end_block(_ROLES.get(kind, Role.TEXT))
        elif kind is Token.String and text[0] == '"':
            if _LABEL_KEY.match(builder.source.text, 0, start):
                builder.blocks += string_label(builder.source[start:end], as_it_stands)
        elif kind is _Markup.Space:
            builder.read_as(start, end, " ")
        elif kind is Name.Function and text[0] == "#":
            self._call = self._call if "code" in self._open else (text, start)
        elif kind in Keyword and text[0] == "#":
            self._in_statement = True
        elif kind is _Markup.Word or (in_markup and text.startswith("#")):
            builder.read_as(start, end, maths_stand_in(text))


def read(source: Mapped) -> list[Block]:
    reader = _Reader(source)
    for start, kind, text in _Lexer().get_tokens_unprocessed(source.text):
        reader.token(start, kind, text)
    reader.close()
    return reader.builder.blocks
