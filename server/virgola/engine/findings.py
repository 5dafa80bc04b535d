"""From cached suggestions to a document's findings, by way of the judge. No model runs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from virgola.checks.language import Language
from virgola.checks.spelling import check_dialect
from virgola.checks.suggestion import Suggestion
from virgola.engine.checker import Results
from virgola.engine.document import Document
from virgola.engine.locating import is_regional, located
from virgola.engine.outcome import Outcome, outcome
from virgola.engine.wording import worded
from virgola.judge.case import Surroundings
from virgola.judge.verdicts import Precedent, Standing, Verdict, verdicts
from virgola.prose.sentences import Sentence
from virgola.settings.profile import Profile
from virgola.settings.schema import Settings
from virgola.settings.store import Ignore
from virgola.text.edits import apply_edits
from virgola.text.findings import RULES, Finding, Severity


def _in_dialect(
    found: Iterable[Suggestion], text: str, language: Language, dialect: str
) -> Iterator[Suggestion]:
    """Corrections are spelt in the writer's dialect, which may be the very text they replace."""

    def respelt(words: str) -> str:
        return apply_edits(words, (s.edits[0] for s in check_dialect(language, dialect, words)))

    for suggestion in found:
        edits = [edit._replace(text=respelt(edit.text)) for edit in suggestion.edits]
        changing = [edit for edit in edits if edit.span.of(text) != edit.text]
        if edits[0] in changing:
            yield replace(suggestion, edits=(*dict.fromkeys(changing),))
    yield from check_dialect(language, dialect, text)


def surroundings_of(document: Document, profile: Profile) -> Surroundings:
    return Surroundings(
        document.tally,
        lambda: document.names,
        document.is_code,
        profile.words,
        lambda suggestion, sentence: is_regional(suggestion, sentence, document),
    )


@lru_cache(maxsize=8)
def _interned(words: frozenset[str]) -> frozenset[str]:
    """One object for equal lists, so that comparing them takes no time."""
    return words


def _facts(sentence: Sentence, found: Iterable[Suggestion]) -> tuple[object, ...]:
    """All but its place in the source."""
    passage, block, *rest = sentence
    links = [sentence.follows_link(edit.start) for each in found for edit in each.edits[:1]]
    return passage, *rest, links, block.prose.text, block.kind, block.role, block.anchor


def _verdicts(
    found: Iterable[Suggestion],
    sentence: Sentence,
    language: Language,
    around: Surroundings,
    settings: Settings,
) -> list[Verdict]:
    proposed = _in_dialect(found, sentence.text, language, settings.dialect)
    wanted = [suggestion for suggestion in proposed if suggestion.rule not in settings.disable]
    return verdicts(wanted, sentence, language, around, settings.sensitivity)


def judged(
    sentences: Iterable[Sentence], document: Document, results: Results, profile: Profile
) -> Iterator[tuple[Sentence, Verdict]]:
    """Every proposal for those of the sentences that are in `results`, but for disabled rules."""
    settings, surroundings = profile.settings, surroundings_of(document, profile)
    shared = document.is_code, _interned(profile.words)
    chosen = settings.dialect, settings.disable, settings.sensitivity
    for sentence in sentences:
        found = results.get(sentence.passage)
        if found is None or not (found or settings.dialect != "any"):
            continue
        language = document.languages[sentence.language].in_edition(settings.edition)
        hand = sentence.traditional and document.hand
        facts = found, language, shared, chosen, hand, _facts(sentence, found)
        known = document.precedents.get(sentence.passage)
        if not (known and known.facts == facts and surroundings.confirms(known.told)):
            around = replace(surroundings, told={})
            given = _verdicts(found, sentence, language, around, settings)
            known = document.precedents[sentence.passage] = Precedent(facts, around.told, given)
        for verdict in known.verdicts:
            yield sentence, verdict


def finding_of(
    verdict: Verdict, sentence: Sentence, document: Document, profile: Profile
) -> Finding:
    finding = located(verdict.suggestion, sentence, document, profile)
    is_taste = RULES[finding.rule].severity is Severity.HINT
    likely = verdict.earned is not Standing.SURE and not is_taste
    return replace(finding, confidence=verdict.score, likely=likely)


def _is_ignored(finding: Finding, profile: Profile) -> bool:
    return Ignore(finding.rule, finding.text, finding.context) in profile.ignores


def findings_in(
    sentences: Iterable[Sentence], document: Document, results: Results, profile: Profile
) -> list[Finding]:
    """The findings of those of the document's sentences that are in `results`."""
    findings = (
        finding_of(verdict, sentence, document, profile)
        for sentence, verdict in judged(sentences, document, results, profile)
        if verdict.standing is not Standing.DROPPED
    )
    return [finding for finding in findings if not _is_ignored(finding, profile)]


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


def _ruled(verdict: Verdict, finding: Finding, document: Document, profile: Profile) -> list[str]:
    score = f"score {verdict.score:.0%}"
    if verdict.veto:
        return [
            Standing.DROPPED,
            f"{score}, but vetoed ({verdict.veto.name}): {verdict.veto.reason}",
        ]
    if verdict.outdone:
        return [Standing.DROPPED, f"{score}, but a better proposal changes the same words"]
    if verdict.earned is Standing.DROPPED:
        return [Standing.DROPPED, f"{score}, too low to show"]
    shown = outcome([finding], document, profile).findings
    same = [f for f in shown if (f.span, f.rule) == (finding.span, finding.rule)]
    if not same or _is_ignored(finding, profile):
        return [Standing.DROPPED, f"{score}, but your ignores, baseline or a comment hide it"]
    is_taste = same[0].severity is Severity.HINT and not same[0].likely
    return ["hint" if is_taste else verdict.earned, score]


def rulings(
    sentence: Sentence, document: Document, results: Results, profile: Profile
) -> list[Ruling]:
    language = document.languages[sentence.language]

    def ruling(suggestion: Suggestion, verdict: str, reason: str) -> Ruling:
        _, [title, *_] = worded(suggestion, sentence.text, language, profile.settings.messages)
        return Ruling(title, suggestion.rule, str(verdict), reason)

    found = results.get(sentence.passage, ())
    disabled = (s for s in found if s.rule in profile.settings.disable)
    return [
        *(
            ruling(v.suggestion, *_ruled(v, finding_of(v, s, document, profile), document, profile))
            for s, v in judged([sentence], document, results, profile)
        ),
        *(ruling(s, Standing.DROPPED, "the rule is disabled") for s in disabled),
    ]
