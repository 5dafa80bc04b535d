"""Fit a language's `[calibration]`: how often each kind of edit is right, at each confidence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import torch
from torch.nn import functional as F

from virgola.checks.language import Calibration
from virgola.errors import InputError
from virgola_export.fit.regression import minimise
from virgola_export.scoring.command import Scoring
from virgola_export.scoring.corrector import findings_of

_OWN_CONFIDENCE = ("spelling", "comma-splice")
"""Spelling has its own fit. A splice has several right repairs, of which a corpus gives one."""
_LEAST = 0.3
_POOLING = 4.0
"""How strongly a rule with few samples is drawn to the mean of all."""


class Sample(NamedTuple):
    rule: str
    confidence: float
    right: bool


def samples(scoring: Scoring, path: Path) -> Iterator[Sample]:
    """Each uncalibrated finding, however doubtful, and whether a reference makes its first fix."""
    language, scorer = scoring.language(path), scoring.scorer(path)
    scoring.checker.languages[language.code] = replace(
        language,
        calibration=Calibration(),
        thresholds=language.thresholds | {"default": _LEAST},
        judged=False,
    )
    items = scorer.read(path)[:: scoring.every]
    found = findings_of(scoring.checker, [item.text for item in items], scoring.profile)
    for item, findings in zip(items, found, strict=True):
        for finding in (f for f in findings if f.fixes and f.rule not in _OWN_CONFIDENCE):
            made = scorer.hypothesis(item, finding.fixes[0].edits)
            right = any(made and made <= reference for reference in item.references)
            yield Sample(finding.rule, finding.confidence, right)


def fitted(some: Sequence[Sample]) -> Calibration:
    if not some:
        raise InputError("there is no finding in these files to calibrate on")
    rules = sorted({sample.rule for sample in some})
    rule = torch.tensor([rules.index(sample.rule) for sample in some])
    odds = torch.tensor([sample.confidence for sample in some]).logit(1e-3)
    right = torch.tensor([float(sample.right) for sample in some])

    def loss(weights: torch.Tensor) -> torch.Tensor:
        scores = weights[0] * odds + weights[1] + weights[2:][rule]
        misfit = F.binary_cross_entropy_with_logits(scores, right, reduction="sum")
        return misfit + _POOLING * weights[2:].square().sum()

    slope, mean, *own = minimise(2 + len(rules), loss).tolist()
    return Calibration(slope, {name: mean + x for name, x in zip(rules, own, strict=True)})


def report(calibration: Calibration, some: Sequence[Sample]) -> Iterator[str]:
    """The table for `language.toml`, and in comments how well it fits."""
    yield f"[calibration]\nslope = {calibration.slope:.2f}\n\n[calibration.intercepts]"
    yield from (f"{rule} = {value:.2f}" for rule, value in calibration.intercepts.items())
    for tenth in range(10):
        chances = ((calibration.chance(s.rule, s.confidence), s.right) for s in some)
        if alike := [right for chance, right in chances if int(10 * chance) == tenth]:
            share = sum(alike) / len(alike)
            yield f"# {10 * tenth} to {10 * tenth + 10}% sure: {share:.0%} of {len(alike)} right"
