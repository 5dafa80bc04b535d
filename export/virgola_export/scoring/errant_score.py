"""Precision, recall and F0.5 of corrections, by ERRANT's span-based comparison."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import errant
import spacy

from virgola.errors import InputError, VirgolaError
from virgola.text.edits import Edit, Span, apply_edits
from virgola_export.data.corpora import corpus_format, read_lines, read_m2
from virgola_export.data.detokenise import spaces_before

Correction = tuple[int, int, str]


@dataclass(frozen=True)
class Counts:
    right: int = 0
    wrong: int = 0
    missed: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.right + other.right, self.wrong + other.wrong, self.missed + other.missed
        )

    @property
    def precision(self) -> float:
        return self.right / (self.right + self.wrong) if self.wrong else 1.0

    @property
    def recall(self) -> float:
        return self.right / (self.right + self.missed) if self.missed else 1.0

    @property
    def f_half(self) -> float:
        p, r = self.precision, self.recall
        return 1.25 * p * r / (0.25 * p + r) if p + r else 0.0

    def __str__(self) -> str:
        counts = f"TP {self.right}  FP {self.wrong}  FN {self.missed}"
        p, r, f = (100 * share for share in (self.precision, self.recall, self.f_half))
        return f"{counts}  P {p:.1f}  R {r:.1f}  F0.5 {f:.1f}"


@dataclass(frozen=True)
class Item:
    text: str
    """The sentence as the checker gets it: not tokenised."""
    tokens: list[Span]
    references: list[set[Correction]]


class Scorer:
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
            for sentence in read_m2(path):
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
        for number, line in enumerate(read_lines(path), 1):
            text, *targets = line.split("\t")
            if line and not targets:
                raise InputError(
                    f"{path}:{number}: a line needs a sentence, a tab and its correction"
                )
            source, *others = ([s.of(t) for s in self._tokenise(t)] for t in (text, *targets))
            if line:
                items.append(
                    Item(text, self._tokenise(text), [self._corrections(source, o) for o in others])
                )
        return items

    def hypothesis(self, item: Item, edits: Sequence[Edit]) -> set[Correction]:
        """The edits as ERRANT sees them. Words that they leave alone keep the corpus's tokens."""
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
        return self._corrections([span.of(text) for span in item.tokens], tokens)


def compare(items: Sequence[Item], hypotheses: Sequence[set[Correction]]) -> Counts:
    """As in `errant_compare`, each sentence takes the reference that best suits the total."""
    total = Counts()
    for item, found in zip(items, hypotheses, strict=True):
        options = [
            total + Counts(len(found & r), len(found - r), len(r - found)) for r in item.references
        ]
        total = max(options, key=lambda c: (round(c.f_half, 4), c.right, -c.wrong, -c.missed))
    return total
