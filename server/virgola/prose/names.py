"""The words that a file uses outside its prose, which are therefore likely to be names."""

from collections.abc import Sequence

import numpy as np
import regex

from virgola.prose.blocks import Anchor, Block, Role
from virgola.text.mapped import Mapped

_WORD = regex.compile(r"(?<![\w\\-])-*+\K\w++(?:-\w++)*+")
_FRONT_MATTER = regex.compile(r"(?s)\A\ufeff?\s*+(---|\+\+\+)\s.*?\n(?:\1|\.\.\.)")
_ADDRESS = regex.compile(r"://([^\s/)>\]}\"']*+)([^\s)>\]}\"']*+)")
_PROJECT = regex.compile(
    r"git\w++\.\w++/[\w.-]++/[\w.-]++|/(?:crates?|projects?|packages?)/[\w-]++"
)
_LABEL = regex.compile(
    r"\#[\w-]++|\[[^\[\]\n]++\]|<[\w:. -]++>|\\(?:label|[a-zA-Z]*ref)\{[^{}\n]*+\}"
    r"|`[^`\n]++`_|\.\. _[^:\n]++|:ref:`[^`\n]++`|\b(?:id|name)=\"[^\"\n]*+\""
    r"|xref:[\w#-]++"
)


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def _outside(blocks: Sequence[Block], source: str, content: Mapped | None) -> str:
    """The source, with spaces for all that the blocks read as it is written."""
    prose = Mapped.join(block.prose for block in blocks if block.anchor is not Anchor.LINK)
    points = _code_points(source).copy()
    starts = np.frombuffer(prose.starts, np.intc).clip(max=len(source) - 1)
    points[starts[points[starts] == _code_points(prose.text)]] = ord(" ")
    if content is not None:
        points = np.where(
            np.isin(content.starts, prose.starts), ord(" "), _code_points(content.text)
        )
    kept = np.append(True, (points[1:] != ord(" ")) | (points[:-1] != ord(" ")))
    return (
        points[kept[: len(points)]].astype(np.uint32).tobytes().decode("utf-32-le", "surrogatepass")
    )


def _without_slugs(address: regex.Match[str]) -> str:
    """A path is mostly made from a title, slips and all, unless it names a project."""
    return " ".join(["", address[1], *_PROJECT.findall(address[0])])


def names(blocks: Sequence[Block], source: str, content: Mapped | None = None) -> frozenset[str]:
    """In lower case. Identifiers count only whole, and labels only if no heading has the word.

    `content` is the part that the writer typed, if that is not the whole source.
    """
    rest = _ADDRESS.sub(
        _without_slugs, _FRONT_MATTER.sub("", _outside(blocks, source, content))
    ).lower()
    titles = " ".join(block.prose.text for block in blocks if block.role is Role.TITLE).lower()
    labels = {*_WORD.findall(" ".join(_LABEL.findall(rest)))} - {*_WORD.findall(titles)}
    return frozenset({*_WORD.findall(_LABEL.sub(" ", rest)), *labels})
