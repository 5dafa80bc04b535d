"""The training loop, with checkpoints that a later run resumes from."""

import ctypes
import gc
import logging
import os
import sys
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random

import torch
from accelerate import Accelerator
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from tqdm import tqdm

from virgola.checks.dictionary import WORDS
from virgola.checks.language import MODELS
from virgola.errors import InputError
from virgola.inference.pruning import KEPT
from virgola_export.data.corpora import read_lines
from virgola_export.data.examples import Example, TrainingData
from virgola_export.model.loading import build_model
from virgola_export.model.polpc import PolPc
from virgola_export.model.precision import fastest_precision, use_precision
from virgola_export.model.vocabulary import kept_tokens, load_vocabulary, tokens_to_keep
from virgola_export.recipe import Recipe
from virgola_export.train.batches import collate, size_of
from virgola_export.train.rounds import Rounds, rounds_of
from virgola_export.train.snapshots import BEST, Snapshots

CHECKPOINT = "checkpoint.safetensors"
_SAVE_EVERY_SECONDS = 120
_M_TRIM_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -4, -8

log = logging.getLogger(__name__)


@dataclass
class Progress:
    stage: int = 0
    round: int = 0
    batch: int = 0
    steps: int = 0
    tokens: int = 0
    core_seconds: int = 0


def progress_of(run: Path, name: str = CHECKPOINT) -> Progress:
    with safe_open(run / name, "pt") as file:
        return Progress(**{key: int(value) for key, value in file.metadata().items()})


def final_weights(run: Path) -> Path:
    """The best that a finished run found, or else its checkpoint."""
    return run / BEST if (run / BEST).exists() else run / CHECKPOINT


class Trainer:
    """Steps may run in several threads at once, each on weights that another may be updating.

    Under `accelerate launch`, each process has a trainer, and a step averages their gradients.
    """

    def __init__(self, recipe: Recipe, model: PolPc, checkpoint: Path) -> None:
        self.recipe, self.model, self.checkpoint = recipe, model, checkpoint
        self.accelerator = Accelerator(cpu=not torch.cuda.is_available())
        self.device = self.accelerator.device
        self._trained = model.to(self.device).trained()
        # These share the weights' memory but not their version counters, so that an update does
        # not abort another thread's backward pass.
        self.parameters = {name: parameter.data for name, parameter in self._trained.items()}
        self.optimiser = torch.optim.AdamW(
            self.parameters.values(), betas=(0.9, 0.98), weight_decay=0.01, fused=True
        )
        self.progress = Progress()
        self.total_tokens = sum(stage.tokens for stage in recipe.stages)
        self._lock = threading.Lock()

    def fall(self) -> tuple[float, float, bool]:
        """The rate from which learning now falls, how far it has fallen, and if it is the last."""
        stages, at = self.recipe.stages, self.progress.stage
        starts = [i for i, stage in enumerate(stages) if stage.learning_rate or not i]
        first = max(i for i in starts if i <= at)
        end = min((i for i in starts if i > at), default=len(stages))
        before, until = (sum(stage.tokens for stage in stages[:i]) for i in (first, end))
        done = (self.progress.tokens - before) / (until - before)
        return stages[first].learning_rate or self.recipe.learning_rate, done, end == len(stages)

    def gradients(self, examples: Sequence[Example]) -> tuple[float, Sequence[torch.Tensor]]:
        """Loss_gen, and the gradients of the joint loss (equation 14)."""
        with self.model.autocast():
            generation, offset = self.model(collate(examples, self.device))
        tokens = self.recipe.stages[self.progress.stage].batch_tokens or self.recipe.batch_tokens
        loss = (generation + self.recipe.offset_weight * offset) / tokens
        gradients = torch.autograd.grad(loss, [*self._trained.values()])
        return float(generation.detach()), gradients

    def _averaged(self, gradients: Sequence[torch.Tensor]) -> Sequence[torch.Tensor]:
        if self.accelerator.num_processes == 1:
            return gradients
        mean = self.accelerator.reduce(torch.cat([g.flatten() for g in gradients]), "mean")
        parts = mean.split([gradient.numel() for gradient in gradients])
        return [part.view(g.shape) for part, g in zip(parts, gradients, strict=True)]

    def step(self, batches: Sequence[Sequence[Example]]) -> float:
        """Learn from one batch in each process. Returns this one's Loss_gen for each token.

        At the end of a stage there may be too few batches, and then some are used twice.
        """
        own = batches[self.accelerator.process_index % len(batches)]
        loss, gradients = self.gradients(own)
        gradients = self._averaged(gradients)
        with self._lock:
            progress = self.progress
            warmth = min((progress.steps + 1) / self.recipe.warmup_steps, 1)
            rate, done, _ = self.fall()
            self.optimiser.param_groups[0]["lr"] = rate * warmth * max(1 - done, 0.01)
            for parameter, gradient in zip(self.parameters.values(), gradients, strict=True):
                parameter.grad = gradient.contiguous()
            torch.nn.utils.clip_grad_norm_(self.parameters.values(), 1.0)
            self.optimiser.step()
            progress.steps += 1
            progress.batch += len(batches)
            progress.tokens += sum(map(size_of, batches))
        return loss / size_of(own)

    def weights(self) -> dict[str, torch.Tensor]:
        with self._lock:
            copies = {name: tensor.clone() for name, tensor in self.parameters.items()}
        return copies | self.model.token_list()

    def save(self) -> None:
        if not self.accelerator.is_main_process:
            return
        partial = self.checkpoint.with_suffix(".partial")
        with self._lock:
            tensors = self.parameters | self.model.token_list()
            for name, parameter in self.parameters.items():
                tensors |= {f"{name}/{k}": v for k, v in self.optimiser.state[parameter].items()}
            save_file(tensors, partial, {k: str(v) for k, v in asdict(self.progress).items()})
        partial.replace(self.checkpoint)

    def resume(self) -> None:
        for key, tensor in load_file(self.checkpoint, str(self.device)).items():
            name, _, moment = key.partition("/")
            if moment:
                self.optimiser.state[self.parameters[name]][moment] = tensor.clone()
            elif name != KEPT:
                self.parameters[name].copy_(tensor)
        self.progress = progress_of(self.checkpoint.parent, self.checkpoint.name)


def _keep_freed_memory() -> None:
    """Stop glibc from handing each large tensor back to the system, and faulting it in again."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, -1)
        mallopt(_M_ARENA_MAX, 1)


def train(recipe: Recipe, data: Path, run: Path, initial: Path | None = None) -> Progress:
    """Train into the folder `run`, from its checkpoint if it has one."""
    if not data.is_dir():
        raise InputError(f"{data}: no such data folder")
    _keep_freed_memory()
    # oneDNN compiles a kernel for each shape, and by default keeps too few for batches that vary.
    for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache, "4000")  # Each takes up to half a megabyte.
    torch.manual_seed(recipe.seed)
    run.mkdir(parents=True, exist_ok=True)
    (run / BEST).unlink(missing_ok=True)
    corpora, backbone = TrainingData(recipe, data), recipe.model.source
    if earlier := run / CHECKPOINT if (run / CHECKPOINT).exists() else initial:
        kept = kept_tokens(earlier)
    else:
        listed = (MODELS / recipe.language).glob(WORDS)
        words = [word for path in listed for word in read_lines(path)]
        texts = [*corpora.sound, *words, *map(str.capitalize, words)]
        kept = tokens_to_keep(backbone, texts) if recipe.model.prune_vocabulary else []
    vocabulary = load_vocabulary(backbone, kept)
    trainer = Trainer(recipe, build_model(recipe.model, initial, kept), run / CHECKPOINT)
    if trainer.checkpoint.exists():
        trainer.resume()
    progress, processes = trainer.progress, trainer.accelerator.num_processes
    resumed_at = trainer.accelerator.gather(torch.tensor([progress.steps], device=trainer.device))
    if len(resumed_at.unique()) > 1:
        raise InputError(f"{run} is not the same on every machine. Use a shared folder")
    torch.manual_seed(recipe.seed + trainer.accelerator.process_index)  # For dropout.
    began = time.process_time() - progress.core_seconds / processes
    on_cpu = trainer.device.type == "cpu"
    due = [r for r in rounds_of(recipe) if r[:2] >= (progress.stage, progress.round)]
    precision = fastest_precision(trainer.device) if due else "fp32"
    sample = corpora.examples(recipe.stages[-1].sources[0], 600, vocabulary, Random(0))
    use_precision(trainer.model, precision, lambda: [trainer.gradients([e])[0] for e in sample])
    trainer.model.in_bf16 = precision == "bf16"
    # A GPU learns faster than one core can draw examples.
    drawers = 0 if on_cpu else torch.get_num_threads() // processes
    # Two batches side by side get a third more from two cores than one batch spread over both.
    workers = min(torch.get_num_threads(), 2) if on_cpu and processes == 1 else 1
    torch.set_num_threads(torch.get_num_threads() // workers)
    place = f"{trainer.device.type.upper()} in {precision}"
    rank = f"process {trainer.accelerator.process_index + 1} of {processes}"
    log.info("training on %s from step %d, %s", place, progress.steps, rank)

    gc.freeze()  # Or each collection walks the corpora again.
    snapshots = Snapshots(run, recipe, data, vocabulary, trainer.model)
    total, saved, mean_loss = trainer.total_tokens, time.monotonic(), 0.0
    pause = 1 if sys.stderr.isatty() else 60
    bar = tqdm(
        total=total,
        initial=min(progress.tokens, total),
        unit="tok",
        unit_scale=True,
        mininterval=pause,
        maxinterval=pause,
        disable=not trainer.accelerator.is_main_process,
    )
    with bar, ThreadPoolExecutor(workers) as pool:
        drawn = Rounds(recipe, corpora, vocabulary, due).batches(trainer.model, run, drawers)
        for (stage, number, of), batches in drawn:
            bar.set_description(recipe.stages[stage].name, refresh=False)
            starts = range(progress.batch, len(batches), processes)
            for loss in pool.map(trainer.step, (batches[i : i + processes] for i in starts)):
                mean_loss += (loss - mean_loss) * (0.03 if mean_loss else 1)
                progress.core_seconds = round((time.process_time() - began) * processes)
                bar.set_postfix(loss=mean_loss, core_min=progress.core_seconds // 60, refresh=False)
                bar.update(min(progress.tokens, total) - bar.n)
                _, done, last = trainer.fall()
                if last and trainer.accelerator.is_main_process:
                    snapshots.keep_if_due(trainer.weights, done)
                if time.monotonic() - saved > _SAVE_EVERY_SECONDS:
                    trainer.save()
                    saved = time.monotonic()
            progress.stage, progress.batch = stage + (number + 1 == of), 0
            progress.round = (number + 1) % of
            trainer.save()
    if trainer.accelerator.is_main_process:
        snapshots.save_best()
    trainer.accelerator.end_training()
    return progress
