"""Words whose form depends on the sound that follows, such as "a" and "an".

The encoder's states say little of sound, so POL-Pc misses many of these. With the word masked,
the backbone is nearly always right, for "an hour" and "a user" too.
"""

import math
from collections.abc import Iterator

import regex

from virgola.checks.dictionary import cased_like
from virgola.checks.language import Language
from virgola.checks.spaced import underline
from virgola.checks.suggestion import Proposer, Suggestion
from virgola.inference.model import Model
from virgola.inference.weights import Floats
from virgola.text.edits import Edit

_FITS_FROM = 0.0003
"""Below this, neither form belongs there: the word is a variable, or a slip for some other word."""
_LEAST_ODDS = 5.0


def _chance(model: Model, chances: Floats, word: str) -> float:
    """In either letter case: a fragment may start with a small letter."""
    tokens = (model.vocabulary.openers(spelling) for spelling in (word.lower(), word.title()))
    return sum(math.exp(chances[token]) for some in tokens for token in some)


def _by_ear(model: Model, sentence: str, edit: Edit) -> float:
    chances = model.fill(sentence[: edit.start], sentence[edit.end :])
    own, rival = (_chance(model, chances, word) for word in (edit.span.of(sentence), edit.text))
    return rival / (rival + _LEAST_ODDS * own) if rival >= _FITS_FROM else 0.0


def check_sounds(model: Model, language: Language, sentence: str) -> Iterator[Suggestion]:
    for rule in language.sounds:
        for match in regex.finditer(rule.doubtful, sentence):
            edit = Edit(*match.span(), cased_like(match[0], match.expand(rule.other).lower()))
            following = language.word.search(sentence, edit.end)
            if not (following and language.dictionary.lists(following[0])):
                continue  # Only the writer knows how a term is pronounced.
            if confidence := rule.confidence or _by_ear(model, sentence, edit):
                span = underline(edit, sentence)
                yield Suggestion(rule.rule, span, confidence, (edit,), confidence, Proposer.SOUND)
