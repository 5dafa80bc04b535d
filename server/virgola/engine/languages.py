"""Give each sentence of a document its language, and drop those in a language with no model."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from virgola.checks.identify import FOREIGN, UNDECIDED_HAN, Identifier
from virgola.checks.language import Language
from virgola.prose.blocks import Block, by_block_text
from virgola.prose.declared import Declaration
from virgola.prose.sentences import Passage, Sentence, sentences
from virgola.text.characters import plain

_SHORTEST_HAN_SENTENCE = 5
_plain = by_block_text(plain)


class Languages:
    def __init__(self, languages: Mapping[str, Language]) -> None:
        self.by_code = languages
        self._identifier = Identifier(languages)

    def _settle(self, text: str, around: Sequence[str], declared: Sequence[str]) -> str:
        """`around` are the languages of the text's surroundings, likeliest first."""
        found = self._identifier.identify(text)
        if found and found in self.by_code and not declared:
            return found
        spaced = [c for c in around if c not in self.by_code or self.by_code[c].spaced]
        if found == UNDECIDED_HAN:
            # A Chinese name in an English document is no reason to fetch a model.
            closed = len(text) >= _SHORTEST_HAN_SENTENCE and text[-1] in "。！？"
            unspaced = (code for code in around if code not in spaced or code == FOREIGN)
            found = next(unspaced, "zh" if closed else FOREIGN)
        elif found is None:
            found = around[0] if around[0] in spaced else FOREIGN
        if not declared or found in declared:
            return found
        main = self.by_code.get(declared[0])
        return main.code if main and self._identifier.could_be(text, main) else FOREIGN

    def sentences(self, blocks: list[Block], declarations: list[Declaration]) -> Iterator[Sentence]:
        """A sentence too short to tell goes with its block, and such a block with the document."""
        starts = [declaration.start for declaration in declarations]

        def declared(block: Block, at: int = 0) -> Sequence[str]:
            return declarations[bisect_right(starts, block.prose.starts[at]) - 1].languages

        texts, sizes = [_plain(block.prose.text) for block in blocks], Counter[str]()
        for text in texts:
            if (found := self._identifier.identify(text)) and found != UNDECIDED_HAN:
                sizes[found] += len(text)
        whole = [code for code, _ in sizes.most_common()]
        whole = whole or [self._identifier.guess(" ".join(texts))]
        labelled = (
            (block, self._settle(text, whole, declared(block)))
            for block, text in zip(blocks, texts, strict=True)
        )
        for sentence in sentences(labelled):
            (first, text), block, within = sentence[:3]
            code = self._settle(text, [first, *whole], declared(block, within.start))
            if code in self.by_code:
                yield sentence if code == first else sentence._replace(passage=Passage(code, text))
