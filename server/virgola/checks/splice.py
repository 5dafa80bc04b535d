"""Comma splices, repaired by masking one comma at a time (Puccinelli et al. 2019)."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import regex

from virgola.checks.language import Joiners
from virgola.checks.suggestion import Proposer, Suggestion
from virgola.inference.model import Model
from virgola.text.characters import unaccented
from virgola.text.edits import Edit, Span, apply_edits

THRESHOLD = 0.01
COMMA = ","
_FULL_STOPS = {".", "?", "!"}
_AFTER_COMMA = regex.compile(r""", ["'(]*+(\p{Ll}(?!\w*\p{Lu}))?""")
"""With the letter that a full stop would capitalise. A name such as iPhone has none."""
_NEXT_WORD = regex.compile(r", \S*?[\pL\pN\ufffc]+|,")
_CHOSEN = 2
_CONTEXT_WORDS = 15


class Candidate(NamedTuple):
    token: str
    probability: float


Chooser = Callable[[str, int], Sequence[Candidate]]
"""Given a sentence and the offset of a comma, the tokens that could stand there, best first."""


def commas(sentence: str) -> list[int]:
    """Commas between words. Those inside numbers, or before a closing quote, cannot splice."""
    return [match.start() for match in _AFTER_COMMA.finditer(sentence)]


def replacement(sentence: str, comma: int, token: str, joiners: Joiners) -> Edit:
    """The edit that puts `token` for the comma. A full stop also capitalises the next word."""
    following = _AFTER_COMMA.match(sentence, comma)
    if token in _FULL_STOPS and following and following[1]:
        return Edit(comma, following.end(), token + following[0][1:].upper())
    return Edit(comma, comma + 1, joiners.joined.format(token) if token[0].isalnum() else token)


def masked_candidates(model: Model, sentence: str, comma: int) -> list[Candidate]:
    """Every token that BERT gives more than THRESHOLD in the comma's place."""
    chances = np.exp(model.fill(sentence[:comma], sentence[comma + 1 :]))
    likely = sorted(np.flatnonzero(chances > THRESHOLD), key=lambda token: -chances[token])
    return [Candidate(model.vocabulary.decode([int(t)]).strip(), float(chances[t])) for t in likely]


def of_word_classes(candidates: Sequence[Candidate], joiners: Joiners) -> list[Candidate]:
    """An uncased vocabulary has no accents, so they are put back."""
    allowed = {unaccented(token): token for token in joiners.marks | joiners.conjunctions | {COMMA}}
    return [Candidate(allowed[token], chance) for token, chance in candidates if token in allowed]


def run_passes(
    sentence: str,
    suspects: Sequence[int],
    choose: Chooser,
    joiners: Joiners,
    both_ways: bool = True,
) -> dict[int, Sequence[Candidate]]:
    """Each suspect comma's candidates, in the likelier of a pass from the left and from the right.

    A pass decides one comma at a time, in the sentence as its earlier decisions have left it. Its
    likelihood is the product of the probabilities of its choices.
    """
    choose = cache(choose)

    def one_pass(order: Sequence[int]) -> dict[int, Sequence[Candidate]]:
        decided, edits = {}, list[Edit]()
        for comma in order:
            shift = sum(len(e.text) - (e.end - e.start) for e in edits if e.start < comma)
            found = choose(apply_edits(sentence, edits), comma + shift)
            decided[comma] = found or [Candidate(COMMA, THRESHOLD)]
            edits.append(replacement(sentence, comma, decided[comma][0].token, joiners))
        return decided

    passes = [one_pass(order) for order in (suspects, suspects[::-1])[: 1 + both_ways]]
    return max(passes, key=lambda decided: math.prod(c[0].probability for c in decided.values()))


def repair_candidates(model: Model, joiners: Joiners, sentence: str, comma: int) -> list[Candidate]:
    """What BERT would put for a comma that has to go, and last of all the comma itself.

    A cased model sees no full stop before a small letter, and nothing else before a capital, so it
    is asked both ways and the answers are averaged.
    """
    before, after = Span(comma, comma + 1).neighbours(sentence, _CONTEXT_WORDS)
    sentence, comma = f"{before}{COMMA}{after}", len(before)
    stopped = apply_edits(sentence, [replacement(sentence, comma, ".", joiners)])
    readings = dict.fromkeys([sentence, f"{stopped[:comma]}{COMMA}{stopped[comma + 1 :]}"])
    chances: dict[str, float] = {}
    for reading in readings:
        for token, chance in of_word_classes(masked_candidates(model, reading, comma), joiners):
            chances[token] = chances.get(token, 0) + chance / len(readings)
    ranked = sorted(chances.items(), key=lambda item: (item[0] == COMMA, -item[1]))
    return [Candidate(*item) for item in ranked]


def _confidence(doubt: float, candidates: Sequence[Candidate], weight: float) -> float:
    """POL's `doubt` of a comma, moved by BERT's odds for a repair against the comma."""
    stays = sum(chance for token, chance in candidates if token == COMMA)
    goes = sum(chance for token, chance in candidates if token != COMMA)
    against = doubt * ((goes + 2 * THRESHOLD) / (stays + 2 * THRESHOLD)) ** weight
    return against / (against + 1 - doubt)


def _menu(candidates: Sequence[Candidate], joiners: Joiners) -> list[str]:
    """BERT's best, then whichever of a full stop, a semicolon and a conjunction it lacks."""
    tokens = [candidate.token for candidate in candidates if candidate.token != COMMA]
    conjunction = next((t for t in tokens if t in joiners.conjunctions), joiners.plainest)
    return [*dict.fromkeys([*tokens[:_CHOSEN], ".", ";", conjunction])]


def check_splices(
    model: Model, joiners: Joiners, sentence: str, suspects: dict[int, float]
) -> Iterator[Suggestion]:
    """`suspects` gives the offset of each comma that POL doubts, and how sure it is."""
    decided = run_passes(
        sentence, sorted(suspects), lambda s, at: repair_candidates(model, joiners, s, at), joiners
    )
    for comma, candidates in decided.items():
        if candidates[0].token != COMMA:
            edits = (replacement(sentence, comma, t, joiners) for t in _menu(candidates, joiners))
            span = Span(comma, comma + len(_NEXT_WORD.findall(sentence, pos=comma)[0]))
            confidence = _confidence(suspects[comma], candidates, joiners.bert_weight)
            yield Suggestion(
                "comma-splice", span, confidence, tuple(edits), suspects[comma], Proposer.SPLICE
            )
