"""Add the findings of `terminology` and `consistency` to those of the models."""

import weakref
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from virgola.engine.document import Document
from virgola.engine.house.brackets import unclosed_marks
from virgola.engine.house.marks import (
    doubled_marks,
    half_width_marks,
    spaces_before_commas,
    tight_commas,
    tight_stops,
)
from virgola.engine.house.remark import Remark
from virgola.engine.house.terminology import is_markup, terms_of
from virgola.engine.house.variants import variants
from virgola.engine.patterns import Cover
from virgola.settings.profile import Profile
from virgola.settings.schema import Settings
from virgola.settings.store import Ignore, word_key
from virgola.text.edits import Span
from virgola.text.findings import Finding

TERMINOLOGY, CONSISTENCY = "terminology", "consistency"
_RESPELLING = {"spelling", "dialect", "capitalization", "spacing", "optional-hyphen", "accent"}
"""Where a house term stands, the team has settled what these rules would say."""


class _Found(NamedTuple):
    settings: Settings
    terms: Cover
    """Where a house term stands, in its right form or its wrong one."""
    terminology: list[Finding]
    consistency: list[Finding]


_by_document: dict[int, _Found] = {}
"""The editor asks about one document many times as its results come in."""


def _inconsistencies(document: Document, settings: Settings) -> Iterator[Remark]:
    off = Cover(document.unchecked)
    sentences = [s for s in document.sentences if not (document.unchecked and off.hides(s.span))]
    for language in document.used_languages():
        own = [sentence for sentence in sentences if sentence.language == language.code]
        yield from variants(own, language, document, settings.dialect == "any")
        yield from half_width_marks(own, language)
        if language.spaced:
            yield from spaces_before_commas(own, language, document.source)
            yield from tight_commas(own, language)
            yield from tight_stops(own, language)
    yield from doubled_marks(sentences)
    yield from unclosed_marks(sentences, document)


def _find(document: Document, settings: Settings) -> _Found:
    places, terminology, consistency = list[Span](), list[Finding](), list[Finding]()
    if settings.terms and TERMINOLOGY not in settings.disable:
        terms = terms_of(tuple(dict(settings.terms).items()))
        for sentence in document.sentences:
            places += (sentence.prose.source_span(*at) for at, _ in terms.places(sentence.typed))
            for remark in terms.remarks(sentence, document):
                finding = remark.finding(TERMINOLOGY, document, settings.messages)
                breaks = is_markup(remark.new or "", document)
                terminology.append(replace(finding, fixes=()) if breaks else finding)
    if CONSISTENCY not in settings.disable:
        remarks = _inconsistencies(document, settings)
        consistency = [r.finding(CONSISTENCY, document, settings.messages) for r in remarks]
    return _Found(settings, Cover(places), terminology, consistency)


def _remembered(document: Document, settings: Settings) -> _Found:
    found = _by_document.get(id(document))
    if found is None:
        weakref.finalize(document, _by_document.pop, id(document), None)
    if found is None or found.settings != settings:
        found = _by_document[id(document)] = _find(document, settings)
    return found


def with_house_rules(
    findings: Iterable[Finding], document: Document, profile: Profile
) -> list[Finding]:
    """A house term overrules a model's spelling, and any other finding overrules a hint."""
    _, terms, terminology, consistency = _remembered(document, profile.settings)
    kept = [f for f in findings if not (f.rule in _RESPELLING and terms.hides(f.span))]
    taken = Cover(finding.span for finding in kept)
    hints = (
        hint
        for hint in consistency
        if not (taken.hides(hint.span) or terms.hides(hint.span))
        and word_key(hint.text) not in profile.words
    )
    own = (*terminology, *hints)
    return kept + [f for f in own if Ignore(f.rule, f.text, f.context) not in profile.ignores]
