"""ONNX Runtime sessions, on CUDA where that works and otherwise on the CPU."""

import ctypes
import logging
import os
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import onnxruntime as ort
from numpy.typing import NDArray

from virgola.errors import ModelError

Resident = Any
"""A graph's output that is still in the device's memory. `.numpy()` fetches it."""

WORDS = "words"
"""The input of an int8 graph that takes the word embeddings."""

_CUDA, _CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
_ERRORS_ONLY = 3
_USUAL_THREADS = 4

log = logging.getLogger(__name__)


def _probe_graph() -> bytes:
    from onnx import parser

    text = '<ir_version: 9, opset_import: ["" : 18]> probe (float[2,2] x) => (float[2,2] y) '
    return bytes(parser.parse_model(text + "{ y = MatMul(x, x) }").SerializeToString())


@cache
def cuda_works() -> bool:
    """Whether a product really runs on CUDA. The runtime lists it even where there is no GPU."""
    if _CUDA not in ort.get_available_providers():
        return False
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    try:
        with redirect_stdout(sys.stderr):
            ort.preload_dlls()
            session = ort.InferenceSession(_probe_graph(), providers=[_CUDA])
            session.run(None, {"x": [[1.0, 0.0], [0.0, 1.0]]})
        if _CUDA in session.get_providers():
            return True
    except Exception as error:  # The runtime's errors share no base class.
        log.info("CUDA failed: %s", error)
    log.warning(
        "There is an NVIDIA driver, but CUDA does not run. The `cuda` extra may be missing."
    )
    return False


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
                "The `device` setting asks for CUDA, which does not run here. It needs an NVIDIA "
                "GPU, its driver, and Virgola's `cuda` extra. Set `device` to auto or cpu."
            )
        return self.device != "cpu" and cuda_works()


class Session:
    """A graph, called with its inputs by name."""

    def __init__(self, path: Path, cuda: bool, threads: int, words: NDArray[Any] | None) -> None:
        self._words = {WORDS: words}
        options = ort.SessionOptions()
        options.log_severity_level = _ERRORS_ONLY
        options.intra_op_num_threads = threads
        # Each graph has its own threads. Left spinning, they take the cores from the next graph.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # A memory pattern is kept for every input shape, and nearly every batch has a new one.
        options.enable_mem_pattern = False
        self._session = ort.InferenceSession(path, options, [_CUDA, _CPU] if cuda else [_CPU])
        self._device = "cuda" if cuda else "cpu"
        self._inputs = [value.name for value in self._session.get_inputs()]
        self._outputs = [value.name for value in self._session.get_outputs()]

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
        self._session.run_with_iobinding(binding)
        binding.synchronize_outputs()
        return list(binding.get_outputs())

    def __call__(self, **inputs: NDArray[Any] | Resident) -> list[NDArray[Any]]:
        inputs |= self._words
        return list(self._session.run(None, {name: inputs[name] for name in self._inputs}))
