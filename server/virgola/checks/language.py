"""A language is a folder in `models/`: weights, word lists, and the facts in `language.toml`."""

import math
import tomllib
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import cattrs
import regex

from virgola.checks.dictionary import WORD, Dictionary
from virgola.errors import ModelError

MODELS = Path(__file__).parent.parent / "models"
FACTS, FORMS = "language.toml", "forms.toml"
JUDGE, EDITION = "judge.toml", "edition.toml"
"""These two are written with the weights, and lie beside them."""
OPEN, LEARNER = "open", "learner"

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
    subjects: Words = frozenset()
    """Words that open a subject, in a language whose sentences need one."""
    mentions: Words = frozenset()
    """What announces a word that is mentioned, not used. `_` joins two words."""
    doubled: Words = frozenset()
    """Words that may rightly stand twice running. With no such list, POL-Pc alone finds doubles."""
    emphatic_below: float = 0.0
    """Below this doubt of POL-Pc's, any other word but a small one is doubled for emphasis."""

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
    inflections: Words = frozenset()
    """With these endings, a word of the writer's list or a term of the document is still one."""
    common_names: Words = frozenset()
    run_together: list[str] = field(default_factory=list)
    """Phrases that are often written as one word."""
    vowels: str = ""
    alike: Words = frozenset()
    """Pairs of letters that sound alike."""
    unheard: str = ""
    """A pattern for the letters that a word sounds much the same without."""
    merit: dict[str, float] = field(default_factory=dict)
    evidence: dict[str, float] = field(default_factory=dict)
    """Like `merit`, the weights of the features of that name in `spelling.py`."""


@dataclass(frozen=True)
class Calibration:
    """Without a judge: a line in log-odds, from a confidence to the chance of being right."""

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


@dataclass(frozen=True)
class Form:
    """What is wrong in any context: a pattern and its replacement, or a list of `swaps`."""

    rule: str
    reason: dict[str, str]
    """By the language of the message: the text's own, and English."""
    pattern: str = ""
    right: str = ""
    swaps: dict[str, str] = field(default_factory=dict)
    examples: list[str] = field(default_factory=list)
    """Sentences with `[wrong>right]` in them, and sound ones without. They run as tests."""

    def __post_init__(self) -> None:
        if not (self.pattern or self.swaps):
            raise ValueError("a form needs a pattern or swaps")

    @property
    def wrong(self) -> str:
        return self.pattern or f"(?i:{'|'.join(map(regex.escape, self.swaps))})"


@dataclass(frozen=True, eq=False)
class Language:
    folder: Path
    """That of the weights."""
    home: Path
    """That of the facts and word lists, which a language's editions share."""
    code: str
    name: str
    edit_bias: float
    thresholds: dict[str, float]
    """By rule, what is shown if the folder has no judge."""
    words: WordClasses
    spaced: bool = True
    """Whether spaces part its words. Only such a language has a spelling check."""
    simplified: bool = False
    """Whether it is Chinese in simplified characters, so that a traditional one is foreign."""
    keys: tuple[str, ...] = ()
    """Alphabets whose letters are each one keystroke, if no spelling check tries them."""
    second_pass: bool = False
    """Whether a sentence is read again once its sure corrections are applied."""
    splice: Joiners | None = None
    spelling: SpellingFacts = field(default_factory=SpellingFacts)
    certain: dict[str, float] = field(default_factory=dict)
    """Without a judge: the doubt from which an error is shown however unsure its repair is."""
    calibration: Calibration = field(default_factory=Calibration)
    sounds: list[Sound] = field(default_factory=list)
    forms: list[Form] = field(default_factory=list)
    summaries: dict[str, str] = field(default_factory=dict)
    """For a rule, what to say in English in place of its usual summary."""
    lessons: dict[str, str] = field(default_factory=dict)
    """For a set of words split at `/`, what to say in the language when one becomes another."""
    judged: bool = False
    """Whether a judge was fitted to its weights."""
    edition: str = ""
    """Empty if the folder does not say, as one that `build` did not make."""
    terms: str = "Not stated: see the folder's model card"

    @cached_property
    def dictionary(self) -> Dictionary:
        own = load_language(self.home) if self.folder != self.home else None
        return own.dictionary if own else Dictionary(self.home, self.spelling.attached)

    @cached_property
    def word(self) -> regex.Pattern[str]:
        return regex.compile(self.spelling.word)

    @cached_property
    def _learner(self) -> "Language":
        folder = self.home / LEARNER
        if self.folder == folder or not (folder / EDITION).exists():
            return self
        return replace(
            self, folder=folder, judged=(folder / JUDGE).exists(), **_table(folder / EDITION)
        )

    def in_edition(self, edition: str) -> "Language":
        """The language with the weights of that edition. With no `learner`, `open` serves."""
        if edition == LEARNER:
            return self._learner
        if self.edition == LEARNER:
            raise ModelError(
                f"{self.name} has no open edition in {self.home}: its weights are not for "
                'commercial use. To use them all the same, set edition = "learner".'
            )
        return self


def _table(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8-sig"))


_converter = cattrs.Converter()
_converter.register_structure_hook_func(lambda t: t == Words, lambda s, _: frozenset(s.split()))


@cache
def load_language(folder: Path) -> Language:
    table: dict[str, Any] = {"folder": folder, "home": folder, "judged": (folder / JUDGE).exists()}
    for name in (FACTS, *(name for name in (FORMS, EDITION) if (folder / name).exists())):
        try:
            table = _table(folder / name) | table
            language = _converter.structure(table, Language)
        except (OSError, ValueError, cattrs.BaseValidationError) as error:
            raise ModelError(
                f"{folder} is not a model folder: {name} is unusable ({error})"
            ) from error
    return language


def languages_in(folder: Path) -> dict[str, Language]:
    """By code, the language of each model folder inside this one."""
    found = (load_language(path.parent) for path in sorted(folder.glob(f"*/{FACTS}")))
    return {language.code: language for language in found}
