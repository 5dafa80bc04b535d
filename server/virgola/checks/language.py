"""A language is a folder in `models/`: weights, word lists, and the facts in `language.toml`."""

import math
import tomllib
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

import cattrs
import regex

from virgola.checks.dictionary import WORD, Dictionary
from virgola.checks.suggestion import Suggestion
from virgola.errors import ModelError

MODELS = Path(__file__).parent.parent / "models"
THRESHOLD_SHIFT = {"low": 0.2, "normal": 0.0, "high": -0.15}
"""By the `sensitivity` setting."""
FACTS = "language.toml"

Words = frozenset[str]
"""In the file, one string with spaces between the words."""


@dataclass(frozen=True)
class Joiners:
    """The word classes that may replace a spliced comma."""

    marks: Words
    conjunctions: Words
    joined: str
    """What takes the comma's place when a conjunction is chosen."""
    plainest: str
    """The conjunction to offer when BERT chooses none."""
    suspect_from: float = 0.25
    """BERT is asked about a comma whose offset is at least this likely to be null."""
    bert_weight: float = 0.0
    """How far BERT's odds against the comma move POL's."""


@dataclass(frozen=True)
class WordClasses:
    articles: Words = frozenset()
    prepositions: Words = frozenset()
    particles: Words = frozenset()
    negations: Words = frozenset()
    numbers: Words = frozenset()
    function: Words = frozenset()
    agreement: list[Words] = field(default_factory=list)
    agreement_endings: Words = frozenset()
    """Sets of endings, each split at `/`, that differ in number, gender or person alone."""
    auxiliaries: Words = frozenset()
    past: Words = frozenset()
    past_endings: Words = frozenset()
    gerund_endings: Words = frozenset()

    @cached_property
    def closed(self) -> Words:
        return self.articles | self.prepositions | self.function


@dataclass(frozen=True)
class SpellingFacts:
    word: str = WORD.pattern
    accented: str = ""
    """The letters that the language has besides ASCII's. A word with any other is foreign."""
    attached: list[tuple[str, str]] = field(default_factory=list)
    """Patterns for what may be attached to a listed word, each with what it replaces."""
    prefixes: Words = frozenset()
    suffixes: Words = frozenset()
    regular_endings: Words = frozenset()
    run_together: list[str] = field(default_factory=list)
    """Phrases that are often written as one word."""
    vowels: str = ""
    alike: Words = frozenset()
    """Pairs of letters that sound alike."""
    merit: dict[str, float] = field(default_factory=dict)
    evidence: dict[str, float] = field(default_factory=dict)
    """Like `merit`, the weights of the features of that name in `spelling.py`."""


@dataclass(frozen=True)
class Calibration:
    """A line in log-odds, from a check's own confidence to the chance that its fix is right."""

    slope: float = 1.0
    intercepts: dict[str, float] = field(default_factory=dict)
    """By rule. A rule with none keeps its own confidence."""

    def chance(self, rule: str, confidence: float) -> float:
        if rule not in self.intercepts:
            return confidence
        right = confidence**self.slope * math.exp(self.intercepts[rule])
        return right / (right + math.pow(max(1 - confidence, 0), self.slope))


@dataclass(frozen=True)
class Sound:
    rule: str
    doubtful: str
    """A pattern for the word, where the next word's letters leave its form in doubt."""
    other: str
    """The other form. It may refer to the pattern's groups."""
    confidence: float | None = None
    """Given where the letters settle the form, so that the backbone need not be asked."""


@dataclass(frozen=True, eq=False)
class Language:
    folder: Path
    code: str
    name: str
    edit_bias: float
    thresholds: dict[str, float]
    words: WordClasses
    spaced: bool = True
    """Whether spaces part its words. Only such a language has a dictionary."""
    second_pass: bool = False
    """Whether a sentence is read again once its sure corrections are applied."""
    splice: Joiners | None = None
    spelling: SpellingFacts = field(default_factory=SpellingFacts)
    certain: dict[str, float] = field(default_factory=dict)
    """For a rule, the doubt from which an error is shown however unsure its best repair is."""
    calibration: Calibration = field(default_factory=Calibration)
    sounds: list[Sound] = field(default_factory=list)
    summaries: dict[str, str] = field(default_factory=dict)
    """For a rule, what to say in place of its usual summary."""
    lessons: dict[str, str] = field(default_factory=dict)
    """For a set of words split at `/`, what to say when one is changed to another."""

    @cached_property
    def dictionary(self) -> Dictionary:
        return Dictionary(self.folder, self.spelling.attached)

    @cached_property
    def word(self) -> regex.Pattern[str]:
        return regex.compile(self.spelling.word)

    def in_edition(self, edition: str) -> "Language":
        """The language with the weights of that edition: its `folder` is the model's."""
        return self

    def threshold(self, rule: str) -> float:
        return self.thresholds.get(rule, self.thresholds["default"])

    def is_sure(self, suggestion: Suggestion, shift: float = 0.0) -> bool:
        """Whether it is shown, with the thresholds shifted so far from the normal sensitivity's."""
        rule = suggestion.rule
        certain = shift <= 0 and suggestion.doubt >= self.certain.get(rule, math.inf)
        return certain or suggestion.confidence >= self.threshold(rule) + shift


@cache
def load_language(folder: Path) -> Language:
    converter = cattrs.Converter()
    converter.register_structure_hook_func(lambda t: t == Words, lambda s, _: frozenset(s.split()))
    try:
        table = tomllib.loads((folder / FACTS).read_text(encoding="utf-8-sig"))
        return converter.structure({**table, "folder": folder}, Language)
    except (OSError, ValueError, cattrs.BaseValidationError) as error:
        raise ModelError(
            f"{folder} is not a model folder: {FACTS} is unusable ({error})"
        ) from error


def languages_in(folder: Path) -> dict[str, Language]:
    """By code, the language of each model folder inside this one."""
    found = (load_language(path.parent) for path in sorted(folder.glob(f"*/{FACTS}")))
    return {language.code: language for language in found}
