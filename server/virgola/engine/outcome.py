"""What is reported of a whole document, once its sentences have their findings."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from virgola.engine.document import Document
from virgola.engine.house.findings import with_house_rules
from virgola.engine.patterns import Cover, ignored_spans
from virgola.errors import StorageError
from virgola.settings.baseline import Baseline
from virgola.settings.profile import Profile
from virgola.text.findings import Finding, Severity


class Outcome(NamedTuple):
    findings: list[Finding]
    problems: list[str]
    """Faults in the writer's settings."""


def outcome(findings: Iterable[Finding], document: Document, profile: Profile) -> Outcome:
    """The findings in the order of the text, with the house rules' and as the settings rank them.

    Those in the baseline, and in parts that are not to be checked, are left out.
    """
    ignored, slow = ignored_spans(profile.settings.ignore, document.source)
    off, levels = Cover(document.unchecked + ignored), dict(profile.settings.severity)
    shown = [
        replace(finding, level=Severity(levels[finding.rule]))
        if finding.rule in levels
        else finding
        for finding in with_house_rules(findings, document, profile)
        if not off.hides(finding.span)
    ]
    shown.sort(key=lambda finding: (finding.span, finding.rule))
    problems = [*profile.problems, *slow]
    if profile.baseline and profile.path:
        try:
            shown = Baseline(profile.baseline).only_new(shown, profile.path)
        except StorageError as error:
            problems.append(str(error))
    return Outcome(shown, problems)
