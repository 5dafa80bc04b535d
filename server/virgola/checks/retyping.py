"""Characters that were mistyped, doubled, swapped, or converted to others of the same sound.

POL-Pc sees where, but seldom gets the word back, and often writes one that merely fits there. So
its repair has rivals, each of which would explain what was typed, and the masked model weighs them.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from virgola.checks.keystrokes import commonness, is_stray, keystrokes_at
from virgola.checks.language import Language
from virgola.checks.masked import with_fits
from virgola.checks.suggestion import Proposer, Suggestion
from virgola.checks.unspaced import kind_of, underline
from virgola.inference.model import Model
from virgola.text.edits import Edit, Span, apply_edits

_HAN, _PAIR = regex.compile(r"\p{Han}"), regex.compile(r"(\p{Han})(?!\1)\p{Han}")
_TWICE = regex.compile(r"(\p{Han})\1")
_SWAP_TRIED_FROM, _HOMOPHONE_TRIED_FROM, _KEYSTROKE_TRIED_FROM = 0.4, 0.7, 0.8
_SETTLED_FROM = 0.95
"""From this confidence, no keystroke is tried."""
_LONGEST_WORD, _LONGEST_MISTYPED = 4, 8
_MOST_WORDS = _MOST_KEYSTROKES = 8
"""Single characters are all tried, since one question to the masked model covers them."""

# The log-odds of being the right repair, against none being so. Fitted on our held-out slips,
# but for swaps and doubles, of which they have too few.
_OWN, _FOR_ITS_CHANCE, _FOR_ITS_SIZE, _ALSO_A_RIVAL = 1.1, 1.1, -0.55, 2.2
_SWAP, _HOMOPHONE, _WHOLE_HOMOPHONE, _KEYSTROKE, _STRAY = 1.5, 1.6, 3.5, 0.5, -1.45
_FOR_GAIN, _FOR_FIT, _FOR_COMMONNESS = 0.155, 0.4, 0.115
_MOST_GAIN = 16.0
_AS_OF_POL_PC = 0.75
"""POL-Pc's confidence is above its repair's chance, and the judge reads a rival's alike."""
_ONE_KEY_OF_ALL = 4.0
"""The log of the number of kana."""

Priors = dict[Edit, float]


def _swaps(text: str, span: Span) -> Iterator[Edit]:
    for at in range(max(span.end - 2, 0), span.start + 1):
        if pair := _PAIR.match(text, at):
            yield Edit(*pair.span(), pair[0][::-1])


def _undoubled(text: str, span: Span) -> Iterator[Edit]:
    for twice in _TWICE.finditer(text, max(span.start - 1, 0), span.end + 1):
        yield Edit(twice.end(1), twice.end(), "")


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


def _keystrokes(model: Model, language: Language, text: str, span: Span) -> Priors:
    """Those that make the commonest words."""
    near = Span(max(span.start - 2, 0), min(span.end + 2, len(text)))
    typed = commonness(model.vocabulary, text, near, Edit(near.start, near.start, ""))
    ranked = sorted(
        (
            (commonness(model.vocabulary, text, near, e) - typed, is_stray(e, text), e)
            for e in keystrokes_at(language, text, near)
        ),
        key=lambda found: _ONE_KEY_OF_ALL * found[1] - found[0],
    )
    return {
        edit: (_STRAY if stray else _KEYSTROKE) + _FOR_COMMONNESS * gain
        for gain, stray, edit in ranked[:_MOST_KEYSTROKES]
    }


def _priors(model: Model, language: Language, text: str, own: Suggestion) -> Priors:
    """POL-Pc's repair and then its rivals, or nothing if it has none."""
    edit, rivals = own.edits[0], Priors()
    span, length = edit.span, edit.end - edit.start
    if own.proposer is not Proposer.MODEL or length > _LONGEST_MISTYPED:
        return rivals
    if language.keys and own.doubt >= _KEYSTROKE_TRIED_FROM and own.confidence < _SETTLED_FROM:
        rivals |= _keystrokes(model, language, text, span)
    if own.doubt >= _SWAP_TRIED_FROM:
        rivals |= dict.fromkeys([*_swaps(text, span), *_undoubled(text, span)], _SWAP)
    if own.doubt >= _HOMOPHONE_TRIED_FROM and length <= _LONGEST_WORD:
        is_converted = _HAN.search(old := span.of(text)) or old in language.dictionary.homophones
        alike = homophones_at(language, text, span) if is_converted else ()
        rivals |= {e: _WHOLE_HOMOPHONE if len(e.text) > 1 else _HOMOPHONE for e in alike}
    if not rivals:
        return rivals
    chance = max(own.confidence**2 / own.doubt, 1e-4)
    size = max(length, len(edit.text))
    prior = _OWN + _FOR_ITS_CHANCE * math.log(chance) + _FOR_ITS_SIZE * math.log(size)
    fixed = apply_edits(text, [edit])
    others = {rival: odds for rival, odds in rivals.items() if apply_edits(text, [rival]) != fixed}
    return {edit: prior + _ALSO_A_RIVAL * (others != rivals)} | others


def _merit(suggestion: Suggestion, priors: Priors) -> float:
    old, new = suggestion.fits or (0.0, 0.0)
    return priors[suggestion.edits[0]] + _FOR_GAIN * min(new - old, _MOST_GAIN) + _FOR_FIT * new


def _chosen(
    language: Language, text: str, own: Suggestion, priors: Priors, tried: Sequence[Suggestion]
) -> Suggestion:
    if not tried:
        return own
    odds = {each: math.exp(_merit(each, priors)) for each in tried}
    best = max(tried, key=odds.__getitem__)
    edit, share = best.edits[0], odds[best] / (1 + sum(odds.values()))
    if edit == own.edits[0]:
        return replace(own, confidence=max(own.confidence, own.doubt * share), fits=best.fits)
    others = (other for other in own.edits if other.span == edit.span and other != edit)
    confidence = own.doubt * share**_AS_OF_POL_PC
    rule, span = kind_of(edit, text, language), underline(edit, text)
    return replace(best, rule=rule, span=span, confidence=confidence, edits=(edit, *others))


def with_retyping(
    model: Model, language: Language, texts: Sequence[str], found: Sequence[Sequence[Suggestion]]
) -> list[list[Suggestion]]:
    """Each repair, or the best of its rivals. The masked model is asked about all in one batch."""
    places = [(text, own) for text, some in zip(texts, found, strict=True) for own in some]
    priors = [_priors(model, language, *place) for place in places]
    asked = [
        [replace(own, confidence=own.doubt, edits=(edit,)) for edit in edits]
        for (_, own), edits in zip(places, priors, strict=True)
    ]
    tried = with_fits(model, [text for text, _ in places], asked)
    chosen = (
        _chosen(language, text, own, odds, weighed)
        for (text, own), odds, weighed in zip(places, priors, tried, strict=True)
    )
    return [[next(chosen) for _ in some] for some in found]
