"""A model folder, loaded: its vocabulary and its graphs."""

import logging
from functools import cached_property
from pathlib import Path

import numpy as np

from virgola.inference.progress import Report, quietly
from virgola.inference.sessions import Session, core_count, cuda_works
from virgola.inference.store import SPLICE, TOKENIZER, prepared
from virgola.inference.tokens import Vocabulary
from virgola.inference.weights import Floats
from virgola.text.characters import STAND_IN

log = logging.getLogger(__name__)


class Model:
    """Each graph is loaded when it is first used. `exact` keeps the CPU's weights in fp32."""

    def __init__(
        self,
        package: Path,
        report: Report = quietly,
        source: Path | None = None,
        exact: bool = False,
    ) -> None:
        self._package, self._report, self._source = package, report, source
        self._cuda = cuda_works()
        int8 = not (self._cuda or exact)
        self._folder = prepared(package, int8, report, source)
        self.vocabulary = Vocabulary((self._folder / TOKENIZER).read_text(encoding="utf-8"))
        self.device = "CUDA" if self._cuda else "CPU"
        cores = "" if self._cuda else f", {core_count()} cores"
        log.info(
            "model %s runs on %s in %s%s",
            package.name,
            self.device,
            "int8" if int8 else "fp32",
            cores,
        )

    @cached_property
    def encoder(self) -> Session:
        return Session(self._folder / "encoder.onnx", self._cuda)

    @cached_property
    def decoder(self) -> Session:
        return Session(self._folder / "decoder.onnx", self._cuda)

    @cached_property
    def generator(self) -> Session:
        return Session(self._folder / "generator.onnx", self._cuda)

    @cached_property
    def masked(self) -> Session:
        return Session(self._folder / "masked.onnx", self._cuda)

    @cached_property
    def splice_model(self) -> "Model":
        if not (self._package / SPLICE).is_dir():
            return self
        return Model(self._package / SPLICE, self._report, self._source and self._source / SPLICE)

    def fill(self, before: str, after: str) -> Floats:
        """The pretrained backbone's log-probability for each token between the two texts."""
        ids = np.array([self.vocabulary.encode(f"{before}{STAND_IN}{after}").ids], np.int64)
        position = np.flatnonzero(ids[0] == self.vocabulary.mask)[before.count(STAND_IN)]
        [logits] = self.masked(input_ids=ids, positions=np.array([position], np.int64))
        shifted: Floats = logits[0, 0] - logits.max()
        return shifted - np.log(np.exp(shifted).sum(), dtype=np.float32)
