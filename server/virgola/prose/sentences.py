"""Split a block into sentences, and a long sentence into pieces that fit the model."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex
import sentencex

from virgola.prose.blocks import Block, Kind, by_block_text
from virgola.prose.limits import check_commas
from virgola.text.characters import plain
from virgola.text.edits import Span
from virgola.text.mapped import Mapped

MAX_PIECE_BYTES = 480
"""A token is at least one byte, so a piece always fits an encoder's 512 positions."""

_WINDOW = 4_000
"""The splitter slows down on very long paragraphs, so it gets them a part at a time."""
_ENDING = 9
"""Room for a final mark, and the quotes and brackets after it."""
_SHORTEST_TARGET = 4
"""More than the marks that close emphasis."""
_CUTS = (r"[.!?][\"')]* |[。！？]", "[;:] |[；：]", ", |[，、]", " ")
_SUBSTANCE = r"(?:[^\s\p{So}•]|\ufffc)"
_CORE = regex.compile(rf"(?![)\]]){_SUBSTANCE}(?:.*{_SUBSTANCE})?")
_CLOSED = regex.compile(r"(?r)[.!?。！？][\"')\]」』）]*\Z")
_QUOTING = regex.compile(r"(?<=[」』])(?:と|って|[はがをのに])")
"""A Japanese sentence goes on after a quotation, where the splitter ends it."""


class Passage(NamedTuple):
    """All that the checks know of a sentence."""

    language: str
    text: str


class Sentence(NamedTuple):
    passage: Passage
    block: Block
    within: Span
    """Where it stands in the block's prose."""
    opens: bool
    """Whether it has to start with a capital."""
    closes: bool
    """Whether it has to end with a mark."""
    cut: tuple[bool, bool]
    """Whether its start and its end are cuts in a longer sentence."""
    traditional: bool = False
    """Whether it is typed in Traditional Chinese. Its text is in Simplified all the same."""

    @property
    def language(self) -> str:
        return self.passage.language

    @property
    def text(self) -> str:
        """What the checks read: the prose with straight quotes."""
        return self.passage.text

    @property
    def typed(self) -> str:
        """The same, in the writer's own script."""
        return plain(self.within.of(self.block.prose.text)) if self.traditional else self.text

    @property
    def prose(self) -> Mapped:
        return self.block.prose[self.within.start : self.within.end]

    @property
    def span(self) -> Span:
        """Where it stands in the source."""
        return self.block.prose.source_span(*self.within)

    @property
    def terse(self) -> bool:
        """Headings, labels and the like leave out articles, and have their own capitals."""
        return self.block.kind is Kind.FRAGMENT and not _CLOSED.search(self.text)

    def follows_link(self, at: int) -> bool:
        """Whether a link, or markup as long, closes the word before the one that starts there."""
        prose, space = self.block.prose, self.within.start + at - 1
        return at > 1 and prose.starts[space] - prose.ends[space - 1] >= _SHORTEST_TARGET


def _pieces(text: str, start: int, end: int, limit: int) -> Iterator[Span]:
    """Cut at the strongest break in the second half of what fits in `limit` bytes."""
    while True:
        room = len(text[start : min(end, start + limit)].encode()[:limit].decode(errors="ignore"))
        if start + room == end:
            break
        breaks = (
            regex.search(f"(?r)(?:{c})", text, pos=start + room // 2, endpos=start + room)
            for c in _CUTS
        )
        cut = next((found.end() for found in breaks if found), start + room)
        yield Span(start, cut)
        start = cut
    yield Span(start, end)


def _whole_sentences(text: str, language: str) -> list[Span]:
    spans: list[Span] = []
    for window in _pieces(text, 0, len(text), _WINDOW):
        for found in sentencex.get_sentence_boundaries(language, window.of(text)):
            start, end = found["start_index"], found["end_index"]
            cut = not start and not _CLOSED.search(
                text[max(window.start - _ENDING, 0) : window.start].rstrip()
            )
            goes_on = spans and (cut or _QUOTING.match(text, window.start + start))
            spans.append(
                Span(spans.pop().start if goes_on else window.start + start, window.start + end)
            )
    check_commas(max((text.count(", ", *span) for span in spans), default=0))
    return spans


@by_block_text
def _layout(text: str, language: str) -> tuple[tuple[Passage, Span, tuple[bool, bool]], ...]:
    """Each piece, its place, and whether its sentence was cut before it and after it."""
    text = plain(text)
    return tuple(
        (
            Passage(language, core[0]),
            Span(*core.span()),
            (piece.start > sentence.start, piece.end < sentence.end),
        )
        for sentence in _whole_sentences(text, language)
        for piece in _pieces(text, *sentence, MAX_PIECE_BYTES)
        # Emoji and bullets at either end are decoration.
        if (core := _CORE.search(text, *piece)) and any(map(str.isalpha, core[0]))
    )


def sentences(blocks: Iterable[tuple[Block, str]]) -> Iterator[Sentence]:
    """Each block comes with the code of its language."""
    unfinished = False
    for block, language in blocks:
        text, whole = block.prose.text, block.kind is Kind.PARAGRAPH
        for i, (passage, within, cut) in enumerate(_layout(text, language)):
            # A sentence may go on after a listing or a formula: "where x is the width".
            opens = not cut[0] and (i > 0 or (whole and not unfinished))
            yield Sentence(passage, block, within, opens, whole and not cut[1], cut)
        unfinished = whole and not _CLOSED.search(plain(text[-_ENDING:]))
