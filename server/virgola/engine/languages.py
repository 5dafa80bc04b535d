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
from virgola.text.chinese import simplified, traditional_lead

_SHORTEST_HAN_SENTENCE = 5
_plain, _simplified = by_block_text(plain), by_block_text(simplified)
_traditional_lead = by_block_text(traditional_lead)


def _in_simplified(found: list[Sentence]) -> Iterator[Sentence]:
    """A sentence whose characters are the same in both scripts goes with the document."""
    leads = {s.text: _traditional_lead(s.text) for s in found if s.language == "zh"}
    whole = sum(leads.values())
    return (
        s._replace(passage=Passage("zh", _simplified(s.text)), traditional=True)
        if s.language == "zh" and (leads[s.text] or whole) > 0
        else s
        for s in found
    )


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

    def _why_left_out(self, code: str | None, by_setting: bool) -> str:
        if not (language := self.by_code.get(code or FOREIGN)):
            return "in a language that Virgola does not check"
        cause = (
            "the setting `language` leaves out" if by_setting else "the document does not declare"
        )
        return f"in {language.name}, which {cause}"

    def sentences(
        self,
        blocks: list[Block],
        declarations: list[Declaration],
        setting: tuple[str, ...] = (),
        left_out: Counter[str] | None = None,
    ) -> Iterator[Sentence]:
        """Those to check. `left_out` counts the others, for each reason.

        A sentence too short to tell goes with its block, and such a block with the document.
        """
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
            (block, self._settle(text, whole, declared(block) or setting))
            for block, text in zip(blocks, texts, strict=True)
        )
        kept = []
        for sentence in sentences(labelled):
            (first, text), block, within = sentence[:3]
            own = declared(block, within.start)
            code = self._settle(text, [first, *whole], own or setting)
            if code in self.by_code:
                kept.append(
                    sentence if code == first else sentence._replace(passage=Passage(code, text))
                )
            elif left_out is not None:
                found = self._identifier.identify(text) or self._identifier.identify(
                    _plain(block.prose.text)
                )
                # A name or a stray word in a document that is checked is not worth telling of.
                if found not in (None, UNDECIDED_HAN) or (own or whole)[0] not in self.by_code:
                    left_out[self._why_left_out(found, not own)] += 1
        return _in_simplified(kept)
