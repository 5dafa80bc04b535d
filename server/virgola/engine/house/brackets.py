"""A bracket or a quotation mark that is opened and never closed."""

from collections.abc import Iterator, Sequence

import regex

from virgola.engine.document import Document
from virgola.engine.house.remark import Remark
from virgola.prose.blocks import Block, Kind, by_block_text
from virgola.prose.sentences import Sentence
from virgola.text.characters import STAND_IN
from virgola.text.edits import Span

_BRACKETS, _QUOTES = ("([（［【", ")]）］】"), ("“«「『《", "”»」』》")
"""Any closing mark of a kind will do, for [0, 1) and for widths that do not match."""
_WORD_NEXT = rf"(?=[\w{STAND_IN}])"
_MARK = regex.compile(
    rf"""(?x)
      (?P<bracket> (?<![^\s"“]) [(\[] (?=["“]?[\w{STAND_IN}]) | [（［【] )
    | (?P<quote> (?<![^\s(\[]) " {_WORD_NEXT} | “ {_WORD_NEXT} | [«「『《] (?=\ ?[\w{STAND_IN}]) )
    | (?P<unbracket> [{regex.escape(_BRACKETS[1])}] )
    | (?P<unquote> ["{_QUOTES[1]}“] | '' | ’’ )"""
)
_CLOSING = {"unbracket": "bracket", "unquote": "quote"}
_REACH = 3
"""An aside or a quotation may go on for so many blocks, past a listing or a list."""


@by_block_text
def _unpaired(text: str) -> tuple[tuple[tuple[str, int], ...], frozenset[str]]:
    """The kind and place of each mark that stays open, and the kinds that close unopened."""
    opened: dict[str, list[int]] = {"bracket": [], "quote": []}
    unopened = set()
    for mark in _MARK.finditer(text):
        if (kind := str(mark.lastgroup)) in opened:
            opened[kind].append(mark.start())
        elif opened[_CLOSING[kind]]:
            opened[_CLOSING[kind]].pop()
        else:
            unopened.add(_CLOSING[kind])
    return tuple((kind, at[-1]) for kind, at in opened.items() if at), frozenset(unopened)


def _source_agrees(kind: str, block: Block, source: str) -> bool:
    """Code that the checks do not read, such as `f(x))`, may hold the closing mark."""
    start, end = block.prose.source_span(0, len(block.prose))
    typed = source[start:end] + source[end : end + 200].partition("\n")[0]
    opens, closes = (
        sum(map(typed.count, marks)) for marks in (_BRACKETS if kind == "bracket" else _QUOTES)
    )
    if kind == "bracket":
        return opens > closes
    return bool((opens + closes + typed.count('"') + typed.count("&quot;")) % 2)


def _goes_on(kind: str, following: Sequence[Block]) -> bool:
    """A quotation of several paragraphs opens each of them, and closes the last alone."""
    if kind == "quote" and following and following[0].prose.text[0] in f'"{_QUOTES[0]}':
        return True
    return any(kind in _unpaired(block.prose.text)[1] for block in following)


def unclosed_marks(sentences: Sequence[Sentence], document: Document) -> Iterator[Remark]:
    blocks = [block for block in document.blocks if block.kind is not Kind.REMARK]
    places: dict[int, list[tuple[str, int]]] = {}
    for number, block in enumerate(blocks, 1):
        still_open, unopened = _unpaired(block.prose.text)
        for kind, at in still_open:
            closed = kind in unopened or _goes_on(kind, blocks[number : number + _REACH])
            if not closed and _source_agrees(kind, block, document.source):
                places.setdefault(id(block), []).append((kind, at))
    for sentence in sentences if places else ():
        for kind, at in places.get(id(sentence.block), ()):
            if 0 <= (start := at - sentence.within.start) < len(sentence.text):
                yield Remark(sentence, Span(start, start + 1), f"unclosed-{kind}")
