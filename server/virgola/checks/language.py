"""A language is a folder in `models/`: weights, word lists, and the facts in `language.toml`."""

import tomllib
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

import cattrs
import regex

from virgola.checks.dictionary import WORD, Dictionary
from virgola.checks.suggestion import Suggestion

MODELS = Path(__file__).parent.parent / "models"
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
class Sound:
    rule: str
    doubtful: str
    """A pattern for the word, where the next word's letters leave its form in doubt."""
    other: str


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
    sounds: list[Sound] = field(default_factory=list)
    summaries: dict[str, str] = field(default_factory=dict)
    """For a rule, what to say in place of its usual summary."""

    @cached_property
    def dictionary(self) -> Dictionary:
        return Dictionary(self.folder, self.spelling.attached)

    @cached_property
    def word(self) -> regex.Pattern[str]:
        return regex.compile(self.spelling.word)

    def threshold(self, rule: str) -> float:
        return self.thresholds.get(rule, self.thresholds["default"])

    def is_sure(self, suggestion: Suggestion) -> bool:
        """Whether it is shown at the normal sensitivity."""
        return suggestion.confidence >= self.threshold(suggestion.rule)


@cache
def load_language(folder: Path) -> Language:
    converter = cattrs.Converter()
    converter.register_structure_hook_func(lambda t: t == Words, lambda s, _: frozenset(s.split()))
    table = tomllib.loads((folder / FACTS).read_text(encoding="utf-8"))
    return converter.structure({**table, "folder": folder}, Language)


def shipped_languages() -> dict[str, Language]:
    return {
        path.parent.name: load_language(path.parent) for path in sorted(MODELS.glob(f"*/{FACTS}"))
    }
