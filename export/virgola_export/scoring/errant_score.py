"""Find the corrections between two English sentences, as ERRANT does."""

from collections.abc import Container, Sequence
from pathlib import Path

import errant
import spacy

from virgola.errors import VirgolaError
from virgola.text.edits import Edit, Span, apply_edits
from virgola_export.data.corpora import NOT_CORRECTED, corpus_format, read_m2, read_rows
from virgola_export.data.detokenise import spaces_before
from virgola_export.scoring.counts import Correction, Item, Scorer


class ErrantScorer(Scorer):
    skipped: Container[str] = NOT_CORRECTED
    """The types of an M2 file's edits that do not count."""

    def __init__(self) -> None:
        try:
            self._nlp = spacy.load("en_core_web_sm", disable=["ner"])
        except OSError as error:
            raise VirgolaError(
                "ERRANT needs spaCy's en_core_web_sm: see docs/training.md"
            ) from error
        self._annotator = errant.load("en", self._nlp)

    def _tokenise(self, text: str) -> list[Span]:
        return [Span(t.idx, t.idx + len(t)) for t in self._nlp.tokenizer(text) if not t.is_space]

    def _corrections(self, source: Sequence[str], target: Sequence[str]) -> set[Correction]:
        if source == target:
            return set()
        parsed = [self._annotator.parse(" ".join(tokens)) for tokens in (source, target)]
        return {
            (edit.o_start, edit.o_end, edit.c_str) for edit in self._annotator.annotate(*parsed)
        }

    def read(self, path: Path) -> list[Item]:
        items = []
        if corpus_format(path) == "m2":
            for sentence in read_m2(path, self.skipped):
                text, spans = "", []
                for spaced, token in zip(
                    spaces_before(sentence.tokens), sentence.tokens, strict=True
                ):
                    text += " " * spaced + token
                    spans.append(Span(len(text) - len(token), len(text)))
                items.append(
                    Item(text, spans, [{edit[:3] for edit in a} for a in sentence.annotations])
                )
            return items
        for text, *targets in read_rows(path):
            source, *others = ([s.of(t) for s in self._tokenise(t)] for t in (text, *targets))
            references = [self._corrections(source, other) for other in others]
            items.append(Item(text, self._tokenise(text), references))
        return items

    def corrected_words(self, item: Item, edits: Sequence[Edit]) -> list[str]:
        """Words that the edits leave alone keep the corpus's tokens."""
        text, tokens, start = item.text, [], 0
        for end in (*(i for i, c in enumerate(text) if c == " "), len(text)):
            if any(edit.start <= end < edit.end for edit in edits):
                continue
            if inside := [edit.shifted(-start) for edit in edits if start <= edit.start <= end]:
                changed = apply_edits(text[start:end], inside)
                tokens += [span.of(changed) for span in self._tokenise(changed)]
            else:
                tokens += [span.of(text) for span in item.tokens if start <= span.start < end]
            start = end + 1
        return tokens

    def hypothesis(self, item: Item, edits: Sequence[Edit]) -> set[Correction]:
        return self._corrections(item.words, self.corrected_words(item, edits))

    def error_type(self, item: Item, correction: Correction) -> str:
        """ERRANT's, for this correction made alone."""
        (start, end, text), words = correction, item.words
        corrected = [*words[:start], *text.split(), *words[end:]]
        parsed = [self._annotator.parse(" ".join(tokens)) for tokens in (words, corrected)]
        place = [start, end, start, start + len(text.split())]
        return str(self._annotator.import_edit(*parsed, place, min=False).type.partition(":")[2])
