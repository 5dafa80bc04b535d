"""Fit the judge on a model's proposals for held-out text, most of which is clean."""

import logging
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch

from virgola.checks.language import JUDGE
from virgola.checks.suggestion import Proposer
from virgola.engine.checker import Checker
from virgola.engine.findings import finding_of, judged, surroundings_of
from virgola.judge.case import Case
from virgola.judge.evidence import Evidence, evidence_of
from virgola.judge.score import Judge, load_judge
from virgola.judge.vetoes import veto_of
from virgola.prose.formats import PLAIN
from virgola.settings.profile import Profile
from virgola_export.data.examples import held_out_pairs
from virgola_export.fit.regression import minimise
from virgola_export.recipe import Judging, Recipe, Trial
from virgola_export.scoring.corrector import is_right

_PRIOR = {
    "confidence": 0.5,
    "doubt": 0.3,
    "spelling.confidence": 1.0,
    "by.splice": 0.3,
    "splice.confidence": 0.6,
    "sound.confidence": 1.0,
    "double.confidence": 1.0,
    # Held-out sentences make no document, so nothing moves this one.
    "recurs": -1.5,
}
"""Where each weight is drawn to. The others are drawn to zero."""
_UNFITTED = (Proposer.FORM, Proposer.SPLICE, Proposer.DOUBLE)
"""A form needs no score. Clean text and references leave splices and doubles in, and label none."""
_PULL = 1.5
_REALLY_WRONG = 0.1
"""Edited text is not flawless, and a reference misses slips: so often, a "wrong" fix is right."""

log = logging.getLogger(__name__)


class Sample(NamedTuple):
    evidence: Evidence
    right: bool
    weight: float


def samples(checker: Checker, recipe: Recipe, trial: Trial, data: Path) -> Iterator[Sample]:
    pairs = held_out_pairs(trial.files, data, recipe.held_out)[: trial.sentences]
    documents = [checker.read(pair.source, PLAIN, recipe.language) for pair in pairs]
    results = checker.results([s for document in documents for s in document.sentences])
    language, profile = checker.languages[recipe.language], Profile()
    for pair, document in zip(pairs, documents, strict=True):
        own = [sentence for sentence in document.sentences if sentence.language == language.code]
        for sentence, verdict in judged(own, document, results, profile):
            case = Case(verdict.suggestion, sentence, language, surroundings_of(document, profile))
            finding = finding_of(verdict, sentence, document, profile)
            if finding.fixes and case.suggestion.proposer not in _UNFITTED and not veto_of(case):
                evidence = evidence_of(case, results[sentence.passage]) | {"recurs": 0.0}
                yield Sample(evidence, is_right(finding, pair, language.spaced), trial.weight)


def fitted(some: Sequence[Sample], judging: Judging) -> Judge:
    priors = _PRIOR | judging.priors
    names = sorted({*priors, *(name for sample in some for name in sample.evidence)})
    rows = [[float(sample.evidence.get(name, 0)) for name in names] for sample in some]
    x, prior = (
        torch.tensor(rows).view(-1, len(names)),
        torch.tensor([priors.get(n, 0) for n in names]),
    )
    right = torch.tensor([sample.right for sample in some], dtype=torch.bool)
    weights = torch.tensor([float(sample.weight) for sample in some])

    # Our corpus mostly has one slip to a sentence, which would count a second slip against both.
    least = torch.tensor([0 if name == "others" else -math.inf for name in names])

    def loss(change: torch.Tensor) -> torch.Tensor:
        chance = (x @ (prior + change).maximum(least)).sigmoid() * (1 - _REALLY_WRONG) + 1e-6
        return -weights @ torch.where(right, chance, 1 - chance).log() + _PULL * change @ change

    found = (prior + minimise(len(names), loss)).maximum(least).tolist()
    return Judge(judging.sure, judging.likely, dict(zip(names, found, strict=True)))


def save_judge(judge: Judge, folder: Path) -> None:
    lines = [
        "# Fitted to these weights by `virgola-export build`.",
        f"sure = {judge.sure}\nlikely = {judge.likely}\n\n[weights]",
        *(f'"{name}" = {weight:.2f}' for name, weight in judge.weights.items()),
    ]
    (folder / JUDGE).write_text("\n".join([*lines, ""]), encoding="utf-8")
    load_judge.cache_clear()


def start_judge(judging: Judging, folder: Path) -> None:
    """Only for a folder with a judge is the masked model asked, so the fit needs one to begin."""
    save_judge(Judge(judging.sure, judging.likely, _PRIOR), folder)


def fit_judge(recipe: Recipe, data: Path, checker: Checker) -> None:
    """Write the judge of the folder that the checker has for the recipe's language."""
    some = [s for trial in recipe.judge.trials for s in samples(checker, recipe, trial, data)]
    judge = fitted(some, recipe.judge)
    save_judge(judge, checker.languages[recipe.language].folder)
    fifths = defaultdict(list)
    for sample in some:
        fifths[min(int(5 * judge.chance(sample.evidence)), 4)].append(sample.right)
    for fifth, rights in sorted(fifths.items()):
        log.info("scores from %d%%: %d of %d right", 20 * fifth, sum(rights), len(rights))
