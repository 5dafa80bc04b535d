"""The macros and environments that a LaTeX document defines."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

_GROUP = r"\{(?:[^{}\\]|\\.){0,2000}+\}"
for _ in range(4):
    _GROUP = rf"\{{(?:[^{{}}\\]|\\.|{_GROUP}){{0,2000}}+\}}"
_NAME = r"\{?\s*+\\(?P<macro>[a-zA-Z]++)\s*+\}?\s*+"
_COUNT = r"(?:\[(?P<count>\d)\]\s*+(?:\[[^\[\]]{0,200}+\]\s*+)?)?"
_DEFINITION = regex.compile(
    rf"""(?sx)(?:\\[\\%]|%[^\n]*+)(*SKIP)(*FAIL)
    | \\(?:(?:new|renew|provide)command|DeclareRobustCommand)\*?\s*+{_NAME}{_COUNT}
        (?P<body>{_GROUP})
    | \\(?:New|Renew|Provide|Declare)DocumentCommand\s*+{_NAME}(?P<signature>{_GROUP})\s*+
        (?P<body>{_GROUP})
    | \\g?def\s*+\\(?P<macro>[a-zA-Z]++)\s*+(?:\#(?P<count>\d))*+(?P<body>{_GROUP})
    | \\(?:re)?newenvironment\*?\s*+\{{(?P<environment>\w++)\}}\s*+{_COUNT}(?P<body>{_GROUP})
    | \\(?P<maker>newtheorem|declaretheorem|lstnewenvironment|DefineVerbatimEnvironment|newminted
        |newtcblisting|excludecomment)\*?(?:\[(?P<alias>[^\[\]]{{0,200}}+)\])?
        \{{(?P<environment>\w++)\}}"""
)


class Definition(NamedTuple):
    name: str
    maker: str
    """`macro`, `environment`, or the command that makes a special kind of environment."""
    arguments: int
    body: str


def definitions_in(source: str) -> str:
    """Their text alone, to be read together with another part of the document."""
    return "".join(f"{match[0]}\n" for match in _DEFINITION.finditer(source)).replace("\r\n", "\n")


def definitions(source: str) -> Iterator[Definition]:
    for match in _DEFINITION.finditer(source):
        name = match["macro"] or match["environment"]
        if match["maker"] == "newminted":
            name = match["alias"] or f"{name}code"
        signature = regex.sub(_GROUP, "", (match["signature"] or "{}")[1:-1])
        count = int(match["count"] or 0) + sum(map(str.isalpha, signature))
        maker = match["maker"] or ("macro" if match["macro"] else "environment")
        yield Definition(name, maker, count, (match["body"] or "{}")[1:-1])
