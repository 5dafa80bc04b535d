"""Put weights into the packaged graphs: merge LoRA, and round them for the device.

A packaged graph holds no weights. In place of each it has an external tensor whose location is
the weight's name, with `TRANSPOSED` as its doc string if the graph wants the transpose.
"""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper

from virgola.inference.building.cutting import GENERATOR, MASKED, around_head
from virgola.inference.building.screen import ENCODER, staged
from virgola.inference.weights import LORA_SCALE, TENSORS, WORDS, Floats

TRANSPOSED = "transposed"
PEAKS = ".input_peaks"
"""After a weight's name: how large each channel of its input gets."""

_ALIGNMENT = 65536
"""ONNX Runtime maps a tensor into memory, and shares it, only if it starts on such a boundary."""
_QUANTISED_FROM = 500_000
_WEIGHT_LEVELS = 63
"""7 bits. With 8, pairs of products overflow on processors without VNNI."""


class _TensorFile:
    """One file for the tensors of all graphs, with each distinct tensor in it once."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._offsets: dict[bytes, int] = {}

    def add(self, name: str, array: NDArray[Any]) -> onnx.TensorProto:
        if array.nbytes < _ALIGNMENT:
            return onnx.numpy_helper.from_array(array, name)
        array = np.ascontiguousarray(array)
        key = hashlib.sha256(array.data).digest()
        if key not in self._offsets:
            self._file.write(bytes(-self._file.tell() % _ALIGNMENT))
            self._offsets[key] = self._file.tell()
            self._file.write(array.data)
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = onnx.TensorProto(name=name, dims=array.shape, data_type=kind)
        tensor.data_location = onnx.TensorProto.EXTERNAL
        place = {"location": TENSORS, "offset": self._offsets[key], "length": array.nbytes}
        for field, value in place.items():
            tensor.external_data.add(key=field, value=str(value))
        return tensor


def _rounded(matrix: Floats, axis: int, levels: int) -> tuple[NDArray[np.int8], Floats]:
    scales = np.maximum(np.abs(matrix).max(axis, keepdims=True), 1e-12) / levels
    return np.rint(matrix / scales).astype(np.int8), scales


class _Assembler:
    def __init__(
        self,
        graph: onnx.GraphProto,
        weights: Mapping[str, Floats],
        adapted: bool,
        file: _TensorFile,
        folder: Path,
    ) -> None:
        self._words = folder / f"{WORDS}.npy"
        self._graph, self._weights, self._adapted, self._file = graph, weights, adapted, file
        self._slots = {t.name: t for t in graph.initializer if t.external_data}
        self._tensors = [t for t in graph.initializer if not t.external_data]
        self._nodes: list[onnx.NodeProto] = []

    def _weight(self, slot: str) -> Floats:
        name = self._slots[slot].external_data[0].value
        weight, layer = self._weights[name], name.removesuffix(".weight")
        if self._adapted and f"{layer}.lora_a" in self._weights:
            update = self._weights[f"{layer}.lora_b"] @ self._weights[f"{layer}.lora_a"]
            weight = weight + np.float32(LORA_SCALE) * update
        return weight.T if self._slots[slot].doc_string == TRANSPOSED else weight

    def _constant(self, array: NDArray[Any]) -> str:
        self._tensors.append(self._file.add(f"virgola_tensor_{len(self._tensors)}", array))
        return self._tensors[-1].name

    def _node(self, kind: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"virgola_value_{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def _products(self, nodes: list[onnx.NodeProto]) -> None:
        """Int8 products of one input with several weights.

        Each token is scaled on its own, so a sentence's result does not depend on its batch. The
        few huge channels are first shrunk, and their weights grown to match (SmoothQuant).
        """
        x, weights = nodes[0].input[0], [self._weight(node.input[1]) for node in nodes]
        peaks = self._weights.get(self._slots[nodes[0].input[1]].external_data[0].value + PEAKS)
        if peaks is not None:
            largest = np.max([np.abs(weight).max(1) for weight in weights], axis=0)
            smoothing = np.sqrt(np.maximum(peaks, peaks.max() * 1e-3) / np.maximum(largest, 1e-5))
            x = self._node("Mul", x, self._constant(1 / smoothing))
            weights = [weight * smoothing[:, None] for weight in weights]
        size = self._node(
            "ReduceMax", self._node("Abs", x), self._constant(np.array([-1], np.int64))
        )
        step, zero = (self._constant(a) for a in (np.array(1 / 127, "f"), np.array(128, np.uint8)))
        rounded = self._node("QuantizeLinear", self._node("Div", x, size), step, zero)
        for node, weight in zip(nodes, weights, strict=True):
            matrix, scales = _rounded(weight, 0, _WEIGHT_LEVELS)
            inputs = rounded, self._constant(matrix), step, self._constant(scales[0]), zero
            product = self._node("MatMulIntegerToFloat", *inputs, domain="com.microsoft")
            self._node("Mul", product, size, output=node.output[0])

    def _in_half(self, node: onnx.NodeProto) -> None:
        """A product or a lookup in fp16. Sums and norms stay in fp32, where nothing overflows."""
        inputs = [
            self._constant(self._weight(name).astype(np.float16))
            if name in self._slots
            else self._node("Cast", name, to=onnx.TensorProto.FLOAT16)
            if node.op_type == "MatMul"
            else name
            for name in node.input
        ]
        half = self._node(node.op_type, *inputs)
        self._node("Cast", half, output=node.output[0], to=onnx.TensorProto.FLOAT)

    def _lookup(self, node: onnx.NodeProto) -> None:
        """The word embeddings become an input, so that all graphs share one mapping of them."""
        table, scales = _rounded(self._weight(node.input[0]), 1, 127)
        np.save(self._words, table)
        kind = onnx.TensorProto.INT8
        self._graph.input.append(helper.make_tensor_value_info(WORDS, kind, table.shape))
        rows = self._node("Gather", WORDS, node.input[1])
        rows = self._node("Cast", rows, to=onnx.TensorProto.FLOAT)
        sizes = self._node("Gather", self._constant(scales), node.input[1])
        self._node("Mul", rows, sizes, output=node.output[0])

    def _is_large(self, name: str) -> bool:
        """Whether this is one of the backbone's big matrices. Our own small layers stay exact."""
        slot = self._slots.get(name)
        if slot is None or not slot.external_data[0].value.startswith("encoder."):
            return False
        return bool(np.prod(slot.dims) >= _QUANTISED_FROM)

    def _holds_words(self, name: str) -> bool:
        slot = self._slots.get(name)
        return slot is not None and slot.external_data[0].value == "encoder.word.weight"

    def assemble(self, precision: str) -> None:
        products = defaultdict(list)
        for node in self._graph.node:
            if node.op_type == "MatMul" and self._is_large(node.input[1]):
                products[node.input[0]].append(node)
        for node in self._graph.node:
            lookup = node.op_type == "Gather" and self._holds_words(node.input[0])
            product = node.op_type == "MatMul" and node in products[node.input[0]]
            if precision == "fp32" or not (lookup or product):
                self._nodes.append(node)
            elif precision == "fp16":
                self._in_half(node)
            elif lookup:
                self._lookup(node)
            elif node is products[node.input[0]][0]:
                self._products(products[node.input[0]])
        used = {name for node in self._nodes for name in node.input}
        self._tensors += [self._file.add(s, self._weight(s)) for s in self._slots if s in used]
        graph = self._graph
        graph.CopyFrom(
            helper.make_graph(self._nodes, graph.name, graph.input, graph.output, self._tensors)
        )


def _parts(
    whole: onnx.GraphProto, name: str, screen: Mapping[str, Floats]
) -> dict[str, onnx.GraphProto]:
    if name == ENCODER:
        return staged(whole, screen)
    return around_head(whole, name) if name in (GENERATOR, MASKED) else {name: whole}


def assemble(
    graphs: list[Path],
    weights: Mapping[str, Floats],
    screen: Mapping[str, Floats],
    precision: str,
    folder: Path,
) -> None:
    """Write runnable graphs into `folder`, with the stages of the `screen`, if any."""
    with (folder / TENSORS).open("wb") as data:
        file = _TensorFile(data)
        for path in graphs:
            model = onnx.load(path, load_external_data=False)
            model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
            whole = onnx.GraphProto()
            whole.CopyFrom(model.graph)
            for name, graph in _parts(whole, path.name, screen).items():
                if not (folder / name).exists():
                    # The masked model keeps the backbone as it was pretrained.
                    _Assembler(graph, weights, name != MASKED, file, folder).assemble(precision)
                    model.graph.CopyFrom(graph)
                    (folder / name).write_bytes(model.SerializeToString())
