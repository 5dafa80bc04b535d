"""A word with the wrong ending, or typed for one that looks like it.

POL-Pc sees that such a word is wrong, but often writes a synonym, or cannot spell the right form.
So the word's lookalikes are tried in the sentence, and POL-Pc says which leaves it no doubt.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from virgola.checks.dictionary import cased_like
from virgola.checks.kinds import agreeing_forms, kind_of
from virgola.checks.language import Language
from virgola.checks.spelling import merits, weighed
from virgola.checks.suggestion import Proposer, Suggestion
from virgola.inference.decoding import Correction, correct
from virgola.inference.model import Model
from virgola.inference.offsets import NULL
from virgola.text.characters import unaccented
from virgola.text.edits import Edit, Span, apply_edits

_TRIED_FROM = 0.8
_TRUSTED_FROM = 0.8
"""From this confidence, a repair stays if it is a word, and like the one that it replaces."""
_UNLIKE = ("rewording", "extra-word")
_SHORTEST = 4
_MOST_NEAR = 2
_LEAST_FIT, _LEAST_GAIN = -7.0, 2.0
"""What the masked model has to think of a near word: by itself, and against the writer's."""
_LEAST_SOUNDNESS = 0.5
_FOR_AN_ACCENT = 5.0
"""An accent is left off so much oftener than a wrong letter is typed."""


def _is_unsettled(language: Language, text: str, own: Suggestion) -> bool:
    word, lists = own.span.of(text), language.dictionary.lists
    if own.proposer is not Proposer.MODEL or own.doubt < _TRIED_FROM or own.rule == "repeated-word":
        return False
    if len(word) < _SHORTEST or word.lower() in language.words.closed or not lists(word):
        return False
    repair = language.word.findall(own.edits[0].text)
    if own.edits[0].start == own.edits[0].end or word.lower() in map(str.lower, repair):
        return False
    return own.confidence < _TRUSTED_FROM or own.rule in _UNLIKE or not all(map(lists, repair))


def _endings(language: Language, word: str) -> list[str]:
    accented = (word[:-1] + a for a in language.spelling.accented if unaccented(a) == word[-1])
    forms = {*agreeing_forms(word.lower(), language), *accented}
    return [cased_like(word, form) for form in sorted(forms) if language.dictionary.lists(form)]


def _near_words(model: Model, language: Language, text: str, span: Span) -> list[str]:
    found = merits(model, language, text, span)
    if not (own := found.get(span.of(text))):
        return []
    least = max(_LEAST_FIT, own.fit + _LEAST_GAIN)
    fitting = (w for w, merit in found.items() if merit.fit >= least and not merit.two_words)
    return sorted(fitting, key=lambda w: -weighed(language.spelling.merit, found[w]))[:_MOST_NEAR]


def _for_likeness(edit: Edit, text: str) -> float:
    return _FOR_AN_ACCENT if unaccented(edit.text) == edit.span.of(text) else 1.0


def _all_stay(correction: Correction, but: Span | None = None) -> float:
    """The chance that no token has to go, `but` for those in a span."""
    ends, stays = np.array(correction.tokens.ends), 1 - correction.offsets[1:, NULL]
    if but:
        stays = stays[(ends[1:] <= but.start) | (ends[:-1] >= but.end)]
    return max(float(stays.prod()), 1e-9)


def with_lookalikes(
    model: Model, language: Language, text: str, correction: Correction, found: Sequence[Suggestion]
) -> list[Suggestion]:
    def settled(own: Suggestion) -> Suggestion:
        words = _endings(language, own.span.of(text)) + _near_words(model, language, text, own.span)
        edits = [Edit(*own.span, word) for word in dict.fromkeys(words)]
        tried = correct(model, [apply_edits(text, [edit]) for edit in edits], screened=False)
        rest = _all_stay(correction, but=own.span)
        chances = {e: min(_all_stay(c) / rest, 1) for e, c in zip(edits, tried, strict=True)}
        sound = [edit for edit in edits if chances[edit] >= _LEAST_SOUNDNESS]
        if not sound:
            return own
        odds = {e: chance * _for_likeness(e, text) for e, chance in chances.items()}
        sound.sort(key=lambda edit: -odds[edit])
        confidence = own.doubt * (chances[sound[0]] * odds[sound[0]] / sum(odds.values())) ** 0.5
        rule = kind_of(sound[0], text, language)
        return replace(own, rule=rule, confidence=confidence, edits=(*sound,))

    return [settled(own) if _is_unsettled(language, text, own) else own for own in found]
