"""Two characters the wrong way round. POL-Pc sees where, but seldom turns them back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from virgola.checks.masked import with_fits
from virgola.checks.suggestion import Proposer, Suggestion
from virgola.inference.model import Model
from virgola.text.edits import Edit, Span

_PAIR = regex.compile(r"(\p{Han})(?!\1)\p{Han}")
_TRIED_FROM = 0.4
_LEAST_FIT = -1.0
"""The masked model has to expect both characters in their new places."""
_MARGIN = 3.0


def _swaps(text: str, own: Suggestion) -> Iterator[Suggestion]:
    edit = own.edits[0]
    if own.proposer is Proposer.MODEL and own.doubt >= _TRIED_FROM and edit.end - edit.start <= 2:
        for at in range(max(edit.end - 2, 0), edit.start + 1):
            if pair := _PAIR.match(text, at):
                span = Span(*pair.span())
                edits = (Edit(*span, pair[0][::-1]),)
                yield replace(own, rule="word-order", span=span, confidence=own.doubt, edits=edits)


def _gain(suggestion: Suggestion) -> float:
    old, new = suggestion.fits or (0.0, 0.0)
    return new - old


def with_swaps(
    model: Model, texts: Sequence[str], found: Sequence[Sequence[Suggestion]]
) -> list[list[Suggestion]]:
    """A swap takes the place of a repair if the masked model likes it far better."""
    places = [(text, own) for text, some in zip(texts, found, strict=True) for own in some]
    tried = with_fits(model, [text for text, _ in places], [[*_swaps(*p)] for p in places])
    better = {
        (text, own): swap
        for (text, own), swaps in zip(places, tried, strict=True)
        for swap in sorted(swaps, key=_gain)
        if swap.fits and swap.fits[1] >= _LEAST_FIT and _gain(swap) > max(_gain(own), 0) + _MARGIN
    }
    return [
        [better.get((text, own), own) for own in some]
        for text, some in zip(texts, found, strict=True)
    ]
