"""From what POL-Pc decoded to suggestions: whole-word edits that can each be taken alone."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from virgola.checks.dictionary import WORD
from virgola.checks.kinds import is_safe, kind_of
from virgola.checks.language import Language
from virgola.checks.splice import commas
from virgola.checks.suggestion import Suggestion
from virgola.inference.decoding import Correction
from virgola.inference.offsets import NULL
from virgola.inference.tokens import Vocabulary
from virgola.text.edits import Edit, Span, apply_edits

_RIVAL_SHARE = 0.1
"""A runner-up is offered if it is at least this likely, relative to the best."""
_FARTHEST_MOVE = 5
_SUSPECT_FROM = 0.25
_MOST_SUSPECTS = 3

_WORD_START = regex.compile(r"(?r)[\w'\ufffc]*+")
_WORD_END = regex.compile(r"[\w\ufffc]*+(?:'\w++)?")
_UNIT = regex.compile(r"[\w\ufffc]++(?:'\w++)*+|\S")


class Proposal(NamedTuple):
    edits: tuple[Edit, ...]
    confidence: float


def _whole_words(edit: Edit, sentence: str) -> Edit:
    """Widen an edit that cuts into a word, so that it can be judged and shown."""
    old, start, end = edit.span.of(sentence), edit.start, edit.end
    rest = sentence[end : end + 1]
    if any(regex.match(r"[\w'\ufffc]", text + rest) for text in (old, edit.text)):
        start -= len(_WORD_START.findall(sentence, endpos=start)[0].lstrip("'"))
    last = sentence[edit.start - 1 : edit.start]
    if any(regex.search(r"[\w'\ufffc]$", last + text) for text in (old, edit.text)):
        end += len(_WORD_END.findall(sentence, pos=end)[0])
    return Edit(start, end, sentence[start : edit.start] + edit.text + sentence[edit.end : end])


def _without_shared_space(edit: Edit, sentence: str) -> Edit:
    """A token carries the space before it. At the start of a sentence, that space is not there."""
    if edit.start == 0:
        text = edit.text.lstrip()
        if edit.end == 0:
            return Edit(0, 0, f"{text} ")
        return Edit(0, edit.end + (not text and sentence[edit.end : edit.end + 1] == " "), text)
    if edit.text.startswith(" ") and edit.span.of(sentence).startswith(" "):
        return Edit(edit.start + 1, edit.end, edit.text[1:])
    return edit


def _token_edits(correction: Correction, vocabulary: Vocabulary) -> Iterator[Proposal]:
    ends = correction.tokens.ends
    for start, end, generated, confidence in correction.changes():
        options = [[step.token for step in generated]]
        if len(generated) == 1:
            least = generated[0].probability * _RIVAL_SHARE
            options += [[token] for token, chance in generated[0].rivals if chance >= least]
        edits = (Edit(ends[start - 1], ends[end - 1], vocabulary.decode(ids)) for ids in options)
        yield Proposal(tuple(edits), confidence)


def _belong_together(first: Edit, second: Edit, sentence: str) -> bool:
    """Whether two edits are in one word, or are the two halves of a move."""
    if _whole_words(first, sentence).end > _whole_words(second, sentence).start:
        return True
    gone = [sorted(WORD.findall(edit.span.of(sentence).lower())) for edit in (first, second)]
    come = [sorted(WORD.findall(edit.text.lower())) for edit in (first, second)]
    moved = any(words and words == other for words, other in zip(gone, come[::-1], strict=True))
    return moved and sentence.count(" ", first.end, second.start) <= _FARTHEST_MOVE


def proposals(correction: Correction, vocabulary: Vocabulary, sentence: str) -> list[Proposal]:
    merged: list[Proposal] = []
    for proposal in _token_edits(correction, vocabulary):
        if merged and _belong_together(
            first := merged[-1].edits[0], second := proposal.edits[0], sentence
        ):
            text = first.text + sentence[first.end : second.start] + second.text
            confidence = min(merged.pop().confidence, proposal.confidence)
            proposal = Proposal((Edit(first.start, second.end, text),), confidence)
        merged.append(proposal)
    return [
        Proposal(
            tuple(_whole_words(_without_shared_space(e, sentence), sentence) for e in edits), p
        )
        for edits, p in merged
    ]


def _underline(edit: Edit, sentence: str) -> Span:
    """The words that go or, at a blank position, the word that the new text clings to."""
    old = edit.span.of(sentence)
    if old.strip():
        return Span(edit.end - len(old.lstrip()), edit.start + len(old.rstrip()))
    units = [Span(*match.span()) for match in _UNIT.finditer(sentence)]
    before = [unit for unit in units if unit.end <= edit.start][-1:]
    after = [unit for unit in units if unit.start >= edit.end][:1]
    if old or not (before and after):
        return Span((before + after)[0].start, (before + after)[-1].end)
    return after[0] if edit.text.startswith(" ") and after[0].start > edit.end else before[0]


def grammar_suggestions(
    found: list[Proposal], sentence: str, language: Language
) -> Iterator[Suggestion]:
    for (best, *others), confidence in found:
        if apply_edits(sentence, [best]) != sentence and is_safe(best, sentence, language):
            rule = kind_of(best, sentence, language)
            edits = [best, *(edit for edit in others if is_safe(edit, sentence, language))]
            yield Suggestion(rule, _underline(best, sentence), confidence, tuple(edits))


def suspect_commas(
    correction: Correction, found: list[Proposal], sentence: str
) -> dict[int, float]:
    """Commas whose offset is likely null, with that probability.

    A comma that the decoder merely drops, or replaces by words, is no splice.
    """
    null = dict(
        zip(correction.tokens.ends[:-1], correction.offsets[:-1, NULL].tolist(), strict=True)
    )
    doubts = {comma: null.get(comma + 1, 0.0) for comma in commas(sentence)}
    for (edit, *_), _ in found:
        if not (edit.span.of(sentence)[:1] == "," and edit.text[:1] in (".", ";", ":", "?", "!")):
            doubts = {at: p for at, p in doubts.items() if not edit.start <= at < edit.end}
    ranked = sorted(doubts, key=lambda comma: -doubts[comma])[:_MOST_SUSPECTS]
    return {comma: doubts[comma] for comma in ranked if doubts[comma] >= _SUSPECT_FROM}
