"""A language is a folder in `models/`: weights, word lists, and the facts in `language.toml`."""

import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import cattrs

from virgola.checks.dictionary import Dictionary

MODELS = Path(__file__).parent.parent / "models"

Words = frozenset[str]
"""In the file, one string with spaces between the words."""


@dataclass(frozen=True)
class Joiners:
    """The word classes that may replace a spliced comma."""

    marks: Words
    conjunctions: Words
    joined: str
    """What takes the comma's place when a conjunction is chosen."""


@dataclass(frozen=True)
class WordClasses:
    articles: Words
    prepositions: Words
    negations: Words
    numbers: Words
    function: Words
    agreement: list[Words]
    auxiliaries: Words
    past: Words
    past_ending: str
    gerund_ending: str

    @cached_property
    def closed(self) -> Words:
        return self.articles | self.prepositions | self.function


@dataclass(frozen=True)
class SpellingFacts:
    prefixes: Words
    suffixes: Words
    regular_endings: Words
    run_together: list[str]
    """Phrases that are often written as one word."""
    vowels: str
    alike: Words
    """Pairs of letters that sound alike."""


@dataclass(frozen=True)
class Sound:
    rule: str
    doubtful: str
    """A pattern for the word, where the next word's letters leave its form in doubt."""
    other: str


@dataclass(frozen=True, eq=False)
class Language:
    folder: Path
    name: str
    edit_bias: float
    thresholds: dict[str, float]
    splice: Joiners
    words: WordClasses
    spelling: SpellingFacts
    sounds: list[Sound]

    @property
    def code(self) -> str:
        return self.folder.name

    @cached_property
    def dictionary(self) -> Dictionary:
        return Dictionary(self.folder)

    def threshold(self, rule: str) -> float:
        return self.thresholds.get(rule, self.thresholds["default"])


def language_codes() -> list[str]:
    return sorted(path.parent.name for path in MODELS.glob("*/language.toml"))


@cache
def load_language(folder: Path) -> Language:
    converter = cattrs.Converter()
    converter.register_structure_hook_func(lambda t: t == Words, lambda s, _: frozenset(s.split()))
    table = tomllib.loads((folder / "language.toml").read_text(encoding="utf-8"))
    return converter.structure({**table, "folder": folder}, Language)
