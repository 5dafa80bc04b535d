"""Run every graph of a model on fixed input, to compare one device with another and time both.

The work does not depend on what the model makes of the input, so random weights serve as well.
"""

import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from virgola.inference.model import Model
from virgola.inference.sessions import Hardware
from virgola.inference.weights import Floats

SENTENCE = "The north tap have been leaking since April, and nobody has come to mend it this year."
TOLERANCE = 0.05
"""Rounding in fp16 moves a probability by much less than this."""


def _probabilities(model: Model, rows: int) -> list[Floats]:
    """One pass of the encoder and the decoder over so many rows, and one choice of a token."""
    ids = np.array([model.vocabulary.encode(SENTENCE).ids] * rows, np.int64)
    _, (states, offsets, memory) = model.encode(ids, screened=False)
    previous = np.ascontiguousarray(ids[:, :-1])
    cursor = np.tile(np.arange(1, ids.shape[1], dtype=np.int64), (rows, 1))
    outputs = model.graph("decoder").resident(
        states=states,
        offsets=offsets,
        memory=memory,
        previous=previous,
        cursor=cursor,
        run=np.zeros_like(cursor),
    )
    rates, copies, queries, *_ = (output.numpy() for output in outputs)
    chances, _ = model.generate(queries[0, :1], ids[0, 1:2])
    return [np.exp(offsets.numpy()), rates, copies, chances]


def _all_probabilities(model: Model) -> list[Floats]:
    found = _probabilities(model, 2)
    if model.has_masked:
        found.append(np.exp(model.fill_ids([model.vocabulary.encode(SENTENCE).ids], [3])))
    return found


def difference(first: Model, second: Model) -> float:
    """The most by which any probability differs. It is NaN if either model gives one."""
    pairs = zip(_all_probabilities(first), _all_probabilities(second), strict=True)
    return float(np.max([np.abs(one - other).max() for one, other in pairs]))


def seconds(model: Model, sentences: int) -> float:
    """For so many sentences, with no screen, in batches of the device's size and after a first."""
    size = max(model.batch_tokens // len(model.vocabulary.encode(SENTENCE).ids), 1)
    batches = [min(size, sentences - start) for start in range(0, sentences, size)]
    for rows in set(batches):
        _probabilities(model, rows)
    began = time.perf_counter()
    for rows in batches:
        _probabilities(model, rows)
    return time.perf_counter() - began


class Comparison(NamedTuple):
    difference: float
    gpu_seconds: float
    cpu_seconds: float
    sentences: int

    @property
    def agrees(self) -> bool:
        return self.difference <= TOLERANCE

    def __str__(self) -> str:
        return (
            f"CUDA {'agrees' if self.agrees else 'disagrees'} with the CPU: probabilities differ "
            f"by up to {self.difference:.4f}. {self.sentences} sentences take "
            f"{self.gpu_seconds:.3f} s on CUDA and {self.cpu_seconds:.3f} s on the CPU."
        )


def compare(package: Path, gpu: Hardware, sentences: int, source: Path | None = None) -> Comparison:
    """The CPU runs the GPU's own graphs for the results, and its usual ones for the time."""
    cpu = replace(gpu, device="cpu")
    on_gpu = Model(package, source=source, hardware=gpu)
    apart = difference(
        on_gpu, Model(package, source=source, precision=gpu.precision(), hardware=cpu)
    )
    on_cpu = Model(package, source=source, hardware=cpu)
    return Comparison(apart, seconds(on_gpu, sentences), seconds(on_cpu, sentences), sentences)
