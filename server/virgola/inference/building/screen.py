"""Cut the encoder's graph into stages, so that a sound sentence can leave it early.

After some layers, a small head gives each token a doubt: the log-odds that the whole model would
change something there, less the level at which a sentence of usual length goes on. Such a
sentence is passed as sound if its doubts are all negative.

A screen's tensors are named `LAYERS.PART`, where the head comes after so many layers.
"""

from collections.abc import Mapping

import onnx
from onnx import compose, helper, numpy_helper, parser

from virgola.inference.building.cutting import floats, part, user_of
from virgola.inference.weights import Floats

ENCODER = "encoder.onnx"
HEADS = 4
"""Of a head's attention."""

_FIRST = "product = MatMul(states, hidden) sum = Add(product, hidden_bias) own = Relu(sum)"
_CONTEXT = f"""
    channels = Transpose<perm = [0, 2, 1]>(own)
    mixed = Conv<pads = [1, 1]>(channels, window, window_bias)
    mixed_on = Relu(mixed)
    neighbours = Transpose<perm = [0, 2, 1]>(mixed_on)
    near = Add(own, neighbours)

    projected = MatMul(near, attention)
    all_three = Add(projected, attention_bias)
    apart = Constant<value_ints = [0, 0, {3 * HEADS}, -1]>()
    by_token = Reshape(all_three, apart)
    by_head = Transpose<perm = [0, 2, 1, 3]>(by_token)
    query, key, value = Split<axis = 1, num_outputs = 3>(by_head)
    keys = Transpose<perm = [0, 1, 3, 2]>(key)
    likeness = MatMul(query, keys)
    scale = Constant<value_float = {{scale}}>()
    scaled = Mul(likeness, scale)
    shares = Softmax(scaled)
    gathered = MatMul(shares, value)
    returned = Transpose<perm = [0, 2, 1, 3]>(gathered)
    together = Constant<value_ints = [0, 0, -1]>()
    far = Reshape(returned, together)

    both = Concat<axis = -1>(near, far)
    merged = MatMul(both, merge)
    merged_sum = Add(merged, merge_bias)
    merged_on = Relu(merged_sum)
    seen = Add(near, merged_on)
"""
_NO_CONTEXT = "seen = Identity(own)"
"""A head of manifest format 2 sees each token alone."""
_LAST = "odds = MatMul(seen, output) doubts = Add(odds, output_bias)"


def _add_head(graph: onnx.GraphProto, tensors: Mapping[str, Floats]) -> None:
    scale = (len(tensors["hidden_bias"]) / HEADS) ** -0.5
    middle = _CONTEXT.format(scale=scale) if "window" in tensors else _NO_CONTEXT
    head = parser.parse_graph(f"head (states) => (doubts) {{ {_FIRST} {middle} {_LAST} }}")
    head.initializer.extend(numpy_helper.from_array(t.astype("f"), n) for n, t in tensors.items())
    head = compose.add_prefix_graph(head, "screen_")
    graph.node.append(helper.make_node("Identity", [graph.output[0].name], ["screen_states"]))
    graph.node.extend(head.node)
    graph.initializer.extend(head.initializer)
    graph.output.append(floats("screen_doubts"))


def staged(whole: onnx.GraphProto, screen: Mapping[str, Floats]) -> dict[str, onnx.GraphProto]:
    """By file name, a graph for each stage that gives states and doubts, and then the rest."""
    heads: dict[int, dict[str, Floats]] = {}
    for name, tensor in screen.items():
        after, own_name = name.split(".")
        heads.setdefault(int(after), {})[own_name] = tensor
    graphs, start = {}, None
    for layers in sorted(heads):
        end = user_of(whole, f"encoder.layer.{layers - 1}.norm.weight").output[0]
        graphs[f"stage-{layers:02}.onnx"] = stage = part(whole, start, [floats(end)])
        _add_head(stage, heads[layers])
        start = end
    return graphs | {ENCODER: part(whole, start, whole.output)}
