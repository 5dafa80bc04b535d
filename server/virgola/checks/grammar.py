"""From what POL-Pc decoded to suggestions: edits that can each be taken alone."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from virgola.checks import kinds, spaced, unspaced
from virgola.checks.language import Language
from virgola.checks.splice import commas
from virgola.checks.suggestion import Suggestion
from virgola.inference.decoding import Correction, Step
from virgola.inference.offsets import NULL
from virgola.inference.tokens import Vocabulary
from virgola.text.edits import Edit, Span

_RIVAL_SHARE = 0.1
"""A runner-up is offered if it is at least this likely, relative to the best."""
_FOR_A_CHARACTER = 0.05
"""Where no spaces part the words, each character that a repair changes costs it this factor."""
_MOST_VARIED = 3
_MOST_SUSPECTS = 3


class Proposal(NamedTuple):
    edits: tuple[Edit, ...]
    confidence: float
    doubt: float
    null: float


def _likeliest(generated: Sequence[Step], vocabulary: Vocabulary) -> list[str]:
    options = [[step.token for step in generated]]
    if len(generated) == 1:
        least = generated[0].probability * _RIVAL_SHARE
        options += [[token] for token, chance in generated[0].rivals if chance >= least]
    return [*map(vocabulary.decode, options)]


def _nearest(generated: Sequence[Step], vocabulary: Vocabulary, old: str) -> list[str]:
    """A token may be a whole phrase, and the likeliest a paraphrase. A slip is a small change."""
    choices = [[(step.token, step.probability), *step.rivals] for step in generated]
    choices[_MOST_VARIED:] = [some[:1] for some in choices[_MOST_VARIED:]]
    merits: dict[str, float] = {}
    for path in product(*choices):
        text = vocabulary.decode([token for token, _ in path])
        distance = Levenshtein.distance(old.strip(), unspaced.as_written(text))
        if distance or not merits:
            merit = math.prod(chance for _, chance in path) * _FOR_A_CHARACTER**distance
            merits.setdefault(text, merit)
    least = max(merits.values()) * _RIVAL_SHARE
    ranked = sorted(merits, key=merits.__getitem__, reverse=True)
    return [text for text in ranked if merits[text] >= least][: None if len(generated) == 1 else 1]


def _token_edits(
    correction: Correction, vocabulary: Vocabulary, sentence: str, language: Language
) -> Iterator[Proposal]:
    ends = correction.tokens.ends
    for start, end, generated, confidence, doubt in correction.changes():
        span = Span(ends[start - 1], ends[end - 1])
        if language.spaced:
            texts = _likeliest(generated, vocabulary)
        else:
            texts = _nearest(generated, vocabulary, span.of(sentence))
        null = float(correction.offsets[start:end, NULL].max(initial=0))
        yield Proposal(tuple(Edit(*span, text) for text in texts), confidence, doubt, null)


def proposals(
    correction: Correction, vocabulary: Vocabulary, sentence: str, language: Language
) -> list[Proposal]:
    script = spaced if language.spaced else unspaced
    merged: list[Proposal] = []
    for edits, confidence, doubt, null in _token_edits(correction, vocabulary, sentence, language):
        if not language.spaced:
            edits = tuple(unspaced.fitted(edit, sentence) for edit in edits)
        if merged and script.belong_together(
            first := merged[-1].edits[0], second := edits[0], sentence
        ):
            text = first.text + sentence[first.end : second.start] + second.text
            _, *earlier = merged.pop()
            confidence, doubt, null = map(min, earlier, (confidence, doubt, null))
            edits = (Edit(first.start, second.end, text),)
        merged.append(Proposal(edits, confidence, doubt, null))
    if not language.spaced:
        return merged
    return [Proposal(tuple(spaced.fitted(e, sentence) for e in edits), *p) for edits, *p in merged]


def grammar_suggestions(
    found: list[Proposal], sentence: str, language: Language
) -> Iterator[Suggestion]:
    underline, kind_of = (
        (spaced.underline, kinds.kind_of)
        if language.spaced
        else (unspaced.underline, unspaced.kind_of)
    )
    for proposal in found:
        edits = [edit for edit in proposal.edits if edit.span.of(sentence) != edit.text]
        if proposal.edits[0] in edits:
            if language.spaced:
                edits = kinds.keeping_tense(edits, sentence, language)
            yield Suggestion(
                kind_of(edits[0], sentence, language),
                underline(edits[0], sentence),
                proposal.confidence,
                (*dict.fromkeys(edits),),
                proposal.doubt,
                null=proposal.null,
            )


def suspect_commas(
    correction: Correction, found: list[Proposal], sentence: str, least: float
) -> dict[int, float]:
    """Commas whose offset has at least this probability of being null, with that probability.

    A comma that the decoder merely drops, or replaces by words, is no splice.
    """
    null = dict(
        zip(correction.tokens.ends[:-1], correction.offsets[:-1, NULL].tolist(), strict=True)
    )
    # One word before a comma is a greeting or an adverb, seldom a clause.
    doubts = {at: null.get(at + 1, 0.0) for at in commas(sentence) if " " in sentence[:at]}
    for (edit, *_), *_ in found:
        if not (edit.span.of(sentence)[:1] == "," and edit.text[:1] in (".", ";", ":", "?", "!")):
            doubts = {at: p for at, p in doubts.items() if not edit.start <= at < edit.end}
    ranked = sorted(doubts, key=lambda comma: -doubts[comma])[:_MOST_SUSPECTS]
    return {comma: doubts[comma] for comma in ranked if doubts[comma] >= least}
