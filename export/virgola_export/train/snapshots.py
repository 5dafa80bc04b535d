"""Score the weights on held-out text as training goes on, and average the best of them."""

import logging
from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import islice
from pathlib import Path
from random import Random

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from virgola.inference.tokens import Vocabulary
from virgola_export.data.examples import Example, batched, fits, held_out_pairs, make_example
from virgola_export.model.polpc import PolPc
from virgola_export.recipe import Recipe
from virgola_export.train.batches import collate, size_of

BEST = "best.safetensors"
_DUE = (0, 50, 75, 85, 93)
"""At so many hundredths of the learning rate's last fall. Its start recalls what it may unlearn."""
_SENTENCES = 120
"""From each of the judge's trials, so that slips and clean text count together."""

Weights = Mapping[str, torch.Tensor]

log = logging.getLogger(__name__)


class Snapshots:
    def __init__(
        self, run: Path, recipe: Recipe, data: Path, vocabulary: Vocabulary, model: PolPc
    ) -> None:
        self._run, self._recipe, self._data = run, recipe, data
        self._vocabulary, self._model = vocabulary, model

    @cached_property
    def _batches(self) -> list[list[Example]]:
        recipe, examples = self._recipe, list[Example]()
        for trial in recipe.judge.trials:
            pairs = held_out_pairs(trial.files, self._data, recipe.held_out)
            made = (make_example(pair, self._vocabulary, recipe.model.reach) for pair in pairs)
            examples += islice((example for example in made if fits(example, recipe)), _SENTENCES)
        return batched(examples, recipe.batch_tokens, Random(0))

    @torch.no_grad()
    def _loss(self) -> float:
        """Loss_gen for each token, with the model's weights as they are."""
        device = self._model.offsets.weight.device
        self._model.eval()
        with self._model.autocast():
            total = sum(float(self._model(collate(batch, device))[0]) for batch in self._batches)
        self._model.train()
        return total / sum(map(size_of, self._batches))

    def keep_if_due(self, weights: Callable[[], Weights], done: float) -> None:
        passed = [mark for mark in _DUE if mark <= 100 * done]
        if not passed or not self._batches:
            return
        if not (path := self._run / f"at-{passed[-1]}.safetensors").exists():
            kept, loss = dict(weights()), self._loss()
            save_file(kept, path.with_suffix(".partial"), {"loss": str(loss)})
            path.with_suffix(".partial").replace(path)
            log.info("held-out loss %.4f at %d%%", loss, passed[-1])

    def save_best(self) -> None:
        """From the best on, each snapshot joins the mean if that lowers the held-out loss."""
        if not self._batches:
            return
        trained = {name: parameter.data for name, parameter in self._model.trained().items()}
        found = [(self._loss(), {name: tensor.clone() for name, tensor in trained.items()})]
        for path in sorted(self._run.glob("at-*.safetensors")):
            with safe_open(path, "pt") as file:
                found.append((float(file.metadata()["loss"]), load_file(path)))
        (least, best), *others = sorted(found, key=lambda snapshot: snapshot[0])
        count = 1
        for _, other in others:
            for name, tensor in trained.items():
                tensor.copy_(best[name].cpu().lerp(other[name].cpu(), 1 / (count + 1)))
            if (loss := self._loss()) < least:
                least, best, count = loss, {n: t.clone() for n, t in trained.items()}, count + 1
        log.info("held-out loss %.4f, with the mean of %d checkpoints", least, count)
        save_file(best | self._model.token_list(), partial := self._run / "best.partial")
        partial.replace(self._run / BEST)
