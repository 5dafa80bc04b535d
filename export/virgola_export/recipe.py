"""A recipe file: the model's shape, its noise, and the stages that train it."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cattrs

from virgola.errors import InputError


@dataclass(frozen=True)
class Shape:
    backbone: str
    revision: str = "main"
    lora_rank: int = 16
    lora_layers: int = 9
    decoder_width: int = 256
    copy_window: int = 8
    jump_back: int = 0
    """How far the cursor may go back for tokens that it has skipped, to change their order."""
    prune_vocabulary: bool = False
    """Keep only the tokens that the recipe's corpora use, and single characters."""
    splice_backbone: str = ""
    """A masked language model to choose the repairs of splices, if the backbone is not to."""
    probed_layers: list[int] = field(default_factory=list)
    """After so many layers, a head of the screen is trained together with the model."""
    p_copy: bool = True
    """False leaves the offsets out of the copy score, for the ablation."""

    @property
    def source(self) -> str:
        """The backbone's name, then `@` and its revision."""
        return f"{self.backbone}@{self.revision}"

    @property
    def reach(self) -> range:
        """The jumps that the cursor can make."""
        return range(-self.jump_back, self.copy_window)


@dataclass(frozen=True)
class NoiseRecipe:
    weights: dict[str, float]
    """How often each kind of noise is drawn, relative to the others."""
    confusables: list[str] = field(default_factory=list)
    """Sets of words that writers take for one another, each set a string split at `/`."""
    confusion_files: list[str] = field(default_factory=list)
    """Under the data folder: lines of a character, then tabs and the characters taken for it."""
    rewrites: dict[str, list[tuple[str, str, float]]] = field(default_factory=dict)
    """Further kinds of noise, each a list of a pattern, its replacement and a weight."""
    function_words: str = ""
    """Words that are dropped or doubled, and never replaced by a stand-in."""
    governors: dict[str, str] = field(default_factory=dict)
    """For VERB and NOUN, the words that settle the form of the next word."""
    clause_joint: str = ""
    """A pattern for what joins two independent clauses. A comma in its place makes a splice."""
    conjunctions: str = ""
    """A sentence that opens with one of these makes no splice when a comma joins it on."""
    capitalised: str = "I"
    """Common words that keep their capital after a comma."""


@dataclass(frozen=True)
class Source:
    files: list[str]
    """Patterns under the data folder. M2 and TSV files give pairs, text files clean sentences."""
    share: float
    """This source's part of the stage's tokens, relative to the other sources."""
    errors: float = 0.0
    """The mean number of errors added to a sentence, afresh each time that it is drawn."""
    splices: float = 0.0
    """The chance that a sentence is joined to the next by a comma."""
    stand_ins: float = 0.0
    """The chance that a sentence has words replaced by the stand-in for code."""
    longest: int = 1000
    """A sentence of more characters is never joined and, if it is clean text, left out."""
    unchanged: float = 1.0
    """The chance that a real pair which needs no correction is used."""
    containing: str = ""
    """A pattern. Only sentences whose correct form holds it are used."""
    weights: dict[str, float] = field(default_factory=dict)
    """Kinds of noise in place of the recipe's. Sentences with no place for them are left out."""
    drills: dict[str, float] = field(default_factory=dict)
    """Kinds of slip, for English sentences composed from the files' words in place of their own."""
    replays: list[str] = field(default_factory=list)
    """Files of pairs. With the chance `errors`, one of their slips is made in a sound sentence."""
    corrected: bool = False
    """Whether pairs serve as clean text, by their corrections."""
    mined: float = 1.0
    """The share of what is drawn that is used: what the model does worst on as the stage starts."""


@dataclass(frozen=True)
class Stage:
    name: str
    tokens: int
    sources: list[Source]
    learning_rate: float = 0.0
    """If given, the rate reaches zero before this stage, and starts again from here."""
    batch_tokens: int = 0
    """In place of the recipe's."""


@dataclass(frozen=True)
class Screen:
    layers: list[int] = field(default_factory=lambda: [4, 6, 8])
    """A sound sentence can leave the encoder after so many layers."""
    misses: float = 0.02
    """The share of sentences with one error that each of these exits may take for sound."""
    sentences: int = 10_000


@dataclass(frozen=True)
class Trial:
    """Held-out text, on which the judge's proposals are labelled."""

    files: list[str]
    sentences: int
    weight: float = 1.0


@dataclass(frozen=True)
class Judging:
    trials: list[Trial] = field(default_factory=list)
    sure: float = 0.9
    likely: float = 0.5
    priors: dict[str, float] = field(default_factory=dict)
    """Where some of the weights are drawn to. Those of splices are not fitted, and stay there."""


@dataclass(frozen=True)
class Recipe:
    language: str
    model: Shape
    noise: NoiseRecipe
    stages: list[Stage]
    seed: int = 1
    learning_rate: float = 8e-4
    warmup_steps: int = 30
    batch_tokens: int = 600
    max_tokens: int = 72
    offset_weight: float = 0.5
    screen: Screen = field(default_factory=Screen)
    edition: str = "learner"
    """`build` refuses the edition "open" any corpus whose terms do not allow commercial use."""
    follows: str = ""
    """A recipe beside this one, which `build` trains first and goes on from."""
    held_out: float = 0.0
    """The share of each file that is not trained on, but picks checkpoints and fits the judge."""
    judge: Judging = field(default_factory=Judging)
    scores: dict[str, int] = field(default_factory=dict)
    """Dev files that `build` reports on, each with the N of every Nth sentence."""


def _table(path: Path, extended_by: tuple[Path, ...] = ()) -> dict[str, Any]:
    if path.resolve() in extended_by:
        raise InputError(f"{path}: the recipe extends itself")
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from error
    if base := table.pop("extends", None):
        return _table(path.parent / str(base), (*extended_by, path.resolve())) | table
    return table


def read_recipe(path: Path) -> Recipe:
    """The top-level keys that a recipe leaves out come from the file that it `extends`, if any."""
    table = _table(path)
    try:
        return cattrs.Converter(forbid_extra_keys=True).structure(table, Recipe)
    except cattrs.BaseValidationError as error:
        raise InputError(f"{path}: {'; '.join(cattrs.transform_error(error))}") from error
