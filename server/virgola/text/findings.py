"""What a check reports, and the rules that name it."""

from bisect import bisect_left, insort
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from virgola.text.edits import Edit, Span


class Severity(StrEnum):
    WARNING = "warning"
    HINT = "hint"
    """A matter of taste: outside fix-all and `fix`, and no cause for exit 1."""


class Rule(NamedTuple):
    summary: str
    severity: Severity = Severity.WARNING


RULES = {
    "spelling": Rule("This word looks misspelt"),
    "dialect": Rule("This spelling belongs to the other dialect"),
    "comma-splice": Rule("A comma alone cannot join two sentences"),
    "article": Rule("The article is wrong, missing or not needed"),
    "agreement": Rule("Singular and plural do not agree"),
    "word-form": Rule("This form of the word does not fit the sentence"),
    "tense": Rule("The tense does not fit the rest of the sentence"),
    "preposition": Rule("The preposition is wrong, missing or not needed"),
    "particle": Rule("The particle is wrong, missing or not needed"),
    "wrong-word": Rule("This looks like the wrong word"),
    "missing-word": Rule("A word is missing"),
    "extra-word": Rule("This is not needed"),
    "repeated-word": Rule("The word is written twice"),
    "word-order": Rule("These words are out of order"),
    "apostrophe": Rule("An apostrophe is missing or misplaced"),
    "accent": Rule("An accent is missing, wrong or not needed"),
    "capitalization": Rule("The letter case is wrong"),
    "spacing": Rule("A space is missing or not needed"),
    "punctuation": Rule("The punctuation does not fit the sentence"),
    "terminology": Rule("The project writes this term differently"),
    "optional-comma": Rule("The commas could be clearer", Severity.HINT),
    "optional-hyphen": Rule("This is usually hyphenated differently", Severity.HINT),
    "final-stop": Rule("The sentence has no closing mark", Severity.HINT),
    "rewording": Rule("Other words may read better", Severity.HINT),
    "consistency": Rule("This differs from the rest of the document", Severity.HINT),
}


@dataclass(frozen=True)
class Fix:
    title: str
    edits: tuple[Edit, ...]
    """More than one where markup lies between the changed words, or links must follow them."""


@dataclass(frozen=True)
class Finding:
    """A finding in a document. Offsets are into its source text."""

    span: Span
    rule: str
    message: str
    confidence: float
    fixes: tuple[Fix, ...]
    """Best first."""
    text: str
    """The flagged words as prose: no markup, line breaks or curly quotes."""
    context: str
    """The same with the words around them. An ignore is remembered by this."""
    likely: bool = False
    """The judge is not sure of it: it is a hint in reports, and is never applied unasked."""
    level: Severity | None = None
    """What the setting `severity` makes of its rule."""

    @property
    def severity(self) -> Severity:
        return Severity.HINT if self.likely else self.level or RULES[self.rule].severity


def _collides(edit: Edit, taken: list[Edit]) -> bool:
    at = bisect_left(taken, edit)
    nearest = (other.span for other in taken[max(at - 1, 0) : at + 1])
    return any(span == edit.span or span.overlaps(edit.span) for span in nearest)


def first_fixes(findings: Iterable[Finding], hints: bool = False) -> list[Edit]:
    """The edits of each finding's best fix. Of two fixes that collide, the earlier is taken."""
    chosen = [f.fixes[0] for f in findings if f.fixes and (hints or f.severity != Severity.HINT)]
    edits: list[Edit] = []
    for fix in sorted(chosen, key=lambda fix: fix.edits[0].span):
        if not any(_collides(edit, edits) for edit in fix.edits):
            for edit in fix.edits:
                insort(edits, edit)
    return edits
