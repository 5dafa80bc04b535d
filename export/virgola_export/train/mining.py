"""Find the examples that a model does worst on, such as its false alarms on clean text."""

import json
from pathlib import Path
from random import Random

import torch

from virgola.files import write_atomically
from virgola_export.data.examples import Example, Miner, batched
from virgola_export.model.polpc import PolPc
from virgola_export.train.batches import collate

_BATCH_TOKENS = 600


def miner(model: PolPc, record: Path, device: torch.device) -> Miner:
    """The orders are kept in `record`, so that a resumed stage draws the same batches."""

    @torch.no_grad()
    def hardest_first(examples: list[Example]) -> list[int]:
        surprises: dict[int, float] = {}
        for batch in batched(examples, _BATCH_TOKENS, Random(0)):
            with model.autocast():
                found = model.surprise(collate(batch, device)).tolist()
            surprises.update(zip(map(id, batch), found, strict=True))
        return sorted(range(len(examples)), key=lambda i: -surprises[id(examples[i])])

    def mine(source: int, examples: list[Example]) -> list[Example]:
        orders = json.loads(record.read_bytes()) if record.exists() else {}
        if len(orders.get(str(source), ())) != len(examples):
            orders[str(source)] = hardest_first(examples)
            write_atomically(record, json.dumps(orders).encode())
        return [examples[i] for i in orders[str(source)]]

    return mine
