"""The grid and simple tables of reStructuredText, which its tree-sitter grammar does not parse."""

from collections.abc import Iterator, Sequence

import regex

from virgola.prose.columns import Columns
from virgola.text.edits import Edit
from virgola.text.mapped import Mapped

_GRID_BORDER = r" *+\+(?:[-=]++\+)++ *+$\n?"
_SIMPLE_BORDER = r" *+=++(?: ++=++)++ *+$\n?+"
TABLE = regex.compile(
    rf"(?m)^{_GRID_BORDER}(?: *+[+|].*+\n?)++"
    rf"|^{_SIMPLE_BORDER}(?:.*+\n){{1,300}}?{_SIMPLE_BORDER}(?!.*\S)"
)
_BORDER = regex.compile(r"[-=+ ]*+\n?")
_PADDING = regex.compile(r" ++(?=\|)| {2,}+(?=\S)|$", regex.M)


def cells(table: Mapped, columns: Columns) -> Iterator[Mapped]:
    """The text of each cell. Only in a grid does a cell go on over several lines."""
    lines = table.lines()
    grid = "+" in lines[0].text
    edges = [match.start() for match in regex.finditer(r"\+" if grid else "=+", lines[0].text)]
    row: dict[int, list[Mapped]] = {}
    for line in lines:
        border = _BORDER.fullmatch(line.text)
        if border or not grid:
            for edge in edges:
                if edge in row:
                    yield Mapped.join(row[edge])
                columns.next_cell()
            columns.next_row()
            row = {}
        if not border:
            # Where a cell spans columns, the text runs through the edge.
            cuts = [e for e in edges if e == 0 or line.text[e - 1 + grid : e + grid] == " |"[grid]]
            for start, end in zip(cuts, [*cuts[1:], len(line)], strict=False):
                if text := line[start + grid : end].stripped():
                    row.setdefault(start, []).extend([text, line.read_as(end - 1, len(line), "\n")])


def keep_columns(source: str, edits: Sequence[Edit]) -> list[Edit] | None:
    """Give or take padding, so that the columns after a fix stay where they are."""
    growth = sum(len(edit.text) - (edit.end - edit.start) for edit in edits)
    padding = _PADDING.search(source, edits[-1].end)
    if padding is None or "\n" in source[edits[0].start : edits[-1].end]:
        return None
    if not padding[0] or not growth:
        return list(edits)
    if growth >= len(padding[0]):
        return None
    return [*edits, Edit(padding.end() - max(growth, 0), padding.end(), " " * -growth)]
