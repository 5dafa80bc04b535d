"""ONNX Runtime sessions, on CUDA where that works and otherwise on the CPU."""

import ctypes
import logging
import os
import sys
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any

import onnxruntime as ort
from numpy.typing import NDArray

_CUDA, _CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
_ERRORS_ONLY = 3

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


class Session:
    """A graph, called with its inputs by name."""

    def __init__(self, path: Path, cuda: bool) -> None:
        options = ort.SessionOptions()
        options.log_severity_level = _ERRORS_ONLY
        # The engine runs two calls side by side, which uses cores better than one call on all.
        options.intra_op_num_threads = (core_count() + 1) // 2
        # Each graph has its own threads. Left spinning, they take the cores from the next graph.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # A memory pattern is kept for every input shape, and nearly every batch has a new one.
        options.enable_mem_pattern = False
        self._session = ort.InferenceSession(path, options, [_CUDA, _CPU] if cuda else [_CPU])

    def __call__(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        return list(self._session.run(None, inputs))
