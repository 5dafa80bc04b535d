"""How to read a document's own LaTeX macros: as the project says, or as their bodies show."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import regex

from virgola.prose import latex_macros as macros
from virgola.prose.blocks import Block, Kind
from virgola.prose.latex_definitions import Definition, definitions
from virgola.prose.latex_macros import Macros, Use
from virgola.text.characters import STAND_IN
from virgola.text.mapped import Mapped

_PROBE = "Probeword"
_SHOWN = regex.compile(rf"{_PROBE}\d|[\w{STAND_IN}]")
_SETS_A_NAME = regex.compile(r"\\(?:texts[cf]|scshape|sffamily|ttfamily)\b")
_SETS_CODE = regex.compile(r"\$|\\(?:math|ensuremath|texttt|verb|lst|mint|url|\w*ref\b|\w*cite)")


class Meaning(NamedTuple):
    use: Use
    arguments: tuple[int, ...] = ()
    """Those that hold prose, counted from the last, which is -1."""


class Own(NamedTuple):
    macros: dict[str, Meaning]
    environments: dict[str, Use]


Read = Callable[[Mapped, Own], list[Block]]


def _meaning(definition: Definition, own: Own, read: Read) -> Meaning | None:
    """Read the body with a word for each argument, and see what becomes of those words."""
    body, count = definition.body, definition.arguments
    blocks = read(Mapped.whole("<" + regex.sub(r"#(\d)", rf"{_PROBE}\1", body) + ">"), own)
    texts = [block.prose.text for block in blocks if block.kind is not Kind.REMARK]
    shown = _SHOWN.findall("".join(texts))
    in_sentence = _SHOWN.findall("".join(t for t in texts if t[0] == "<" or t[-1] == ">"))
    prose = tuple(n - count - 1 for n in range(1, count + 1) if f"{_PROBE}{n}" in shown)
    if not count:
        return None if shown else Meaning(Use.PROSE, (-1,))  # A switch, such as a colour.
    if not shown:
        return Meaning(Use.SKIP)
    if not prose:
        # Inside a macro that is not known, an argument may still be prose.
        inner = {*regex.findall(r"\\([a-zA-Z]++)", body)} - {*own.macros}
        is_unknown = inner - macros.KNOWN - macros.CODE - macros.SILENT
        return (
            None
            if is_unknown and "#" in body and not _SETS_CODE.search(body)
            else Meaning(Use.WORD)
        )
    if _SETS_A_NAME.search(body):
        return None
    if len(shown) == len(texts) == 1:
        return Meaning(Use.PROSE, prose)
    return Meaning(Use.WORD if in_sentence else Use.ASIDE, prose)


def _environment_use(definition: Definition) -> Use | None:
    if definition.maker != "environment":
        return Use.PROSE if "theorem" in definition.maker else Use.SKIP
    inner = regex.findall(r"\\(?:begin\{)?([a-zA-Z]++)", definition.body.replace("\\[", "\\math"))
    return next(filter(None, map(macros.ENVIRONMENTS.get, inner)), None)


@lru_cache(maxsize=4)
def own_macros(setting: Macros, defined: str, read: Read) -> Own:
    """The project's setting overrules what the definitions show."""
    uses = zip((Use.PROSE, Use.WORD, Use.SKIP), setting, strict=True)
    said = {name: use for use, names in uses for name in names}
    own = Own({"texorpdfstring": Meaning(Use.PROSE, (-2,))}, dict(said))
    own.macros.update(
        {name: Meaning(use, (-1,) * (use is Use.PROSE)) for name, use in said.items()}
    )
    for definition in dict.fromkeys(definitions(defined)):
        name = definition.name
        if name in said:
            continue
        if definition.maker != "macro":
            if use := _environment_use(definition):
                own.environments[name] = use
        elif name not in macros.KNOWN and (meaning := _meaning(definition, own, read)):
            own.macros[name] = meaning
    return own
