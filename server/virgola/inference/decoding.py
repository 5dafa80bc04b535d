"""Greedy decoding with P-copy, by drafting a copy of the rest and verifying it in one pass."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from virgola.inference.model import Model
from virgola.inference.offsets import LABELS
from virgola.inference.tokens import Tokens
from virgola.inference.weights import Floats

_WHOLE = 512
_LONGEST_RUN = 6
"""After this many generated tokens in a row, the decoder has to copy."""
_REACH = 4
"""How many tokens after a change another repair of the same error is looked for."""


class Step(NamedTuple):
    token: int
    source: int | None
    """The position that the token was copied from, or None if it was generated."""
    probability: float
    copy_rate: float
    """The gate, alpha in equation 12."""
    plain: float
    """The probability of simply copying the token at the cursor."""
    rivals: tuple[tuple[int, float], ...] = ()
    """For a generated token, the runners-up with their probabilities."""


class Change(NamedTuple):
    """Source tokens `start` to `end` give way to the `generated` steps."""

    start: int
    end: int
    generated: tuple[Step, ...]
    confidence: float
    doubt: float
    """The chance that something is wrong here, whatever its repair."""


def _confidence(doubt: float, steps: Sequence[Step]) -> float:
    """Between the chance that something is wrong here and the chance that this is the repair.

    The second alone would hide a sure error that has two good repairs: "he go", to goes or went.
    """
    return math.sqrt(doubt * math.prod(step.probability for step in steps))


@dataclass
class Correction:
    tokens: Tokens
    offsets: Floats
    """[source, 9]: P_o for each source token."""
    steps: list[Step] = field(default_factory=list)
    unchanged: dict[int, list[float]] = field(default_factory=dict)
    """Where a change starts, `plain` for the tokens after it, had they all been copied instead."""

    @property
    def finished(self) -> bool:
        return bool(self.steps) and self.steps[-1].source == len(self.tokens.ids) - 1

    def _doubt(self, start: int, first: Step) -> float:
        """The chance of a change here or, failing that, of one further on that this one spares.

        "That ideas" is surely wrong, though each of its words is as likely to stay as to go.
        """
        rows = zip(self.draft(0), self.steps, strict=False)
        changed = {cursor: step.plain for (_, cursor, run), step in rows if not run}
        later = enumerate(self.unchanged.get(start, [])[:_REACH], start + 1)
        spared = (plain / changed.get(at, 1) for at, plain in later if plain < changed.get(at, 1))
        return 1 - first.plain * min(spared, default=1)

    def _moved(self) -> set[int]:
        """The source positions that the cursor went back over."""
        copied = [step.source for step in self.steps if step.source is not None]
        return {at for first, then in pairwise(copied) for at in range(then, first + 1)}

    def changes(self) -> Iterator[Change]:
        """Each departure from plain copying. Tokens that change places count as generated."""
        cursor = 1
        generated: list[Step] = []
        moved = self._moved()
        for step in self.steps:
            if step.source is None or step.source in moved:
                generated.append(step)
                continue
            if generated or step.source > cursor:
                steps = [*generated, step]
                doubt = self._doubt(cursor, steps[0])
                confidence = _confidence(doubt, steps)
                yield Change(cursor, step.source, tuple(generated), confidence, doubt)
            cursor, generated = step.source + 1, []

    def draft(self, lookahead: int) -> list[tuple[int, int, int]]:
        """(previous token, cursor, run) for the steps so far, then for copying what is left."""
        ids = self.tokens.ids
        rows = [(ids[0], 1, 0)]
        for step in self.steps:
            _, cursor, run = rows[-1]
            moved = (cursor, run + 1) if step.source is None else (step.source + 1, 0)
            rows.append((step.token, *moved))
        rest = range(rows[-1][1] + 1, len(ids))
        return rows + [(ids[cursor - 1], cursor, 0) for cursor in rest[:lookahead]]


def _verify(
    model: Model,
    correction: Correction,
    draft: list[tuple[int, int, int]],
    outputs: Sequence[Floats],
    edit_bias: float,
) -> None:
    """Take the most likely step along the draft, up to and including the first that leaves it."""
    rates, copies, queries, *back = outputs
    window = copies.shape[1]
    copies = np.hstack([copies, *back])  # So that a jump back is its own, negative, index.
    ids = correction.tokens.ids
    biased = copies * edit_bias
    biased[:, 0] = copies[:, 0]
    jumps = biased.argmax(1)
    for t in range(len(correction.steps), len(draft)):
        _, cursor, run = draft[t]
        rate, jump = float(rates[t]), int(jumps[t])
        if jump >= window:
            jump -= copies.shape[1]
            # Only a token that was skipped is gone back for, so that decoding ends.
            if cursor + jump < 1 or any(s.source == cursor + jump for s in correction.steps):
                jump = int(biased[t, :window].argmax())
        plain = rate * float(copies[t, 0])
        step = Step(ids[cursor + jump], cursor + jump, rate * float(copies[t, jump]), rate, plain)
        to_beat = rate * float(biased[t, jump]) / edit_bias
        if 1 - rate > to_beat and run < _LONGEST_RUN:
            at_cursor = np.array([ids[cursor]], np.int64)
            [chances], [tokens] = model.generate(queries[t : t + 1], at_cursor)
            best, *rivals = zip(tokens.tolist(), (chances * (1 - rate)).tolist(), strict=True)
            if best[1] > to_beat:
                step = Step(best[0], None, best[1], rate, plain, tuple(rivals))
        correction.steps.append(step)
        if step.source != cursor:
            if not run:
                rest = slice(t + 1, len(draft))
                correction.unchanged[cursor] = (rates[rest] * copies[rest, 0]).tolist()
            return


def _decode_batch(
    model: Model, sentences: list[Tokens], edit_bias: float, lookahead: int, screened: bool
) -> list[Correction]:
    ids = np.array([sentence.ids for sentence in sentences], np.int64)
    corrections = [Correction(s, np.zeros((len(s.ids), len(LABELS)), "f")) for s in sentences]
    doubtful, encoded = model.encode(ids, screened)
    if not doubtful:
        return corrections
    states, offsets, memory = encoded
    active = [corrections[i] for i in doubtful]
    for correction, row in zip(active, np.exp(offsets.numpy()), strict=True):
        correction.offsets = row
    # Finished sentences stay in the batch, so that the encoder's outputs can stay on the device.
    while not all(correction.finished for correction in active):
        drafts = [[(0, 1, 0)] if c.finished else c.draft(lookahead) for c in active]
        length = max(map(len, drafts))
        # Attention is causal, so padding at the end changes nothing before it.
        rows = np.array([draft + draft[-1:] * (length - len(draft)) for draft in drafts], np.int64)
        previous, cursor, run = np.ascontiguousarray(rows.transpose(2, 0, 1))
        outputs = model.graph("decoder").resident(
            states=states, offsets=offsets, memory=memory, previous=previous, cursor=cursor, run=run
        )
        fetched = (output.numpy() for output in outputs)
        for correction, draft, *output in zip(active, drafts, *fetched, strict=True):
            if not correction.finished:
                _verify(model, correction, draft, output, edit_bias)
    return corrections


def correct(
    model: Model,
    sentences: Sequence[str],
    edit_bias: float = 1.0,
    lookahead: int = _WHOLE,
    screened: bool = True,
) -> list[Correction]:
    """Decode sentences in batches of one length each, so that the encoder sees no padding.

    A step other than copying the next token counts `edit_bias` times its probability. With a
    `lookahead` of 0 nothing is drafted, which is plain greedy decoding. A sentence that the
    screen passes gets no steps.
    """
    encoded = [model.vocabulary.encode(sentence) for sentence in sentences]
    by_length = defaultdict(list)
    for i, tokens in enumerate(encoded):
        by_length[len(tokens.ids)].append(i)
    corrections: dict[int, Correction] = {}
    for length, indices in by_length.items():
        size = max(model.batch_tokens // length, 1)
        for batch in (indices[i : i + size] for i in range(0, len(indices), size)):
            decoded = _decode_batch(
                model, [encoded[i] for i in batch], edit_bias, lookahead, screened
            )
            corrections.update(zip(batch, decoded, strict=True))
    return [corrections[i] for i in range(len(encoded))]
