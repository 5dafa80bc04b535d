"""The runtime is the real one, on the CPU. Only what it says of CUDA is made up."""

from unittest.mock import Mock

import numpy as np
import onnx
import pytest

from virgola.errors import ModelError
from virgola.inference import cuda
from virgola.inference.sessions import Hardware, Session

X = np.ones((2, 2, 2), np.float32)


@pytest.fixture(autouse=True)
def runtime(monkeypatch):
    """A machine where CUDA starts. The sessions that are made on it run `runtime.run`."""
    real, made = cuda.ort.InferenceSession, Mock(providers=[cuda.CUDA])

    def session(graph, *_, **__):
        inner = real(graph, providers=["CPUExecutionProvider"])
        made.graph, made.run = graph, Mock(wraps=inner.run, side_effect=made.error)
        return Mock(wraps=inner, run=made.run, get_providers=lambda: made.providers)

    made.error = None
    monkeypatch.setattr(cuda.ort, "InferenceSession", session)
    monkeypatch.setattr(cuda.ort, "get_available_providers", lambda: [cuda.CUDA])
    monkeypatch.setattr(cuda.ort, "preload_dlls", Mock())
    monkeypatch.setattr(cuda.ort, "cuda_version", "13.0")
    monkeypatch.setattr(cuda, "_driver_version", lambda: 13)
    monkeypatch.setattr(cuda, "_obstacle", cuda._obstacle.__wrapped__)
    monkeypatch.setattr(cuda, "_failures", [])
    return made


@pytest.fixture
def graph(tmp_path):
    onnx.save(onnx.parser.parse_model(cuda._PROBE), tmp_path / "graph.onnx")
    return tmp_path / "graph.onnx"


def test_the_probe_runs_a_product_and_a_convolution(runtime):
    assert Hardware().precision() == "fp16" and runtime.run.called
    nodes = onnx.load_from_string(runtime.graph).graph.node
    assert {node.op_type for node in nodes} == {"MatMul", "Conv"}


def test_each_obstacle_is_named(runtime, monkeypatch):
    runtime.providers = ["CPUExecutionProvider"]
    assert "does not start" in cuda.why_not_cuda()
    runtime.error = RuntimeError("no cuDNN")
    assert "no cuDNN" in cuda.why_not_cuda()
    monkeypatch.setattr(cuda, "_driver_version", lambda: 12)
    assert "runs CUDA 12, and 13.0 is needed" in cuda.why_not_cuda()
    assert Hardware().precision() == "int8"


def test_a_graph_that_lands_on_the_cpu_is_not_said_to_run_on_cuda(runtime, graph):
    runtime.providers = ["CPUExecutionProvider"]
    with pytest.raises(cuda.CudaError, match="on the CPU"):
        Session(graph, True, 1, None)


def test_after_a_failure_on_cuda_the_cpu_is_used_unless_the_setting_forbids_it(runtime, graph):
    session = Session(graph, True, 1, None)
    runtime.run.side_effect = RuntimeError("out of memory")
    with pytest.raises(cuda.CudaError):
        session(x=X)
    assert not Hardware().uses_cuda()
    with pytest.raises(ModelError, match=r"asks for CUDA.*out of memory"):
        Hardware("cuda").uses_cuda()
