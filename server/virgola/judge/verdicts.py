"""Give each of a sentence's proposals its verdict."""

import math
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from virgola.checks.language import Language
from virgola.checks.suggestion import Proposer, Suggestion
from virgola.judge.case import Case, Surroundings, Told
from virgola.judge.evidence import evidence_of
from virgola.judge.score import load_judge
from virgola.judge.vetoes import Veto, veto_of
from virgola.prose.sentences import Sentence

_SHIFT = {"low": 0.2, "normal": 0.0, "high": -0.15}
"""How the setting `sensitivity` moves the score from which a finding is shown."""
_OF_A_FORM = 0.99


class Standing(StrEnum):
    SURE = "sure"
    LIKELY = "likely"
    DROPPED = "dropped"


class Verdict(NamedTuple):
    suggestion: Suggestion
    """With the alternatives that no veto stops."""
    score: float
    earned: Standing
    """By the score alone."""
    veto: Veto | None = None
    outdone: bool = False
    """Whether a better proposal changes the same words."""

    @property
    def standing(self) -> Standing:
        return Standing.DROPPED if self.veto or self.outdone else self.earned


class Precedent(NamedTuple):
    """A sentence's verdicts, which hold while its facts and the document's answers do."""

    facts: tuple[object, ...]
    told: Told
    verdicts: list[Verdict]


def _by_thresholds(suggestion: Suggestion, language: Language, shift: float) -> Verdict:
    """For a model folder with no judge, whose `language.toml` has a threshold for each rule."""
    rule, thresholds = suggestion.rule, language.thresholds
    score = language.calibration.chance(rule, suggestion.confidence)
    doubt = suggestion.doubt if suggestion.proposer is Proposer.MODEL else 0.0
    certain = shift <= 0 and doubt >= language.certain.get(rule, math.inf)
    shown = certain or score >= thresholds.get(rule, thresholds["default"]) + shift
    return Verdict(suggestion, score, Standing.SURE if shown else Standing.DROPPED)


def _scored(case: Case, found: Sequence[Suggestion], shift: float) -> Verdict:
    if case.suggestion.proposer is Proposer.FORM:
        return Verdict(case.suggestion, _OF_A_FORM, Standing.SURE)
    if not case.language.judged:
        return _by_thresholds(case.suggestion, case.language, shift)
    judge = load_judge(case.language.folder)
    score = judge.chance(evidence_of(case, found))
    if score < judge.likely + shift:
        return Verdict(case.suggestion, score, Standing.DROPPED)
    return Verdict(
        case.suggestion, score, Standing.SURE if score >= judge.sure else Standing.LIKELY
    )


def _vetted(case: Case, verdict: Verdict) -> Verdict:
    if veto := veto_of(case):
        return verdict._replace(veto=veto)
    own = case.suggestion
    if own.proposer is not Proposer.MODEL:
        return verdict
    others = (replace(case, suggestion=replace(own, edits=(edit,))) for edit in own.edits[1:])
    edits = (own.edits[0], *(other.edit for other in others if not veto_of(other)))
    return verdict._replace(suggestion=replace(own, edits=edits))


def verdicts(
    found: Sequence[Suggestion],
    sentence: Sentence,
    language: Language,
    surroundings: Surroundings,
    sensitivity: str,
) -> list[Verdict]:
    """In the order of the sentence. Vetoes are asked only about what its score would show."""
    judged = []
    for suggestion in found:
        case = Case(suggestion, sentence, language, surroundings)
        verdict = _scored(case, found, _SHIFT[sensitivity])
        judged.append(verdict if verdict.earned is Standing.DROPPED else _vetted(case, verdict))
    # POL-Pc also repairs a splice, but the splice check offers the whole choice of repairs.
    judged.sort(key=lambda v: (v.suggestion.proposer is not Proposer.SPLICE, -v.score))
    shown: list[Suggestion] = []
    for i, verdict in enumerate(judged):
        if verdict.standing is not Standing.DROPPED:
            if any(map(verdict.suggestion.collides, shown)):
                judged[i] = verdict._replace(outdone=True)
            else:
                shown.append(verdict.suggestion)
    return sorted(judged, key=lambda verdict: verdict.suggestion.span)
