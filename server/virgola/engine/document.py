"""A document's text, read into the sentences that are to be checked."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from virgola.checks.dictionary import WORD
from virgola.checks.foreign import is_foreign
from virgola.checks.language import Language
from virgola.prose.blocks import Kind
from virgola.prose.formats import Format, read_blocks
from virgola.prose.sentences import Sentence, sentences
from virgola.prose.switches import unchecked_spans
from virgola.text.edits import Span


@dataclass(frozen=True)
class Document:
    source: str
    language: Language
    sentences: list[Sentence]
    unchecked: list[Span]
    """Where a comment has turned checking off."""
    is_code: bool

    @cached_property
    def identifiers(self) -> frozenset[str]:
        """In source code, the words that also stand outside its comments."""
        if not self.is_code:
            return frozenset()
        prose = Counter(
            word for s in self.sentences for word in WORD.findall(s.span.of(self.source))
        )
        return frozenset(Counter(WORD.findall(self.source)) - prose)

    def sentences_at(self, span: Span) -> list[Sentence]:
        return [sentence for sentence in self.sentences if sentence.span.touches(span)]


def _in_language(found: list[Sentence], language: Language) -> list[Sentence]:
    """A sentence too short to tell goes with its block, and such a block with the document."""

    def mostly_foreign(some: list[Sentence]) -> bool | None:
        votes = [(is_foreign(s.text, language), len(s.text)) for s in some]
        foreign, own = (sum(size for vote, size in votes if vote is side) for side in (True, False))
        return foreign > own if foreign or own else None

    kept, whole = [], mostly_foreign(found)
    for _, group in groupby(found, key=lambda sentence: id(sentence.block)):
        block = list(group)
        verdict = mostly_foreign(block)
        for sentence in block:
            own = is_foreign(sentence.text, language)
            if not next((v for v in (own, verdict, whole) if v is not None), False):
                kept.append(sentence)
    return kept


def read_document(source: str, format: Format, language: Language) -> Document:
    """Raises InputError for a document that is past a limit."""
    blocks = read_blocks(source, format)
    unchecked = list(unchecked_spans(blocks, source))
    found = sentences([block for block in blocks if block.kind is not Kind.REMARK], language.code)
    return Document(
        source, language, _in_language(list(found), language), unchecked, bool(format.lexer)
    )
