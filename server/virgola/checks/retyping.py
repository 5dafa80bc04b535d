"""Characters the wrong way round, or converted to others of the same sound.

POL-Pc sees where, but seldom turns them back, and often writes a word that merely fits there.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from virgola.checks.language import Language
from virgola.checks.masked import with_fits
from virgola.checks.suggestion import Proposer, Suggestion
from virgola.checks.unspaced import kind_of
from virgola.inference.model import Model
from virgola.text.edits import Edit, Span

_HAN, _PAIR = regex.compile(r"\p{Han}"), regex.compile(r"(\p{Han})(?!\1)\p{Han}")
_SWAP_TRIED_FROM, _HOMOPHONE_TRIED_FROM = 0.4, 0.7
_LEAST_SWAP_FIT = -1.0
"""The masked model has to expect both characters in their new places."""
_SWAP_MARGIN = 3.0
_LEAST_HOMOPHONE_FIT, _HOMOPHONE_MARGIN = -7.0, 2.0
_FOR_THE_SOUND = 3.6
"""A homophone may fit so much worse than POL-Pc's repair, as it also explains what was typed."""
_LONGEST_WORD = 4
_MOST_WORDS = 8
"""Single characters are all tried, since one question to the masked model covers them."""


def _swaps(text: str, own: Suggestion) -> Iterator[Edit]:
    edit = own.edits[0]
    if own.doubt >= _SWAP_TRIED_FROM and edit.end - edit.start <= 2:
        for at in range(max(edit.end - 2, 0), edit.start + 1):
            if pair := _PAIR.match(text, at):
                yield Edit(*pair.span(), pair[0][::-1])


def homophones_at(language: Language, text: str, span: Span) -> Iterator[Edit]:
    """For each word that overlaps the span and is not part of a longer one."""
    table = language.dictionary.homophones
    starts = range(max(span.start - _LONGEST_WORD + 1, 0), span.end)
    stretches = (Span(at, at + n + 1) for at in starts for n in range(_LONGEST_WORD))
    words = [s for s in stretches if span.start < s.end <= len(text) and s.of(text) in table]
    for word in words:
        if not any(s != word and s.start <= word.start and word.end <= s.end for s in words):
            others = [other for other in table[word.of(text)] if other != word.of(text)]
            for other in others[: _MOST_WORDS if word.end - word.start > 1 else None]:
                yield Edit(*word, other).trimmed(text)


def _rivals(language: Language, text: str, own: Suggestion) -> list[Suggestion]:
    if own.proposer is not Proposer.MODEL:
        return []
    edits, span = [*_swaps(text, own)], own.edits[0].span
    doubted = span.of(text) * (own.doubt >= _HOMOPHONE_TRIED_FROM)
    if len(doubted) <= _LONGEST_WORD and _HAN.search(doubted):
        edits += homophones_at(language, text, span)
    return [
        replace(own, rule=kind_of(e, text, language), span=e.span, confidence=own.doubt, edits=(e,))
        for e in dict.fromkeys(edits)
    ]


def _fit(suggestion: Suggestion) -> float:
    return suggestion.fits[1] if suggestion.fits else -math.inf


def _gain(suggestion: Suggestion) -> float:
    old, new = suggestion.fits or (0.0, 0.0)
    return new - old


def _chosen(own: Suggestion, rivals: Sequence[Suggestion]) -> Suggestion:
    swaps = [s for s in rivals if s.rule == "word-order" and _fit(s) >= _LEAST_SWAP_FIT]
    if swaps and _gain(swap := max(swaps, key=_gain)) > max(_gain(own), 0) + _SWAP_MARGIN:
        return swap
    least = max(_LEAST_HOMOPHONE_FIT, _fit(own) - _FOR_THE_SOUND)
    alike = [
        s
        for s in rivals
        if s.rule != "word-order" and _fit(s) >= least and _gain(s) >= _HOMOPHONE_MARGIN
    ]
    if not alike:
        return own
    # If POL-Pc itself wrote a homophone, that one stays.
    best = max(alike, key=lambda s: (s.edits[0] == own.edits[0], _gain(s)))
    share = 1 / sum(math.exp(_gain(s) - _gain(best)) for s in alike)
    confidence = own.doubt * share**0.5
    if best.edits[0] == own.edits[0]:
        return replace(own, confidence=max(own.confidence, confidence), fits=best.fits)
    others = (edit for edit in own.edits if edit.span == best.span and edit not in best.edits)
    return replace(best, confidence=confidence, edits=(*best.edits, *others))


def with_retyping(
    model: Model, language: Language, texts: Sequence[str], found: Sequence[Sequence[Suggestion]]
) -> list[list[Suggestion]]:
    """A swap or a homophone takes the place of a repair, if the masked model bears it out."""
    places = [(text, own) for text, some in zip(texts, found, strict=True) for own in some]
    tried = with_fits(model, [text for text, _ in places], [_rivals(language, *p) for p in places])
    rivals = dict(zip(places, tried, strict=True))
    return [
        [_chosen(own, rivals[text, own]) for own in some]
        for text, some in zip(texts, found, strict=True)
    ]
