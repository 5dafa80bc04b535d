"""ONNX Runtime sessions, on CUDA where that works and otherwise on the CPU."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime as ort
from numpy.typing import NDArray

from virgola.errors import ModelError
from virgola.inference.cuda import CUDA, cuda_works, give_up, why_not_cuda
from virgola.inference.mappings import release
from virgola.inference.weights import TENSORS, WORDS

__all__ = ["WORDS", "Hardware", "Resident", "Session", "core_count", "cuda_works", "return_memory"]

Resident = Any
"""A graph's output that is still in the device's memory. `.numpy()` fetches it."""

_CPU = "CPUExecutionProvider"
_ERRORS_ONLY = 3
_USUAL_THREADS = 4


def core_count() -> int:
    """The cores that this process may use, which a container can hold below the machine's."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def return_memory() -> None:
    """glibc keeps what loading or closing a session has freed, unless it is asked for it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


@dataclass(frozen=True)
class Hardware:
    """The settings of these names."""

    device: str = "auto"
    threads: int = 0

    @property
    def cores(self) -> int:
        """More than a few do not speed up so small a model, and the writer needs some too."""
        return min(self.threads or _USUAL_THREADS, core_count())

    @property
    def workers(self) -> int:
        """Two batches side by side are a third faster than one on all the cores."""
        return min(self.cores, 2)

    @property
    def threads_per_batch(self) -> int:
        return self.cores // self.workers

    def uses_cuda(self) -> bool:
        if self.device == "cuda" and not cuda_works():
            raise ModelError(
                f"The `device` setting asks for CUDA, which does not run here: {why_not_cuda()}. "
                "Set `device` to auto or cpu."
            )
        return self.device != "cpu" and cuda_works()

    def precision(self) -> str:
        return "fp16" if self.uses_cuda() else "int8"


def _map_weights(path: Path, options: ort.SessionOptions) -> NDArray[np.uint8] | None:
    """An older runtime maps or copies the weights by itself, and keeps them resident."""
    options.add_session_config_entry("session.disable_prepacking", "1")
    if not hasattr(options, "add_external_initializers_from_files_in_memory"):
        return None
    weights = np.memmap(path, np.uint8, "r")
    options.add_external_initializers_from_files_in_memory([path.name], [weights], [len(weights)])
    options.add_session_config_entry("session.use_external_initializer_file_buffers_directly", "1")
    return weights


class Session:
    """A graph, called with its inputs by name. It raises CudaError if it fails on CUDA.

    A `light` one reads its weights from their file at each run: slower, but it holds no memory.
    """

    def __init__(
        self, path: Path, cuda: bool, threads: int, words: NDArray[Any] | None, light: bool = False
    ) -> None:
        self._words = {WORDS: words}
        options = ort.SessionOptions()
        weights = _map_weights(path.with_name(TENSORS), options) if light else None
        options.log_severity_level = _ERRORS_ONLY
        options.intra_op_num_threads = threads
        # Each graph has its own threads. Left spinning, they take the cores from the next graph.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # A memory pattern is kept for every input shape, and nearly every batch has a new one.
        options.enable_mem_pattern = False
        # Each graph's arena would keep all that its largest batch has needed.
        options.enable_cpu_mem_arena = cuda
        self._device = "cuda" if cuda else "cpu"
        with self._watched():
            providers = [CUDA, _CPU] if cuda else [_CPU]
            self._session = ort.InferenceSession(path, options, providers, enable_fallback=False)
        if cuda and CUDA not in self._session.get_providers():
            raise give_up(f"ONNX Runtime put {path.name} on the CPU")
        self._inputs = [value.name for value in self._session.get_inputs()]
        self._outputs = [value.name for value in self._session.get_outputs()]
        self._mapped = weights, words if WORDS in self._inputs else None
        release(*self._mapped)

    @contextmanager
    def _watched(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # The runtime's errors share no base class.
            if self._device == "cuda":
                raise give_up(error) from error
            raise

    def resident(self, **inputs: NDArray[Any] | Resident) -> list[Resident]:
        """Run with I/O binding, so that nothing leaves the device until it is asked for."""
        binding = self._session.io_binding()
        inputs |= self._words
        for name in self._inputs:
            if isinstance(inputs[name], ort.OrtValue):
                binding.bind_ortvalue_input(name, inputs[name])
            else:
                binding.bind_cpu_input(name, inputs[name])
        for name in self._outputs:
            binding.bind_output(name, self._device)
        with self._watched():
            self._session.run_with_iobinding(binding)
            binding.synchronize_outputs()
        release(*self._mapped)
        return list(binding.get_outputs())

    def __call__(self, **inputs: NDArray[Any] | Resident) -> list[NDArray[Any]]:
        inputs |= self._words
        with self._watched():
            outputs = self._session.run(None, {name: inputs[name] for name in self._inputs})
        release(*self._mapped)
        return list(outputs)
