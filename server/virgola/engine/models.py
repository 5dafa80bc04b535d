"""The one owner of the models. No other code loads or unloads one."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import TypeVar

from virgola.checks.language import Language
from virgola.inference.cuda import CudaError
from virgola.inference.model import Model
from virgola.inference.progress import Report, quietly
from virgola.inference.sessions import Hardware, return_memory
from virgola.inference.store import SPLICE, download_size, is_prepared, prepared

T = TypeVar("T")


class State(Enum):
    ABSENT = auto()
    FETCHING = auto()
    """It is being downloaded, prepared or loaded."""
    READY = auto()
    FAILED = auto()


@dataclass(frozen=True)
class ModelKey:
    """Which weights run where. Projects that agree on both share a model."""

    folder: Path
    hardware: Hardware
    language: Language = field(compare=False)
    """In the edition whose folder that is."""

    @staticmethod
    def of(language: Language, edition: str, hardware: Hardware) -> "ModelKey":
        """Raises ModelError if the language cannot be had in that edition."""
        chosen = language.in_edition(edition)
        return ModelKey(chosen.folder, hardware, chosen)

    @property
    def packages(self) -> list[Path]:
        """Each folder that names a backbone."""
        return [self.folder, *filter(Path.is_dir, [self.folder / SPLICE])]

    def is_prepared(self) -> bool:
        return all(is_prepared(package, self.hardware.precision()) for package in self.packages)

    def download_size(self) -> int:
        return sum(download_size(package, self.hardware.precision()) for package in self.packages)


class Models:
    """Any thread may use it. A model is loaded by the first thread that asks, and others wait."""

    def __init__(self, report: Report = quietly) -> None:
        self._report = report
        self._lock = threading.Lock()
        self._slots: dict[ModelKey, Future[Model]] = {}
        self.device: str | None = None
        """Where the latest model that was loaded runs."""

    def state(self, key: ModelKey) -> State:
        if not (slot := self._slots.get(key)):
            return State.ABSENT
        if not slot.done():
            return State.FETCHING
        return State.FAILED if slot.exception() else State.READY

    def failures(self) -> dict[ModelKey, BaseException]:
        settled = ((key, slot) for key, slot in self._slots.copy().items() if slot.done())
        return {key: cause for key, slot in settled if (cause := slot.exception())}

    def get(self, key: ModelKey, fetching: Report | None = None) -> Model:
        """Raises ModelError if it can be neither found nor fetched. A failed one is tried again.

        With `fetching`, which is told the progress, a second backbone is fetched and the judge's
        graph is loaded now as well, so that no edit waits for either.
        """
        with self._lock:
            if mine := self.state(key) in (State.ABSENT, State.FAILED):
                self._slots[key] = Future()
            slot = self._slots[key]
        if mine:
            try:
                slot.set_result(self._load(key, fetching))
            except BaseException as error:  # After Ctrl+C too, no other thread may go on waiting.
                slot.set_exception(error)
        return slot.result()

    def _load(self, key: ModelKey, fetching: Report | None) -> Model:
        def load() -> Model:
            for package in key.packages if fetching else ():
                prepared(package, key.hardware.precision(), fetching or quietly)
            eager = bool(fetching) and key.language.judged
            return Model(key.folder, self._report, hardware=key.hardware, eager=eager)

        try:
            model = load()
        except CudaError:
            model = load()
        self.device = model.device
        return model

    def run(self, key: ModelKey, work: Callable[[Model], T]) -> T:
        """Work that fails on CUDA is done again on the CPU, if the settings allow that."""
        model = self.get(key)
        try:
            return work(model)
        except CudaError:
            with self._lock:
                if self.state(key) is State.READY and self._slots[key].result() is model:
                    del self._slots[key]
            return work(self.get(key))

    def forget_failure(self, key: ModelKey) -> None:
        with self._lock:
            if self.state(key) is State.FAILED:
                del self._slots[key]

    def unload(self, keep: Callable[[ModelKey], bool]) -> None:
        """Free the models that are not to be kept, but for those that are being fetched."""
        with self._lock:
            self._slots = {k: slot for k, slot in self._slots.items() if keep(k) or not slot.done()}
        return_memory()
