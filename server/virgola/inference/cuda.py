"""Whether CUDA runs here and, if it does not, why."""

import ctypes
import logging
import sys
from contextlib import redirect_stdout
from functools import cache

import numpy as np
import onnxruntime as ort

from virgola.errors import ModelError

CUDA = "CUDAExecutionProvider"

# A product needs cuBLAS, and the convolution in a screen needs cuDNN.
_PROBE = """<ir_version: 9, opset_import: ["" : 18]>
    probe (float[2,2,2] x) => (float[2,2,1] y) { product = MatMul(x, x) y = Conv(product, x) }"""

_failures: list[str] = []

log = logging.getLogger(__name__)


class CudaError(ModelError):
    """A graph failed on CUDA. A model that is loaded after this runs on the CPU, if it may."""


def _driver_version() -> int | None:
    """The newest major version of CUDA that the driver runs."""
    version = ctypes.c_int()
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return None
    driver.cuDriverGetVersion(ctypes.byref(version))
    return version.value // 1000


def _run_probe() -> list[str]:
    """The providers that ran it. The runtime lists CUDA as available even with no GPU."""
    from onnx import parser

    with redirect_stdout(sys.stderr):
        ort.preload_dlls()
        session = ort.InferenceSession(
            parser.parse_model(_PROBE).SerializeToString(), providers=[CUDA], enable_fallback=False
        )
        session.run(None, {"x": np.ones((2, 2, 2), np.float32)})
    return list(session.get_providers())


@cache
def _obstacle() -> str | None:
    if CUDA not in ort.get_available_providers():
        return "this build of ONNX Runtime has no CUDA"
    if (driver := _driver_version()) is None:
        return "there is no NVIDIA driver"
    if driver < int(ort.cuda_version.split(".")[0]):
        obstacle = f"the NVIDIA driver runs CUDA {driver}, and {ort.cuda_version} is needed"
    else:
        try:
            if CUDA in _run_probe():
                return None
            obstacle = "CUDA does not start, and Virgola's `cuda` extra may be missing"
        except Exception as error:  # The runtime's errors share no base class.
            obstacle = f"a test fails on CUDA, and Virgola's `cuda` extra may be missing ({error})"
    log.warning("The GPU is not used: %s.", obstacle)
    return obstacle


def why_not_cuda() -> str | None:
    return _failures[0] if _failures else _obstacle()


def cuda_works() -> bool:
    return why_not_cuda() is None


def give_up(cause: object) -> CudaError:
    """Use CUDA no more in this process."""
    _failures.append(f"a model failed on CUDA ({cause})")
    log.warning("The GPU is no longer used: %s.", _failures[-1])
    return CudaError(f"A model failed on CUDA ({cause}). Set `device` to cpu.")
