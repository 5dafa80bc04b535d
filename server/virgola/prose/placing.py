"""Turn an edit of a sentence into edits of the source that leave its markup as it is."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate

import regex

from virgola.prose.blocks import Block
from virgola.text.characters import CJK
from virgola.text.edits import Edit
from virgola.text.mapped import Mapped

_UNIT = regex.compile(rf"[^\W{CJK}]+|.", regex.S)


def _markup_before(prose: Mapped, at: int, source: str) -> bool:
    """Whether something other than prose stands between characters `at - 1` and `at`."""
    if at == 0:
        return bool(source[max(prose.starts[0] - 1, 0) : prose.starts[0]].strip())
    if at == len(prose):
        return bool(source[prose.ends[-1] : prose.ends[-1] + 1].strip())
    return prose.ends[at - 1] != prose.starts[at]


def _inside_character(prose: Mapped, at: int) -> bool:
    """Whether `at` splits text that was read from one piece of markup, such as `\\dots`."""
    return 0 < at < len(prose) and prose.ends[at - 1] > prose.starts[at]


def _insertion(prose: Mapped, at: int, text: str) -> Edit:
    """Letters join the word that they extend. Marks and whole words stay outside its markup."""
    before, after = prose.text[at - 1 : at], prose.text[at : at + 1]
    extends_before = before.isalnum() and (text[0].isalnum() or text[0] == "'")
    extends_after = after.isalnum() and text[-1].isalnum()
    clings_before = extends_before or not after or (before == " " and not extends_after)
    point = prose.ends[at - 1] if clings_before else prose.starts[at]
    return Edit(point, point, text)


def _in_one_piece(prose: Mapped, edit: Edit, source: str, join_lines: bool) -> Edit | None:
    if _inside_character(prose, edit.start) or _inside_character(prose, edit.end):
        return None
    if edit.start == edit.end:
        return _insertion(prose, edit.start, edit.text)
    if any(_markup_before(prose, at, source) for at in range(edit.start + 1, edit.end)):
        return None
    edges = [_markup_before(prose, at, source) for at in edit.span]
    # A deletion must not leave markup empty, nor pull a word up against it.
    if not edit.text and (any if edit.span.of(prose.text) == " " else all)(edges):
        return None
    for at in range(edit.start, edit.end):
        space = prose.source_span(at, at + 1).of(source) if prose.text[at] == " " else " "
        if space.strip(" \t\xa0") and not (join_lines and space.isspace() and not any(edges)):
            return None
    return Edit(*prose.source_span(*edit.span), edit.text)


def _equivalents(edit: Edit, text: str) -> Iterator[Edit]:
    """The edit, then the other places where deleting as much leaves the same text."""
    yield edit
    start, end = edit.span
    while not edit.text and start and text[start - 1] == text[end - 1]:
        start, end = start - 1, end - 1
        yield Edit(start, end, "")
    start, end = edit.span
    while not edit.text and end < len(text) and text[start] == text[end]:
        start, end = start + 1, end + 1
        yield Edit(start, end, "")


def _place_whole(prose: Mapped, edit: Edit, source: str, join_lines: bool) -> Edit | None:
    options = (_in_one_piece(prose, e, source, join_lines) for e in _equivalents(edit, prose.text))
    return next(filter(None, options), None)


def _by_word(edit: Edit, text: str) -> list[Edit]:
    old, new = _UNIT.findall(edit.span.of(text)), _UNIT.findall(edit.text)
    at = list(accumulate(map(len, old), initial=edit.start))
    if len(old) == len(new):
        parts = [Edit(at[i], at[i + 1], unit) for i, unit in enumerate(new) if unit != old[i]]
    else:
        changes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        parts = [
            Edit(at[i], at[j], "".join(new[k:m])) for op, i, j, k, m in changes if op != "equal"
        ]
    return [part.trimmed(text) for part in parts]


def place(prose: Mapped, edit: Edit, source: str) -> tuple[Edit, ...] | None:
    """The smallest edits of `source` that make `prose` read as edited, or None if none is safe."""
    if whole := _place_whole(prose, edit.trimmed(prose.text), source, join_lines=False):
        return (whole,)
    placed: list[Edit] = []
    for part in _by_word(edit, prose.text):
        found = _place_whole(prose, part, source, False) or _place_whole(prose, part, source, True)
        if not found or (placed and found.start < placed[-1].end):
            return None
        placed.append(found)
    return tuple(placed)


def place_in(block: Block, edit: Edit, source: str) -> Sequence[Edit] | None:
    """The same for an edit of a block's prose, with what the block's layout or quotes need."""
    placed = place(block.prose, edit, source)
    return block.refit(source, placed) if placed and block.refit else placed
