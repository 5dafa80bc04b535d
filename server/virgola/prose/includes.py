"""The files that a document names as parts of itself."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import regex

from virgola.prose.formats import Format
from virgola.prose.latex_repairs import repaired
from virgola.prose.tidy import as_saved_plainly
from virgola.text.mapped import Mapped

_LATEX = regex.compile(
    r"""(?x)(?:\\[\\%]|%.*+)(*SKIP)(*FAIL)
    | \\(?:input|include|subfile(?:include)?|(?P<optional>InputIfFileExists))
        \s*+\{(?P<name>[^{}]++)\}
    | \\input\ ++(?P<name>[\w./-]++)
    | \\(?:sub)?(?:import|inputfrom|includefrom)\*?\s*+\{(?P<folder>[^{}]*+)\}
        \s*+\{(?P<name>[^{}]++)\}
    | \\IfFileExists\{(?P<tested>[^{}]++)\}"""
)
_NOT_TEX_PROSE = regex.compile(
    r"(?i).*\.(?:sty|cls|cfg|def|clo|fd|bbl|aux|toc|ind|pgf|tikz|(?:pdf|eps)_tex|pdf_t|pstex_t)"
    r"|(?:glyphtounicode|epsf|xy|xypic|amssym|pdfcolor|binhex|insbox|supp-pdf)(?:\.tex)?|.*[#|].*"
)
"""Pictures, what TeX itself writes or brings, a macro's parameter and a program's output."""
_TYPST = regex.compile(
    r"""(?sx)(?:https?://|//[^\n]*+|/\*(?:[^*/]|\*(?!/)|/(?!\*))*+\*/|```(?:[^`]|`(?!``))*+```
        |`[^`\n]*+`|\\.)(*SKIP)(*FAIL)
    | (?:\#|[{(;]\s*+|\n[ \t]++)include\s*+\(?"(?P<name>[^"\n@]++)"(?!\s*+\+)"""
)
_RST = regex.compile(
    r"""(?mx)^(?P<indent>\ *+)(?:(?!\.\.\ ).*::|\.\.\ (?:code|code-block|sourcecode)::.*+|\.\.)
        \ *+\n
        (?:(?P=indent)\ .*+\n?|\ *+\n)*+(*SKIP)(*FAIL)
    | ^\ *+\.\.\ ++include::\ ++(?P<name>[^<\s].*+)(?!(?:\n\ ++:.*+)*?\n\ ++:(?:literal|code):)"""
)
_ASCIIDOC = regex.compile(r"include::(?P<name>[^\[]++)\[(?P<optional>.*\boptional\b)?")
_ATTRIBUTE = regex.compile(r"(?m)^:([\w-]++): ++(.*\S)")
_ORG = regex.compile(r'(?mi)^[ \t]*+#\+include: ++"(?P<name>[^"\n:]++)[^"\n]*+"(?! ++(?:src|ex))')

WITH_INCLUDES = ("latex", "typst", "rst", "asciidoc", "org")


class Include(NamedTuple):
    at: int
    name: str
    optional: bool = False
    imported: bool = False
    """LaTeX's `\\import` makes the file's own folder the first place for the names in it."""


def attributes_of(source: str) -> dict[str, str]:
    """AsciiDoc's attributes, with which it writes paths."""
    return dict(_ATTRIBUTE.findall(source))


def _latex(source: Mapped) -> Iterator[Include]:
    source, tested = repaired(source, {}), set()
    for match in _LATEX.finditer(source.text):
        name, folder = (match["name"] or "").strip().strip('"'), (match["folder"] or "").strip()
        if match["tested"]:
            tested.add(match["tested"].removesuffix(".tex"))
        elif not _NOT_TEX_PROSE.fullmatch(name):
            optional = bool(match["optional"]) or name.removesuffix(".tex") in tested
            path = f"{folder.rstrip('/')}/{name}" if folder else name
            yield Include(source.starts[match.start()], path, optional, bool(folder))


def _asciidoc(source: Mapped, attributes: Mapping[str, str]) -> Iterator[Include]:
    from virgola.prose.asciidoc import include_lines  # A reader waits until it is needed.

    known = {"docdir": ".", **attributes}
    for line in include_lines(source):
        if match := _ASCIIDOC.match(line.text):
            name = regex.sub(r"\{([\w-]++)\}", lambda m: known.get(m[1], m[0]), match["name"])
            name = regex.sub(r"^(partial|page|example)\$", r"\1s/", name)  # Antora's folders.
            yield Include(line.starts[0], name, bool(match["optional"]))


def includes(source: str, format: Format, attributes: Mapping[str, str]) -> list[Include]:
    """In the order of the text, without those in comments and listings."""
    clean = as_saved_plainly(Mapped.whole(source))
    if format.module == "latex":
        return list(_latex(clean))
    if format.module == "asciidoc":
        return list(_asciidoc(clean, attributes))
    pattern = {"typst": _TYPST, "rst": _RST, "org": _ORG}.get(format.module)
    found = pattern.finditer(clean.text) if pattern else ()
    return [Include(clean.starts[match.start("name")], match["name"].strip()) for match in found]
