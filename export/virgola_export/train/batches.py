"""Examples as tensors."""

from collections.abc import Sequence

import numpy as np
import torch

from virgola_export.data.examples import Example
from virgola_export.model.polpc import PADDING, Batch


def collate(examples: Sequence[Example], device: torch.device) -> Batch:
    def padded(rows: Sequence[Sequence[int]], padding: int = 0) -> torch.Tensor:
        width = max(map(len, rows))
        table = np.array([[*r, *[padding] * (width - len(r))] for r in rows], np.int64)
        return torch.from_numpy(table).to(device, non_blocking=True)

    return Batch(
        source=padded([e.source for e in examples]),
        labels=padded([e.labels for e in examples]),
        previous=padded([e.target[:-1] for e in examples]),
        cursor=padded([e.steps.cursor for e in examples]),
        run=padded([e.steps.run for e in examples]),
        jump=padded([e.steps.jump for e in examples], PADDING),
        target=padded([e.target[1:] for e in examples]),
    )


def size_of(batch: Sequence[Example]) -> int:
    return sum(len(example.source) for example in batch)
