"""A document's text, read into the sentences that are to be checked."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import regex

from virgola.checks.dictionary import WORD
from virgola.checks.language import Language
from virgola.engine.languages import Languages
from virgola.judge.tally import Tally
from virgola.judge.verdicts import Precedent
from virgola.prose.anchors import Anchors
from virgola.prose.blocks import Block, Kind
from virgola.prose.declared import Declaration, declarations
from virgola.prose.formats import Format, read_blocks
from virgola.prose.names import names
from virgola.prose.notebook import cells_text
from virgola.prose.rereading import blocks_after
from virgola.prose.sentences import Passage, Sentence
from virgola.prose.switches import unchecked_spans
from virgola.settings.schema import AUTO
from virgola.text.chinese import Hand, simplified
from virgola.text.edits import Edit, Span, apply_edits

_PLAIN_WORDS = regex.compile(r"[\pL ,']{1,30}")


@dataclass(frozen=True)
class Document:
    source: str
    format: Format
    blocks: list[Block]
    languages: Mapping[str, Language]
    sentences: list[Sentence]
    unchecked: list[Span]
    """Where a comment has turned checking off."""
    left_out: Counter[str] = field(default_factory=Counter)
    """How many sentences are not checked because of their language, for each reason."""
    tally: Tally = field(default_factory=Tally, compare=False)
    precedents: dict[Passage, Precedent] = field(default_factory=dict, compare=False)
    """The latest verdicts on its sentences, in this version or an earlier one."""

    @property
    def is_code(self) -> bool:
        return bool(self.format.lexer)

    @cached_property
    def identifiers(self) -> frozenset[str]:
        """In source code, the words that also stand outside its comments."""
        if not self.is_code:
            return frozenset()
        prose = Counter(
            word for s in self.sentences for word in WORD.findall(s.span.of(self.source))
        )
        return frozenset(Counter(WORD.findall(self.source)) - prose)

    @cached_property
    def names(self) -> frozenset[str]:
        """The words that the file uses outside its prose, in lower case."""
        return names(self.blocks, self.source, cells_text(self.source, self.format))

    @cached_property
    def anchors(self) -> Anchors:
        return Anchors(self.blocks, self.source, self.format)

    @cached_property
    def hand(self) -> Hand:
        return Hand("".join(s.typed for s in self.sentences if s.traditional))

    @cached_property
    def apostrophe(self) -> str:
        """The one that the writer mostly types."""
        return "’" if self.source.count("’") > self.source.count("'") else "'"

    def used_languages(self) -> list[Language]:
        """The commonest first."""
        counts = Counter(sentence.language for sentence in self.sentences)
        return [self.languages[code] for code, _ in counts.most_common()]

    def sentences_at(self, span: Span) -> list[Sentence]:
        return [
            sentence
            for sentence in self.sentences
            if sentence.block.prose.starts[0] <= span.end
            and span.start <= sentence.block.prose.ends[-1]
            and sentence.span.touches(span)
        ]

    def passage_after(self, edit: Edit) -> Passage | None:
        """A quick guess at the sentence that typing or deleting a few words leaves."""
        if not _PLAIN_WORDS.fullmatch(edit.text + edit.span.of(self.source)):
            return None
        for sentence in self.sentences_at(edit.span):
            start, end = (bisect_left(sentence.prose.starts, offset) for offset in edit.span)
            text = " ".join(apply_edits(sentence.text, [Edit(start, end, edit.text)]).split())
            text = simplified(text) if sentence.traditional else text
            return Passage(sentence.language, text) if text else None
        return None


def _blocks(source: str, format: Format, earlier: Document | None) -> list[Block]:
    if earlier and earlier.format == format:
        edit = Edit(0, len(earlier.source), source).trimmed(earlier.source)
        if blocks := blocks_after(edit, earlier.source, earlier.blocks, format):
            return blocks
    return read_blocks(source, format)


def read_document(
    source: str, format: Format, languages: Languages, chosen: str, earlier: Document | None
) -> Document:
    """`chosen` is the `language` setting. Raises InputError for a document that is past a limit.

    An `earlier` version of the document saves time, and changes nothing.
    """
    blocks = _blocks(source, format, earlier)
    unchecked = list(unchecked_spans(blocks, source))
    setting = () if chosen == AUTO else (chosen,)
    declared = [
        Declaration(start, codes or format.languages)
        for start, codes in [Declaration(0, ()), *declarations(source, format)]
    ]
    prose = [block for block in blocks if block.kind is not Kind.REMARK]
    left_out = Counter[str]()
    found = list(languages.sentences(prose, declared, setting, left_out))
    tally = Tally((sentence.text for sentence in found), earlier.tally if earlier else None)
    known = earlier.precedents if earlier else {}
    precedents = {s.passage: known[s.passage] for s in found if s.passage in known}
    return Document(
        source, format, blocks, languages.by_code, found, unchecked, left_out, tally, precedents
    )
