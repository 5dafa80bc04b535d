"""Cut packaged graphs into parts that run on their own."""

from collections.abc import Sequence

import onnx
from onnx import helper

GENERATOR, MASKED, HEAD = "generator.onnx", "masked.onnx", "head.onnx"


def floats(name: str) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)


def user_of(graph: onnx.GraphProto, weight: str) -> onnx.NodeProto:
    """The first node that takes the weight of this name."""
    slots = {t.name for t in graph.initializer if weight in [e.value for e in t.external_data]}
    return next(node for node in graph.node if slots.intersection(node.input))


def part(
    whole: onnx.GraphProto, start: str | None, outputs: Sequence[onnx.ValueInfoProto]
) -> onnx.GraphProto:
    """The nodes that lead from the value named `start`, given as `earlier`, to the outputs."""
    needed, nodes = {value.name for value in outputs}, []
    for node in reversed(whole.node):
        if start not in node.output and needed.intersection(node.output):
            nodes.append(node)
            needed.update(node.input)
    inputs = [value for value in whole.input if value.name in needed - {start}]
    if start:
        nodes.append(helper.make_node("Identity", ["earlier"], [start]))
        inputs.append(floats("earlier"))
    tensors = [tensor for tensor in whole.initializer if tensor.name in needed]
    return helper.make_graph(nodes[::-1], whole.name, inputs, outputs, tensors)


def around_head(whole: onnx.GraphProto, name: str) -> dict[str, onnx.GraphProto]:
    """By file name, the masked-LM head, and what is left of the generator or the masked model.

    The one starts with the head and the other ends with it. Each would keep a copy in memory.
    """
    start = user_of(whole, "encoder.head.dense.weight").input[0]
    end = user_of(whole, "encoder.head.bias").output[0]
    rest = part(whole, None, [floats(start)]) if name == MASKED else part(whole, end, whole.output)
    return {HEAD: part(whole, start, [floats(end)]), name: rest}
