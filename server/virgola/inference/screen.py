"""Cut the encoder's graph into stages, so that a sound sentence can leave it early.

After some layers, a small head gives each token a doubt: the log-odds that the whole model would
change something there, less the level at which a sentence of usual length goes on. Such a
sentence is passed as sound if its doubts are all negative.

A screen's tensors are named `LAYERS.PART`, where the head comes after so many layers.
"""

from collections.abc import Mapping, Sequence

import onnx
from onnx import helper, numpy_helper

from virgola.inference.cutting import floats, part, user_of
from virgola.inference.weights import Floats

ENCODER = "encoder.onnx"
PARTS = ("hidden", "hidden_bias", "output", "output_bias")


def _add_head(graph: onnx.GraphProto, tensors: Sequence[Floats]) -> None:
    graph.initializer.extend(
        numpy_helper.from_array(tensor.astype("f"), f"screen_{name}")
        for name, tensor in zip(PARTS, tensors, strict=True)
    )
    value = graph.output[0].name
    steps = [["MatMul", "hidden"], ["Add", "hidden_bias"], ["Relu"], ["MatMul", "output"]]
    for i, (kind, *parts) in enumerate([*steps, ["Add", "output_bias"]]):
        inputs, value = [value, *(f"screen_{name}" for name in parts)], f"screen_{i}"
        graph.node.append(helper.make_node(kind, inputs, [value]))
    graph.output.append(floats(value))


def staged(whole: onnx.GraphProto, screen: Mapping[str, Floats]) -> dict[str, onnx.GraphProto]:
    """By file name, a graph for each stage that gives states and doubts, and then the rest."""
    graphs, start = {}, None
    for layers in sorted({int(name.partition(".")[0]) for name in screen}):
        end = user_of(whole, f"encoder.layer.{layers - 1}.norm.weight").output[0]
        graphs[f"stage-{layers:02}.onnx"] = stage = part(whole, start, [floats(end)])
        _add_head(stage, [screen[f"{layers}.{name}"] for name in PARTS])
        start = end
    return graphs | {ENCODER: part(whole, start, whole.output)}
