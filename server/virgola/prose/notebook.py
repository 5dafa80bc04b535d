"""Jupyter notebooks. Offsets are those of the JSON, so a fix changes no other byte of it."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

import regex

from virgola.errors import InputError
from virgola.prose.blocks import Block
from virgola.prose.formats import Format, find_format
from virgola.prose.limits import check_nesting
from virgola.prose.quoting import unescaped, within
from virgola.prose.tidy import as_saved_plainly
from virgola.text.edits import Edit, Span
from virgola.text.findings import Finding, Fix
from virgola.text.mapped import Mapped
from virgola.text.positions import LineIndex

_STRING = regex.compile(r'"(?:[^"\\]++|\\.)*+(?:"(?P<key>\s*+:)?)?', regex.S)
_OTHER_LANGUAGE = regex.compile(r"\s*+%%(?!time|capture|prun)")
_MAGIC = regex.compile(r"(?m)^[ \t]*+[%!].*+")


class _Cell(NamedTuple):
    type: str
    text: Mapped


def _placed(source: str) -> Any:
    """The JSON's value, in which each string but the keys holds its own start and end."""
    signs = regex.findall(r"[\[\]{}]", _STRING.sub("", source))
    check_nesting(max(accumulate(1 if sign in "[{" else -1 for sign in signs), default=0))
    try:
        json.loads(source)
    except ValueError as error:
        raise InputError(f"it is not valid JSON, as a notebook must be: {error}") from error
    return json.loads(
        _STRING.sub(lambda s: s[0] if s["key"] else f'"{s.start()} {s.end()}"', source)
    )


def _parse(source: Mapped) -> tuple[list[_Cell], str]:
    """The cells, and the language of the code."""

    def string(place: str) -> Mapped:
        start, end = map(int, place.split())
        return unescaped(source[start + 1 : end - 1])

    notebook, cells = _placed(source.text), []
    try:
        for cell in notebook["cells"]:
            lines = cell["source"] if isinstance(cell["source"], list) else [cell["source"]]
            text = as_saved_plainly(Mapped.join(map(string, lines)))
            cells.append(_Cell(string(cell["cell_type"]).text, text))
        about = notebook.get("metadata", {})
        name = about.get("kernelspec", {}).get("language") or about.get("language_info", {}).get(
            "name"
        )
        return cells, string(name).text.lower() if name else "python"
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError("it is not a notebook of format 4: save it again in Jupyter") from error


def _escaped(source: str, edits: Sequence[Edit]) -> list[Edit]:
    """Some programs write a notebook in ASCII alone."""
    in_ascii = source.isascii() and "\\u" in source
    return [e._replace(text=json.dumps(e.text, ensure_ascii=in_ascii)[1:-1]) for e in edits]


def read(source: Mapped) -> list[Block]:
    from virgola.prose import code, markdown, metadata  # Other formats never need them all.

    if not source.text.strip():
        return []
    cells, language = _parse(source)
    kernel = find_format(None, language.replace("++", "pp").replace("#", "sharp"))
    blocks = []
    for type, text in cells:
        if type == "markdown":
            blocks += markdown.read(text)
        elif type == "raw":
            blocks += metadata.front_matter(text, markdown.read_body)[0]
        elif kernel and kernel.lexer and not _OTHER_LANGUAGE.match(text.text):
            blocks += code.read(kernel.lexer, text.sub(_MAGIC, ""))
    return within(blocks, _escaped)


class InCell(NamedTuple):
    number: int
    """Counted from 1, over cells of every kind."""
    lines: LineIndex
    finding: Finding
    """With offsets into the cell's text."""


@lru_cache(maxsize=1)
def _numbered_cells(source: str) -> list[tuple[int, Mapped, LineIndex]]:
    cells, _ = _parse(as_saved_plainly(Mapped.whole(source)))
    return [
        (n, cell.text, LineIndex(cell.text.text)) for n, cell in enumerate(cells, 1) if cell.text
    ]


def cells_text(source: str, format: Format) -> Mapped | None:
    """A notebook without its JSON and its outputs. None in any other format."""
    if format.module != "notebook" or not source.strip():
        return None
    texts = (text for _, text, _ in _numbered_cells(source))
    return Mapped.join(part for t in texts for part in (t, t.read_as(len(t), len(t), "\n")))


def in_cell(source: str, format: Format, finding: Finding) -> InCell | None:
    """A finding in a notebook's file as its writer sees it. None in any other format."""
    if format.module != "notebook":
        return None
    cells = _numbered_cells(source)
    number, text, lines = cells[
        bisect_right(cells, finding.span.start, key=lambda c: c[1].starts[0]) - 1
    ]

    def moved(span: Span) -> Span:
        return Span(*(bisect_left(text.starts, offset) for offset in span))

    def own(fix: Fix) -> Fix:
        edits = (e for e in fix.edits if e.span.touches(text.source_span(0, len(text))))
        return replace(
            fix, edits=tuple(Edit(*moved(e.span), json.loads(f'"{e.text}"')) for e in edits)
        )

    return InCell(
        number,
        lines,
        replace(finding, span=moved(finding.span), fixes=tuple(map(own, finding.fixes))),
    )
