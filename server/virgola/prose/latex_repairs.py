"""Take from LaTeX what its parser would misread: code, maths and half-typed markup."""

from collections.abc import Iterator, Mapping

import regex

from virgola.prose import latex_macros as macros
from virgola.prose.blocks import maths_stand_in
from virgola.prose.latex_macros import Use
from virgola.prose.limits import check_nesting
from virgola.text.characters import STAND_IN
from virgola.text.edits import Edit
from virgola.text.mapped import Mapped

OPTION = regex.compile(r"\[(?:[^\[\]{}\n]|\n(?!\n)|\{[^{}]*+\}){0,500}+\]|\*|<[\d+,-]++>")
_LOOSE_TITLE = regex.compile(r"(?:<[\d+,-]++>|\[[\w ,=.<>+-]*+\])*+(?P<gap>[ \t]*+\n?[ \t]*+)\{")
_IN_PARAGRAPH = r"(?:\\.|[^\\$\n]|\n(?![ \t]*+\n))"
_SCAN = regex.compile(
    rf"""(?P<comment>%[^\n]*+)
    | (?P<code>\\(?:[vV]erb\*?|mint(?:inline)?\{{\w++\}}|lstinline(?:\[[^\]\n]*+\])?)
        (?P<bar>[^\w\s{{])[^\n]{{0,500}}?(?P=bar)
        | \\(?:url|path|lstinline|mintinline\{{\w++\}})\{{[^{{}}\n]*+\}})
    | (?P<address>(?<=\\href\{{)[^{{}}\n]++)
    | (?P<maths>\$\${_IN_PARAGRAPH}{{0,3000}}+\$\$ | \${_IN_PARAGRAPH}{{1,1000}}+\$
        | \\\[.{{0,3000}}?\\\] | \\\(.{{0,1000}}?\\\))
    | \\(?P<side>begin|end)\ ?\{{(?P<name>[\w@ -]++)(?P<star>\*?)\}}
    | (?P<stray>\$[^\s{{}}]*+ | \\[\[\]()] | \\(?:begin|end)(?![a-zA-Z])(?:\{{[\w*]*+)? | \\\Z)
    | (?P<accent>\\(?:[`'^~=."]|[urHvc](?=\{{))(?:\{{\\?[a-zA-Z]\}}|\\i\b|[a-zA-Z]))
    | (?P<disabled>\\iffalse\b.{{0,20000}}?\\fi\b)
    | \\(?:\L<spaced>|[a-zA-Z]*(?:ref|cite[a-z]*+))\*?(?P<gap>\ ++)(?=[{{\[])
    | \\. | (?P<brace>[{{}}])""",
    regex.VERBOSE | regex.S,
    spaced=macros.WITH_ARGUMENTS,
)


def _repairs(text: str, environments: Mapping[str, Use]) -> Iterator[Edit]:
    """Stand-ins for code and maths, and removal of each delimiter that has no partner.

    The parser would take the rest of the file for the inside of a half-typed one.
    """
    opened: list[tuple[str, Edit]] = []
    never_ended: set[str] = set()
    at = 0
    while token := _SCAN.search(text, at):
        at, removal = token.end(), Edit(*token.span(), "")
        name = token["name"] and token["name"] + token["star"]
        use = environments.get(token["name"])
        if token["side"] == "begin" and use in (Use.WORD, Use.SKIP):
            closer = f"\\end{{{name}}}"
            end = -1 if name in never_ended else text.find(closer, at)
            if end < 0:
                never_ended.add(name)
            if end < 0 or text.find(token[0], at, end) >= 0:
                closer, end = "", text.find("\n\n", at) % (len(text) + 1)
            start, at = token.start(), end + len(closer)
            if token["name"] == "lstlisting" and (options := OPTION.match(text, token.end(), end)):
                yield removal._replace(text="\\lstset")  # Its options may hold a caption.
                start = options.end()
            yield Edit(start, at, maths_stand_in(text[start:at]) if use is Use.WORD else "\\par{}")
        elif token["side"] == "begin" or token["brace"] == "{":
            opened.append((name or "", removal))
            check_nesting(len(opened))
            if name in macros.TITLED_ENVIRONMENTS and (title := _LOOSE_TITLE.match(text, at)):
                yield Edit(*title.span("gap"), "")
        elif token["side"] or token["brace"]:
            if (name or "") not in dict(opened):
                yield removal
                continue
            while (opener := opened.pop())[0] != (name or ""):
                yield opener[1]
        elif token["gap"]:
            yield Edit(*token.span("gap"), "")
        elif token["accent"]:
            yield removal._replace(text=token[0].rstrip("}")[-1] + macros.ACCENTS[token[0][1]])
        elif token["maths"] or token["code"] or token["stray"]:
            yield removal._replace(text=maths_stand_in(token[0]) if token["maths"] else STAND_IN)
        elif token["address"] or token["disabled"]:
            yield removal
    yield from (removal for _, removal in opened)


def repaired(source: Mapped, environments: Mapping[str, Use]) -> Mapped:
    return source.edited(sorted(_repairs(source.text, {**macros.ENVIRONMENTS, **environments})))
