"""A proposal's evidence as named numbers, each of which has a weight in `judge.toml`."""

import math
from collections.abc import Sequence

import regex
from rapidfuzz.distance import Indel

from virgola.checks.suggestion import Proposer, Suggestion
from virgola.judge.case import Case
from virgola.text.characters import STAND_IN

Evidence = dict[str, float]

_SUREST = 0.999
_MOST_ODDS = 12.0
_SCALE = 4.0
"""Log-probabilities are divided by this, so that one penalty suits all the weights."""
_COMPANY_FROM = 0.6
_PLAIN_FROM = 0.98
"""From this doubt, a word that fails to agree has one repair, whatever else would fit there."""
_FOREIGN = {
    True: regex.compile(rf"[\d{STAND_IN}]|\s[\"(]?\p{{Lu}}\pL"),
    False: regex.compile(rf"[\d{STAND_IN}A-Za-z《》]"),
}
"""What marks a name, a figure or code, by whether spaces part the words."""
_REACH = {True: 8, False: 2}
_WORDS_OF_HABIT = {"wrong-word", "rewording", "spacing", "optional-hyphen", "capitalization"}


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1 - _SUREST), _SUREST)
    return math.log(chance / (1 - chance))


def _recurrence(case: Case) -> float:
    """How much oftener the document has these words as they are than as fixed."""
    edit, text, spaced = case.edit, case.text, case.language.spaced
    if spaced and case.rule not in _WORDS_OF_HABIT:
        return 0.0
    if spaced:
        before, after = (side.strip('.,;:!?"()') for side in edit.span.neighbours(text, 1))
    else:
        before, after = case.before[-2:], case.after[:2]
    uses = case.surroundings.uses
    sides = [(before, ""), ("", after)] if spaced or len(case.old) > 1 else [(before, after)]
    counts = (
        uses(a + case.old + b) / (1 + uses(a + edit.text + b)) for a, b in sides if (a + b).strip()
    )
    return math.log2(max([1.0, *counts]))


def _of_model(case: Case) -> Evidence:
    suggestion, language = case.suggestion, case.language
    small = case.edit.trimmed(case.text)
    gone, come = case.words if language.spaced else (small.span.of(case.text), small.text)
    if not gone and not come:
        gone, come = small.span.of(case.text), small.text
    action = "replaces" if gone and come else "removes" if gone else "adds"
    reach = _REACH[language.spaced]
    near = f"{case.before[-reach:]}|{case.after[:reach]}"
    evidence = {
        "confidence": log_odds(suggestion.confidence),
        "doubt": log_odds(suggestion.doubt),
        "plain-agreement": case.rule == "agreement" and suggestion.doubt >= _PLAIN_FROM,
        "null": suggestion.null,
        action: 1.0,
        f"rule.{case.rule}": 1.0,
        "size": math.log(max(len(gone), len(come), 1)),
        "first-word": case.at_start,
        "last-word": case.at_end,
        "near-name": bool(_FOREIGN[language.spaced].search(near)),
        "in-quotes": sum(map(case.before.count, '"「」')) % 2,
        "recurs": _recurrence(case),
    }
    if action == "replaces":
        evidence["likeness"] = Indel.normalized_similarity(case.old, case.edit.text) - 0.5
    if language.spaced:
        evidence["small-words"] = {*case.words[0], *case.words[1]} <= language.words.closed
    if not suggestion.fits:
        return evidence | {"unasked": 1.0}
    old, new = suggestion.fits
    return evidence | {
        f"{action}.odds": min(max(new - old, -_MOST_ODDS), _MOST_ODDS) / _SCALE,
        "fit": max(new, -_MOST_ODDS) / _SCALE,
        "own-fit": max(old, -_MOST_ODDS) / _SCALE,
    }


def evidence_of(case: Case, found: Sequence[Suggestion]) -> Evidence:
    """`found` is all that was proposed for the sentence."""
    own = case.suggestion
    others = sum(s.confidence >= _COMPANY_FROM and not s.collides(own) for s in found)
    evidence = {f"by.{own.proposer}": 1.0, "others": math.log1p(others)}
    if own.proposer is Proposer.MODEL:
        return evidence | _of_model(case)
    return evidence | {f"{own.proposer}.confidence": log_odds(own.confidence)}
