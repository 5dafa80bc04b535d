"""From cached suggestions to a document's findings. This is where settings apply: no model runs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from virgola.checks.language import THRESHOLD_SHIFT, Language, Words
from virgola.checks.spelling import check_dialect
from virgola.checks.suggestion import Suggestion
from virgola.engine.checker import Results
from virgola.engine.document import Document
from virgola.engine.locating import is_regional, located
from virgola.engine.outcome import Outcome, outcome
from virgola.prose.sentences import Sentence
from virgola.settings.profile import Profile
from virgola.settings.store import Ignore, word_key
from virgola.text.chinese import simplified
from virgola.text.edits import apply_edits
from virgola.text.findings import Finding

_NOT_IN_TERSE_TEXT = {"capitalization", "missing-word", "optional-comma", "punctuation"}


def _suits(suggestion: Suggestion, sentence: Sentence, document: Document) -> bool:
    """False where the model asks of a fragment, or of a piece, what it asks of a sentence."""
    rule, edit = suggestion.rule, suggestion.edits[0]
    at_start = not any(map(str.isalnum, sentence.text[: edit.start]))
    at_end = not any(map(str.isalnum, sentence.text[edit.end :]))
    adds = len(edit.text.split()) > len(edit.span.of(sentence.text).split())
    if rule in ("spelling", "dialect"):
        return suggestion.span.of(sentence.text) not in document.identifiers
    if document.is_code and rule == "article" and adds:
        return False  # Comments leave articles out.
    if (at_start and sentence.cut[0]) or (at_end and sentence.cut[1]):
        return False
    if sentence.terse and (rule in _NOT_IN_TERSE_TEXT or (adds and rule != "spacing")):
        return False
    if at_start and not sentence.opens and (rule == "capitalization" or adds):
        return False
    if at_end and rule in ("final-stop", "punctuation", "optional-comma"):
        # A colon or a comma there leads on to a list, a listing or a letter's text.
        return sentence.closes and sentence.text[-1] not in ":,;：，、；"
    return True


def _undoes_own_word(suggestion: Suggestion, text: str, language: Language, own: Words) -> bool:
    edit = suggestion.edits[0]
    if not language.spaced:
        edited = apply_edits(text, [edit])
        return any(text.count(word) > edited.count(word) for word in {*own, *map(simplified, own)})
    old, new = ({*map(word_key, language.word.findall(t))} for t in (edit.span.of(text), edit.text))
    return bool((old if suggestion.rule == "capitalization" else old - new) & own)


def _changing(found: Iterable[Suggestion], text: str) -> Iterator[Suggestion]:
    """Other tokens, or the writer's dialect, can spell out the very text that an edit replaces."""
    for suggestion in found:
        edits = tuple(edit for edit in suggestion.edits if edit.span.of(text) != edit.text)
        if suggestion.edits[0] in edits:
            yield replace(suggestion, edits=edits)


def _wanted(
    found: Iterable[Suggestion], sentence: Sentence, document: Document, profile: Profile
) -> Iterator[Suggestion]:
    settings, language = profile.settings, document.languages[sentence.language]
    sure = (s for s in found if language.is_sure(s, THRESHOLD_SHIFT[settings.sensitivity]))
    for suggestion in _changing(sure, sentence.text):
        if (
            suggestion.rule not in settings.disable
            and not _undoes_own_word(suggestion, sentence.text, language, profile.words)
            and _suits(suggestion, sentence, document)
            and not is_regional(suggestion, sentence, document)
        ):
            yield suggestion


def _in_dialect(suggestion: Suggestion, language: Language, dialect: str) -> Suggestion:
    """A correction is spelt in the writer's dialect too."""

    def respelt(text: str) -> str:
        return apply_edits(text, (s.edits[0] for s in check_dialect(language, dialect, text)))

    edits = (edit._replace(text=respelt(edit.text)) for edit in suggestion.edits)
    return replace(suggestion, edits=tuple(dict.fromkeys(edits)))


def findings_in(
    sentences: Iterable[Sentence], document: Document, results: Results, profile: Profile
) -> list[Finding]:
    """The findings of those of the document's sentences that are in `results`."""
    dialect, findings = profile.settings.dialect, []
    for sentence in sentences:
        if (found := results.get(sentence.passage)) is None:
            continue
        if dialect != "any":
            language = document.languages[sentence.language]
            found = (
                *(_in_dialect(s, language, dialect) for s in found),
                *check_dialect(language, dialect, sentence.text),
            )
        for suggestion in _wanted(found, sentence, document, profile) if found else ():
            finding = located(suggestion, sentence, document, profile)
            if Ignore(finding.rule, finding.text, finding.context) not in profile.ignores:
                findings.append(finding)
    return findings


def collect(document: Document, results: Results, profile: Profile) -> Outcome:
    return outcome(findings_in(document.sentences, document, results, profile), document, profile)


@dataclass(frozen=True)
class Ruling:
    """What became of one proposal, in words for `explain`."""

    change: str
    rule: str
    verdict: str
    """sure, likely, hint or dropped."""
    reason: str
    """Its score, or what stopped it."""


def rulings(
    sentence: Sentence, document: Document, results: Results, profile: Profile
) -> list[Ruling]:
    return [
        Ruling(f.fixes[0].title, f.rule, "sure", f"score {f.confidence:.0%}")
        for f in findings_in([sentence], document, results, profile)
        if f.fixes
    ]
