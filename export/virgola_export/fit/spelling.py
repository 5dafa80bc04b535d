"""Fit the two small linear models of the spelling check, on unknown words in training text."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional as F

from virgola.checks.dictionary import WORD, cased_like
from virgola.checks.spelling import Evidence, Merit, evidence, merits, unknown_words
from virgola.engine.checker import Checker
from virgola.text.characters import plain
from virgola.text.edits import Edit, apply_edits
from virgola_export.data import own
from virgola_export.data.corpora import Pair, corpus_format, read_lines, read_pairs, read_rows
from virgola_export.data.examples import corpus_files
from virgola_export.data.terms import open_files
from virgola_export.fit.regression import minimise

_SAMPLES = {
    "en": {"en/doc_typos/train.*": 450, "en/eracond/train.*": 60, "en/clean_*/train.*": 900},
    "it": {"it/merlin_th/train.*": 500, "own/it/native-*": 400, "it/clean_*/train.*": 700},
}
"""How many unknown words to take from each. Only open corpora are read."""
_PLANTED = 450
_LONGEST = 150


class Sample(NamedTuple):
    merits: list[Merit]
    right: list[bool]
    """Which candidates the corrected sentence has in the word's place."""
    evidence: Evidence
    changed: bool


def _files(pattern: str, data: Path) -> list[Path]:
    if pattern.startswith(own.OWN):
        return [path for _, path in corpus_files([pattern], data)]
    return open_files(pattern, data)


def _pairs(path: Path) -> list[Pair]:
    if corpus_format(path) != "txt":
        return list(read_pairs(path))
    return [Pair(plain(line), plain(line)) for line in read_lines(path)]


def _planted(code: str, data: Path, random: Random) -> list[Pair]:
    """Clean sentences, each with a word misspelt as a list of real misspellings has it."""
    slips = defaultdict(list)
    for path in open_files(f"{code}/misspellings/*", data):
        for wrong, right, *_ in read_rows(path):
            slips[right.lower()].append(wrong.lower())
    clean = [pair for path in open_files(f"{code}/clean_*/train.*", data) for pair in _pairs(path)]
    pairs = []
    for _, text in random.sample(clean, min(len(clean), 4 * _PLANTED)):
        if known := [word for word in WORD.finditer(text) if word[0].lower() in slips]:
            word = random.choice(known)
            typed = cased_like(word[0], random.choice(slips[word[0].lower()]))
            pairs.append(Pair(apply_edits(text, [Edit(*word.span(), typed)]), text))
    return pairs


def _samples(checker: Checker, code: str, pairs: list[Pair]) -> Iterator[Sample]:
    model, language = checker.model(code), checker.languages[code]
    ranks = language.spelling.merit.get("rank")  # An alphabetical list has no weight for it.
    for source, target in (pair for pair in pairs if len(pair.source) <= _LONGEST):
        corrected = f" {' '.join(language.word.findall(target))} "
        for span in unknown_words(source, language):
            if found := merits(model, language, source, span):
                changed = not any(f" {span.of(source)}{end}" in corrected for end in (" ", "'s "))
                forms = (" ".join(language.word.findall(candidate)) for candidate in found)
                right = [changed and f" {form} " in corrected for form in forms]
                signs = evidence(model, language, source, span, next(iter(found.values())))
                features = [merit if ranks else merit._replace(rank=0) for merit in found.values()]
                yield Sample(features, right, signs, changed)


def fit_spelling(checker: Checker, data: Path, code: str = "en") -> tuple[Merit, Evidence]:
    samples = [*islice(_samples(checker, code, _planted(code, data, Random(0))), _PLANTED)]
    for pattern, count in _SAMPLES[code].items():
        pairs = [pair for path in _files(pattern, data) for pair in _pairs(path)]
        Random(0).shuffle(pairs)
        samples += islice(_samples(checker, code, pairs), count)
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
        s.evidence._replace(
            merit=float(top), cost=s.merits[i].cost, only_unheard=s.merits[i].only_unheard
        )
        for s, top, i in zip(samples, tops, best.tolist(), strict=True)
    ]
    x, y = torch.tensor(np.array(rows, "f")), torch.tensor([float(s.changed) for s in samples])
    detection = minimise(
        len(Evidence._fields),
        lambda w: F.binary_cross_entropy_with_logits(x @ w, y, reduction="sum"),
    )
    merit, signs = ([round(weight, 2) for weight in w.tolist()] for w in (ranking, detection))
    return Merit(*merit), Evidence(*signs)
