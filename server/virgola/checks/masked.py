"""A second opinion on an edit, from the backbone as it was pretrained: it never saw our noise."""

from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import Postfix, Prefix

from virgola.checks.suggestion import Proposer, Suggestion
from virgola.inference.model import Model
from virgola.text.edits import apply_edits

_ASKED_FROM = 0.25
"""No opinion gets a proposal shown whose confidence is lower."""
_CONTEXT = 10
_MOST_TOKENS = 3
_WORST = -14.0

Row = tuple[tuple[int, ...], int]
"""Tokens, and the position of the mask among them."""


def _questions(ids: Sequence[int], start: int, end: int, mask: int) -> list[tuple[Row, int]]:
    """For each token from `start` to `end`, its surroundings with it masked, and the token."""
    first, last = max(start - _CONTEXT, 1), min(end + _CONTEXT, len(ids) - 1)
    return [
        (((ids[0], *ids[first:at], mask, *ids[at + 1 : last], ids[-1]), at - first + 1), ids[at])
        for at in range(start, min(end, start + _MOST_TOKENS, len(ids) - 1))
    ]


def _both_readings(model: Model, text: str, fixed: str) -> list[list[tuple[Row, int]]]:
    """The tokens that differ. Where one side has none, the next token speaks for the gap."""
    old, new = (model.vocabulary.encode(reading).ids for reading in (text, fixed))
    head = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[head:], new[head:])
    gap = head + tail in (len(old), len(new))
    return [
        _questions(ids, head, len(ids) - tail + gap, model.vocabulary.mask) for ids in (old, new)
    ]


def with_fits(
    model: Model, texts: Sequence[str], found: Sequence[Sequence[Suggestion]]
) -> list[list[Suggestion]]:
    """Each text's suggestions, those of POL-Pc with their `fits`. All are asked in one batch."""
    asked = {
        (text, s): _both_readings(model, text, apply_edits(text, s.edits[:1]))
        for text, some in zip(texts, found, strict=True)
        for s in some
        if s.proposer is Proposer.MODEL and s.confidence >= _ASKED_FROM
    }
    rows = [*dict.fromkeys(row for sides in asked.values() for side in sides for row, _ in side)]
    if not rows:
        return [list(some) for some in found]
    answers = model.fill_ids([ids for ids, _ in rows], [at for _, at in rows])
    chances = dict(zip(rows, answers, strict=True))

    def weighed(text: str, suggestion: Suggestion) -> Suggestion:
        if (text, suggestion) not in asked:
            return suggestion
        old, new = (
            sum(max(float(chances[row][token]), _WORST) for row, token in side)
            for side in asked[text, suggestion]
        )
        return replace(suggestion, fits=(old, new))

    return [[weighed(text, s) for s in some] for text, some in zip(texts, found, strict=True)]
