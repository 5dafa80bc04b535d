"""A model folder, loaded: its vocabulary and its graphs."""

import logging
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from virgola.inference.manifest import MANIFEST
from virgola.inference.progress import Report, quietly
from virgola.inference.sessions import WORDS, Hardware, Resident, Session, return_memory
from virgola.inference.store import SPLICE, TOKENIZER, prepared
from virgola.inference.tokens import Vocabulary
from virgola.inference.weights import Floats
from virgola.text.characters import STAND_IN

_CPU_BATCH_TOKENS = 128
"""A larger batch is slower, as its activations no longer fit the processor's cache."""
_GPU_BATCH_TOKENS = 16_384
_USUAL_TOKENS = 24
_MASKED = "masked"

log = logging.getLogger(__name__)


def least_doubt(tokens: int) -> float:
    """From which a sentence goes on. A short one costs little, and has few chances of a doubt."""
    return 2 * (1 - _USUAL_TOKENS / tokens)


def _has_repeat(ids: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Whether a row has a token, or a pair of them, twice running. A screen misses many such."""
    same, but_one = ids[:, 1:] == ids[:, :-1], ids[:, 2:] == ids[:, :-2]
    return np.asarray(np.hstack([same, but_one[:, 1:] & but_one[:, :-1]]).any(1))


def _like_lengths(rows: Sequence[Sequence[int]], tokens: int) -> Iterator[list[int]]:
    """The rows' numbers, in batches of one length, as the graphs take no padding."""
    for length in {len(row) for row in rows}:
        alike = [i for i, row in enumerate(rows) if len(row) == length]
        size = max(tokens // length, 1)
        yield from (alike[start : start + size] for start in range(0, len(alike), size))


class Model:
    """The masked model is large and seldom asked, so its graph alone waits for its first use,
    unless `eager` has it loaded beside the others. A `light` model's sessions are light.

    The `precision` is int8 on a CPU and fp16 on CUDA, unless another is named.
    """

    def __init__(
        self,
        package: Path,
        report: Report = quietly,
        source: Path | None = None,
        precision: str | None = None,
        hardware: Hardware = Hardware(),  # noqa: B008 (it is frozen)
        eager: bool = False,
        light: bool = False,
    ) -> None:
        self._package, self._report, self._source = package, report, source
        self._hardware, self._cuda = hardware, hardware.uses_cuda()
        self._light = light and not self._cuda
        precision = precision or ("fp16" if self._cuda else "int8")
        self._folder = prepared(package, precision, report, source)
        self._loading, self._loading_splice = threading.Lock(), threading.Lock()
        self._splice: Model | None = None
        self._stages = sorted(path.stem for path in self._folder.glob("stage-*.onnx"))
        self.batch_tokens = _GPU_BATCH_TOKENS if self._cuda else _CPU_BATCH_TOKENS
        words = self._folder / f"{WORDS}.npy"
        self._words = np.load(words, mmap_mode="r") if precision == "int8" else None
        names = sorted({path.stem for path in self._folder.glob("*.onnx")} - {_MASKED})
        names = [_MASKED] * (eager and self.has_masked) + names  # The largest goes first.
        with ThreadPoolExecutor(hardware.cores) as loaders:
            loads = [loaders.submit(self._load, name) for name in names]
            # The tokenizer holds the interpreter, which a graph needs until it is under way.
            wait(loads, return_when=FIRST_COMPLETED)
            self.vocabulary = Vocabulary((self._folder / TOKENIZER).read_text(encoding="utf-8"))
            self._sessions = {name: load.result() for name, load in zip(names, loads, strict=True)}
        return_memory()
        self.device = "CUDA" if self._cuda else "CPU"
        threads = "" if self._cuda else f", {hardware.cores} threads"
        name = "/".join(package.parts[-1 - (package.parent / MANIFEST).exists() :])
        log.info("model %s runs on %s in %s%s", name, self.device, precision, threads)

    def _load(self, name: str) -> Session:
        # Little of a document gets to these graphs, so all cores can go to an edited sentence.
        is_rare = name == _MASKED or (self._stages and name in ("encoder", "head"))
        hardware = self._hardware
        threads = (
            hardware.cores if is_rare and hardware.workers <= 2 else hardware.threads_per_batch
        )
        return Session(self._folder / f"{name}.onnx", self._cuda, threads, self._words, self._light)

    def graph(self, name: str) -> Session:
        if name not in self._sessions:  # No other graph waits while this one is loaded.
            with self._loading:
                if name not in self._sessions:
                    self._sessions[name] = self._load(name)
                    return_memory()
        return self._sessions[name]

    @property
    def has_screen(self) -> bool:
        return bool(self._stages)

    @property
    def has_masked(self) -> bool:
        return (self._folder / f"{_MASKED}.onnx").exists()

    @property
    def splice_model(self) -> "Model":
        if not (package := self._package / SPLICE).is_dir():
            return self
        with self._loading_splice:
            if not self._splice:
                source = self._source and self._source / SPLICE
                self._splice = Model(
                    package, self._report, source, hardware=self._hardware, light=True
                )
            return self._splice

    def stage(self, name: str, ids: NDArray[np.int64], earlier: Floats | None) -> list[Floats]:
        """The states after a stage of the encoder, and the screen's doubts of them."""
        return self.graph(name)(ids=ids, earlier=earlier)

    def encode(self, ids: NDArray[np.int64], screened: bool) -> tuple[list[int], list[Resident]]:
        """The rows that the screen does not pass as sound, and the encoder's outputs for them."""
        rows, states = np.arange(len(ids)), None
        for stage in self._stages:
            states, doubts = self.stage(stage, ids[rows], states)
            if screened:
                doubtful = doubts.max((1, 2)) >= least_doubt(ids.shape[1])
                doubtful |= _has_repeat(ids[rows])
                rows, states = rows[doubtful], states[doubtful]
            if not len(rows):
                return [], []
        return rows.tolist(), self.graph("encoder").resident(ids=ids[rows], earlier=states)

    def generate(self, query: Floats, at_cursor: NDArray[np.int64]) -> list[NDArray[Any]]:
        """For each of the decoder's queries, the best tokens' probabilities, and those tokens."""
        [logits] = self.graph("head").resident(earlier=query)
        return self.graph("generator")(earlier=logits, at_cursor=at_cursor)

    def fill_ids(self, rows: Sequence[Sequence[int]], positions: Sequence[int]) -> Floats:
        """The pretrained backbone's log-probability for each token, at one position of each row."""
        states: dict[int, Floats] = {}
        for batch in _like_lengths(rows, self.batch_tokens):
            ids = np.array([rows[i] for i in batch], np.int64)
            at = np.array([positions[i] for i in batch], np.int64)
            [found] = self.graph(_MASKED)(input_ids=ids, positions=at)  # [row, position, width]
            states.update(zip(batch, found.diagonal().T, strict=True))
        [logits] = self.graph("head")(earlier=np.stack([states[i] for i in range(len(rows))]))
        shifted: Floats = logits - logits.max(1, keepdims=True)
        return shifted - np.log(np.exp(shifted).sum(1, keepdims=True), dtype=np.float32)

    def fill(self, before: str, after: str) -> Floats:
        """The pretrained backbone's log-probability for each token between the two texts."""
        ids = self.vocabulary.encode(f"{before}{STAND_IN}{after}").ids
        masks = [i for i, token in enumerate(ids) if token == self.vocabulary.mask]
        chances: Floats = self.fill_ids([ids], [masks[before.count(STAND_IN)]])[0]
        return chances
