"""Cut the encoder's graph into stages, so that a sound sentence can leave it early.

After some layers, a small head gives each token a doubt: the log-odds that the whole model would
change something there, less the level at which a sentence goes on. A sentence whose doubts are
all negative is passed as sound.

A screen's tensors are named `LAYERS.PART`, where the head comes after so many layers.
"""

from collections.abc import Mapping, Sequence

import onnx
from onnx import helper, numpy_helper

from virgola.inference.weights import Floats

ENCODER = "encoder.onnx"
PARTS = ("hidden", "hidden_bias", "output", "output_bias")


def _floats(name: str) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)


def _after_layers(graph: onnx.GraphProto, layers: int) -> str:
    """The name of the states that so many layers give."""
    scale = f"encoder.layer.{layers - 1}.norm.weight"
    [slot] = (t.name for t in graph.initializer if scale in [e.value for e in t.external_data])
    return next(node.output[0] for node in graph.node if slot in node.input)


def _part(
    whole: onnx.GraphProto, start: str | None, outputs: Sequence[onnx.ValueInfoProto]
) -> onnx.GraphProto:
    """The nodes that lead from the states named `start`, given as `earlier`, to the outputs."""
    needed, nodes = {value.name for value in outputs}, []
    for node in reversed(whole.node):
        if start not in node.output and needed.intersection(node.output):
            nodes.append(node)
            needed.update(node.input)
    inputs = [value for value in whole.input if value.name in needed]
    if start:
        nodes.append(helper.make_node("Identity", ["earlier"], [start]))
        inputs.append(_floats("earlier"))
    tensors = [tensor for tensor in whole.initializer if tensor.name in needed]
    return helper.make_graph(nodes[::-1], whole.name, inputs, outputs, tensors)


def _add_head(graph: onnx.GraphProto, tensors: Sequence[Floats]) -> None:
    graph.initializer.extend(
        numpy_helper.from_array(tensor.astype("f"), f"screen_{part}")
        for part, tensor in zip(PARTS, tensors, strict=True)
    )
    value = graph.output[0].name
    steps = [["MatMul", "hidden"], ["Add", "hidden_bias"], ["Relu"], ["MatMul", "output"]]
    for i, (kind, *parts) in enumerate([*steps, ["Add", "output_bias"]]):
        inputs, value = [value, *(f"screen_{part}" for part in parts)], f"screen_{i}"
        graph.node.append(helper.make_node(kind, inputs, [value]))
    graph.output.append(_floats(value))


def staged(whole: onnx.GraphProto, screen: Mapping[str, Floats]) -> dict[str, onnx.GraphProto]:
    """By file name, a graph for each stage that gives states and doubts, and then the rest."""
    graphs, start = {}, None
    for layers in sorted({int(name.partition(".")[0]) for name in screen}):
        end = _after_layers(whole, layers)
        graphs[f"stage-{layers:02}.onnx"] = stage = _part(whole, start, [_floats(end)])
        _add_head(stage, [screen[f"{layers}.{part}"] for part in PARTS])
        start = end
    return graphs | {ENCODER: _part(whole, start, whole.output)}
