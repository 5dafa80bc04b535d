"""Train a recipe's stages, and choose among the checkpoints."""

from virgola_export.train.batches import collate
from virgola_export.train.loop import CHECKPOINT, Progress, Trainer, train

__all__ = ["CHECKPOINT", "Progress", "Trainer", "collate", "train"]
