"""Find the examples that a model does worst on, such as its false alarms on clean text."""

import json
import math
from pathlib import Path
from random import Random

import torch

from virgola.files import write_atomically
from virgola_export.data.examples import Example, batched
from virgola_export.model.polpc import PolPc
from virgola_export.train.batches import collate

_BATCH_TOKENS = {"cpu": 600, "cuda": 16_384}


@torch.no_grad()
def _hardest_first(examples: list[Example], model: PolPc) -> list[int]:
    device, surprises = model.offsets.weight.device, dict[int, float]()
    for batch in batched(examples, _BATCH_TOKENS[device.type], Random(0)):
        with model.autocast():
            found = model.surprise(collate(batch, device)).tolist()
        surprises.update(zip(map(id, batch), found, strict=True))
    return sorted(range(len(examples)), key=lambda i: -surprises[id(examples[i])])


def hardest(examples: list[Example], share: float, model: PolPc, record: Path) -> list[Example]:
    """Their order is kept in `record`, so that a resumed stage draws the same batches."""
    if share >= 1:
        return examples
    order = json.loads(record.read_bytes()) if record.exists() else []
    if len(order) != len(examples):
        order = _hardest_first(examples, model)
        write_atomically(record, json.dumps(order).encode())
    return [examples[i] for i in order[: math.ceil(len(examples) * share)]]
