"""Fit the two small linear models of the spelling check, on unknown words in training text."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional as F

from virgola.checks.dictionary import WORD
from virgola.checks.spelling import Evidence, Merit, evidence, merits, unknown_words
from virgola.engine.checker import Checker
from virgola.text.characters import plain
from virgola_export.data.corpora import (
    Pair,
    apply_m2,
    corpus_format,
    read_lines,
    read_m2,
    read_pairs,
)
from virgola_export.data.detokenise import detokenise
from virgola_export.fit.regression import minimise

_SAMPLES = {
    "en/wi_locness/train.*": 900,
    "en/doc_typos/train.*": 450,
    "en/clean_docs/train.*": 400,
    "en/clean_[ntw]*/train.*": 400,
}
_LONGEST = 150


class Sample(NamedTuple):
    merits: list[Merit]
    right: list[bool]
    """Which candidates the corrected sentence has in the word's place."""
    evidence: Evidence
    changed: bool


def _pairs(path: Path) -> list[Pair]:
    if corpus_format(path) == "m2":
        both = ((s.tokens, apply_m2(s.tokens, s.annotations[0])) for s in read_m2(path))
        return [Pair(*(plain(detokenise(tokens)) for tokens in pair)) for pair in both]
    if corpus_format(path) == "tsv":
        return list(read_pairs(path))
    return [Pair(plain(line), plain(line)) for line in read_lines(path)]


def _samples(checker: Checker, pairs: list[Pair]) -> Iterator[Sample]:
    model, language = checker.model("en"), checker.languages["en"]
    for source, target in (pair for pair in pairs if len(pair.source) <= _LONGEST):
        corrected = f" {' '.join(WORD.findall(target))} "
        for span in unknown_words(source, language):
            if found := merits(model, language, source, span):
                changed = not any(f" {span.of(source)}{end}" in corrected for end in " '")
                right = [changed and f" {candidate} " in corrected for candidate in found]
                signs = evidence(model, language, source, span, next(iter(found.values())))
                # The English list is in alphabetical order, so a word's line says nothing.
                features = [merit._replace(rank=0) for merit in found.values()]
                yield Sample(features, right, signs, changed)


def fit_spelling(checker: Checker, data: Path) -> tuple[Merit, Evidence]:
    samples: list[Sample] = []
    for pattern, count in _SAMPLES.items():
        pairs = [pair for path in sorted(data.glob(pattern)) for pair in _pairs(path)]
        Random(0).shuffle(pairs)
        samples += islice(_samples(checker, pairs), count)
    pad = torch.nn.utils.rnn.pad_sequence
    features = pad([torch.tensor(np.array(s.merits, "f")) for s in samples], batch_first=True)
    right = pad([torch.tensor(s.right) for s in samples], batch_first=True)
    absent, known = (features == 0).all(-1), right.any(1)

    def scores(weights: torch.Tensor) -> torch.Tensor:
        return (features @ weights).masked_fill(absent, -1e4)

    ranking = minimise(
        len(Merit._fields),
        lambda w: -scores(w).log_softmax(1).masked_fill(~right, -1e4).logsumexp(1)[known].sum(),
    )
    tops, best = scores(ranking).max(1)
    rows = [
        s.evidence._replace(merit=float(top), cost=s.merits[i].cost)
        for s, top, i in zip(samples, tops, best.tolist(), strict=True)
    ]
    x, y = torch.tensor(np.array(rows, "f")), torch.tensor([float(s.changed) for s in samples])
    detection = minimise(
        len(Evidence._fields),
        lambda w: F.binary_cross_entropy_with_logits(x @ w, y, reduction="sum"),
    )
    merit, signs = ([round(weight, 2) for weight in w.tolist()] for w in (ranking, detection))
    return Merit(*merit), Evidence(*signs)
