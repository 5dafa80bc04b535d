"""The path of a sentence through the proposers: spelling and forms, POL-Pc, its suspect commas."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rapidfuzz.distance import Indel

from virgola.checks.doubles import with_doubles
from virgola.checks.forms import check_forms
from virgola.checks.grammar import grammar_suggestions, proposals, suspect_commas
from virgola.checks.language import Language
from virgola.checks.lookalikes import with_lookalikes
from virgola.checks.masked import with_fits
from virgola.checks.retyping import with_retyping
from virgola.checks.revision import Revision
from virgola.checks.sound import check_sounds
from virgola.checks.spelling import check_spelling
from virgola.checks.splice import check_splices
from virgola.checks.suggestion import Proposer, Suggestion, without_collisions
from virgola.inference.decoding import Correction, correct
from virgola.inference.model import Model
from virgola.text.edits import Edit
from virgola.text.mapped import Mapped

_RESPELLED_FROM = 0.6
_OVERRULES_SPELLING_FROM = 0.5
_LEAST_LIKENESS = 0.6
"""The grammar model never saw the misspelt word, so its choice counts only if it looks like it."""


class Answer(NamedTuple):
    suggestions: tuple[Suggestion, ...]
    whole: bool
    """False if the screen passed the sentence, so that the whole model might find more."""


class Respelled:
    """A sentence as the grammar model reads it: each misspelt word replaced by its best guess."""

    def __init__(self, model: Model, language: Language, sentence: str) -> None:
        self._typed = sentence
        unknown = check_spelling(model, language, sentence) if language.spaced else ()
        self.spelling = without_collisions([*check_forms(language, sentence), *unknown])
        self._slips = [s for s in self.spelling if s.doubt >= _RESPELLED_FROM]
        self._mapped = Mapped.whole(sentence).edited(sorted(s.edits[0] for s in self._slips))
        self.text = self._mapped.text

    def _overrules(self, other: Suggestion, slip: Suggestion) -> bool:
        edit = other.edits[0]
        return (
            slip.proposer is Proposer.SPELLING
            and slip.span == edit.span
            and other.confidence >= _OVERRULES_SPELLING_FROM
            and other.rule != "rewording"
            and edit.text.replace("'", "").isalpha()
            and Indel.normalized_similarity(slip.span.of(self._typed), edit.text) >= _LEAST_LIKENESS
        )

    def merged(self, others: Sequence[Suggestion]) -> tuple[Suggestion, ...]:
        """All suggestions, with `others` moved from the respelled sentence to the writer's.

        An edit of a respelled word becomes that word's first correction.
        """
        found = {suggestion.span: suggestion for suggestion in self.spelling}
        kept = []
        for other in (other.in_source(self._mapped) for other in others):
            edits = other.edits
            slips = [slip for slip in self._slips if slip.edits[0].span.overlaps(edits[0].span)]
            if not slips:
                kept.append(other)
            elif other.rule == "comma-splice":
                # The capital after a full stop waits until the word itself is mended.
                marks = (
                    Edit(e.start, e.start + 1, e.text[0]) if e.end > e.start + 1 else e
                    for e in edits
                )
                kept.append(replace(other, edits=tuple(marks)))
            elif self._overrules(other, slips[0]) and edits[0].text != edits[0].span.of(
                self._typed
            ):
                found[slips[0].span] = replace(
                    slips[0], edits=(*dict.fromkeys([edits[0], *slips[0].edits]),)
                )
        return tuple(sorted([*found.values(), *kept], key=lambda suggestion: suggestion.span))


def _propose(
    model: Model, language: Language, sentence: str, correction: Correction
) -> list[Suggestion]:
    found = proposals(correction, model.vocabulary, sentence, language)
    rivals = [
        *grammar_suggestions(found, sentence, language),
        *check_sounds(model, language, sentence),
    ]
    if language.spaced and language.judged:
        rivals = with_lookalikes(model, language, sentence, correction, rivals)
        rivals = with_doubles(language, sentence, rivals)
    joiners = language.splice
    if joiners and (suspects := suspect_commas(correction, found, sentence, joiners.suspect_from)):
        rivals += check_splices(model.splice_model, joiners, sentence, suspects)
    return rivals


def _weighed(
    model: Model, language: Language, texts: Sequence[str], found: list[list[Suggestion]]
) -> list[list[Suggestion]]:
    if not (language.judged and model.has_masked):
        return found
    found = with_fits(model, texts, found)
    return found if language.spaced else with_retyping(model, language, texts, found)


def _revised(
    model: Model, language: Language, sentences: Sequence[str], found: list[list[Suggestion]]
) -> list[list[Suggestion]]:
    revisions = [Revision(*pair) for pair in zip(sentences, found, strict=True)]
    texts = [revision.text for revision in revisions if revision.text]
    corrections = correct(model, texts, language.edit_bias, screened=False)
    again = [
        list(grammar_suggestions(proposals(c, model.vocabulary, text, language), text, language))
        for text, c in zip(texts, corrections, strict=True)
    ]
    second = dict(zip(texts, _weighed(model, language, texts, again), strict=True))
    return [revision.merged(second.get(revision.text, ())) for revision in revisions]


def answers(
    model: Model, language: Language, sentences: Sequence[str], screened: bool = True
) -> list[Answer]:
    """Everything that is proposed, however doubtful. No setting changes the result."""
    respelled = [Respelled(model, language, sentence) for sentence in sentences]
    texts = [r.text for r in respelled]
    corrections = correct(model, texts, language.edit_bias, screened=screened)
    found = [_propose(model, language, *pair) for pair in zip(texts, corrections, strict=True)]
    found = _weighed(model, language, texts, found)
    if language.second_pass:
        found = _revised(model, language, texts, found)
    return [
        Answer(r.merged(some), whole=bool(correction.steps))
        for r, some, correction in zip(respelled, found, corrections, strict=True)
    ]


def check_sentences(
    model: Model, language: Language, sentences: Sequence[str], screened: bool = True
) -> list[tuple[Suggestion, ...]]:
    return [answer.suggestions for answer in answers(model, language, sentences, screened)]
