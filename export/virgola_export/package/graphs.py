"""Export a model as a folder that the server can load: weightless ONNX graphs and a manifest."""

import hashlib
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from safetensors.numpy import save_file
from torch import Tensor, nn

from virgola.inference.building.assemble import PEAKS, TRANSPOSED
from virgola.inference.building.cutting import MASKED
from virgola.inference.manifest import (
    FORMAT,
    MANIFEST,
    TRAINED,
    Backbone,
    Manifest,
    RemoteFile,
    sha256,
)
from virgola.inference.store import BACKBONE_WEIGHTS, TOKENIZER
from virgola.inference.weights import Floats, read_backbone
from virgola_export.model.encoder import Projection
from virgola_export.model.loading import backbone_file
from virgola_export.model.polpc import PolPc
from virgola_export.model.precision import channel_peaks
from virgola_export.model.vocabulary import load_vocabulary

_OPSET = 20  # The first with a Gelu operator.
_CANDIDATES = 4


class _Graph(nn.Module):
    def __init__(self, model: PolPc) -> None:
        super().__init__()
        self.model = model


class EncoderGraph(_Graph):
    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        return self.model.encode(ids)


class DecoderGraph(_Graph):
    def forward(
        self,
        states: Tensor,
        offsets: Tensor,
        memory: Tensor,
        previous: Tensor,
        cursor: Tensor,
        run: Tensor,
    ) -> tuple[Tensor, ...]:
        embedded = self.model.encoder.word(previous)
        gate, copy, query = self.model.decoder(states, offsets, memory, embedded, cursor, run)
        if not self.model.decoder.jump_back:
            return gate.sigmoid(), copy.exp(), query
        window = self.model.decoder.window
        return gate.sigmoid(), copy[..., :window].exp(), query, copy[..., window:].exp()


class GeneratorGraph(_Graph):
    def forward(self, query: Tensor, at_cursor: Tensor) -> tuple[Tensor, Tensor]:
        scores, tokens = self.model.generate(query, at_cursor).topk(_CANDIDATES)
        return scores.exp(), tokens


def _digest(array: Floats) -> tuple[tuple[int, ...], bytes]:
    return array.shape, hashlib.sha256(np.ascontiguousarray(array).data).digest()


def _strip(model: onnx.ModelProto, weights: Mapping[str, Floats], path: Path) -> None:
    """Save the graph with each weight, recognised by its values, replaced by its name."""
    graph = model.graph
    tensors = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    nodes = []
    for node in graph.node:
        if node.op_type == "Transpose" and node.input[0] in tensors:
            tensors[node.output[0]] = tensors[node.input[0]].T
        else:
            # Exporters note the source file and line of each node, with their paths.
            node.ClearField("doc_string")
            node.ClearField("metadata_props")
            nodes.append(node)
    names = {_digest(weight.T): (name, TRANSPOSED) for name, weight in weights.items()}
    names |= {_digest(weight): (name, "") for name, weight in weights.items()}
    used, initializers = {name for node in nodes for name in node.input}, []
    for name in filter(used.__contains__, tensors):
        if tensors[name].ndim and (found := names.get(_digest(tensors[name]))):
            slot = onnx.TensorProto(name=name, dims=tensors[name].shape, doc_string=found[1])
            slot.data_type, slot.data_location = onnx.TensorProto.FLOAT, onnx.TensorProto.EXTERNAL
            slot.external_data.add(key="location", value=found[0])
            initializers.append(slot)
        else:
            initializers.append(numpy_helper.from_array(tensors[name], name))
    for value in (*graph.input, *graph.output):
        value.ClearField("metadata_props")
    bare = helper.make_graph(nodes, path.stem, graph.input, graph.output, initializers)
    opsets = [helper.make_opsetid("", _OPSET)]
    path.write_bytes(
        helper.make_model(bare, opset_imports=opsets, ir_version=10).SerializeToString()
    )


def _trace(graph: nn.Module, inputs: dict[str, tuple[Tensor, str]]) -> onnx.ModelProto:
    """`inputs` gives an example of each input, and a letter for each axis whose size varies."""
    sizes = {letter: torch.export.Dim(letter, max=500) for letter in "BST"}
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            graph.eval(),
            tuple(example for example, _ in inputs.values()),
            input_names=list(inputs),
            dynamic_shapes=[
                {i: sizes[a] for i, a in enumerate(axes)} for _, axes in inputs.values()
            ],
            opset_version=_OPSET,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    return program.model_proto


def _masked_graph(backbone: str) -> onnx.ModelProto:
    """Optimum's masked-LM graph, changed to run its head at the input `positions` alone."""
    from optimum.exporters.onnx import main_export

    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        local = backbone_file(backbone, "config.json").parent
        main_export(str(local), folder, task="fill-mask", opset=_OPSET, do_validation=False)
        model = onnx.load(Path(folder, "model.onnx"))
    graph = model.graph
    nodes = list(graph.node)
    head = next(i for i, node in enumerate(nodes) if node.name.startswith(("/lm_head/", "/cls/")))
    nodes.insert(
        head, helper.make_node("Gather", [nodes[head].input[0], "positions"], ["at"], axis=1)
    )
    nodes[head + 1].input[0] = "at"
    # A sentence is never padded and never has a second segment.
    constants = {"attention_mask": 1, "token_type_ids": 0}
    for name in (value.name for value in graph.input if value.name in constants):
        value = numpy_helper.from_array(np.array([constants[name]], np.int64))
        nodes.insert(0, helper.make_node("ConstantOfShape", ["ids_shape"], [name], value=value))
    nodes.insert(0, helper.make_node("Shape", ["input_ids"], ["ids_shape"]))
    inputs = [
        graph.input[0],
        helper.make_tensor_value_info("positions", onnx.TensorProto.INT64, ["n"]),
    ]
    logits = helper.make_tensor_value_info(
        "logits", onnx.TensorProto.FLOAT, ["batch", "n", "tokens"]
    )
    return helper.make_model(
        helper.make_graph(nodes, "masked", inputs, [logits], graph.initializer)
    )


def write_manifest(backbone: str, files: Sequence[str], folder: Path) -> None:
    paths = {name: backbone_file(backbone, name) for name in (TOKENIZER, BACKBONE_WEIGHTS)}
    remote = {name: RemoteFile(sha256(path), path.stat().st_size) for name, path in paths.items()}
    # The hub's cache keeps files in a folder named after their revision.
    source = Backbone(backbone.partition("@")[0], paths[TOKENIZER].parent.name, remote)
    manifest = Manifest(FORMAT, source, {name: sha256(folder / name) for name in files})
    (folder / MANIFEST).write_text(manifest.to_json())


def export_masked(backbone: str, folder: Path) -> None:
    """A model folder that holds the pretrained masked language model and nothing else."""
    folder.mkdir(parents=True, exist_ok=True)
    weights = read_backbone(backbone_file(backbone, BACKBONE_WEIGHTS))
    _strip(_masked_graph(backbone), weights, folder / MASKED)
    write_manifest(backbone, [MASKED], folder)


def export_weights(model: PolPc, backbone: str, sentences: Sequence[str], folder: Path) -> None:
    """Save the trained weights, with the channel sizes that `sentences` give each projection."""
    vocabulary = load_vocabulary(backbone, model.kept)
    batches = [torch.tensor([vocabulary.encode(sentence).ids]) for sentence in sentences]
    with torch.no_grad():
        peaks = channel_peaks(model.eval(), lambda: [model.encoder(ids) for ids in batches])
    tensors = {name: parameter.data for name, parameter in model.trained().items()}
    for name, layer in model.named_modules():
        if isinstance(layer, Projection):
            tensors[f"{name}.weight{PEAKS}"] = peaks[layer][0] / len(batches)
    tensors = {name: tensor.half() for name, tensor in tensors.items()} | model.token_list()
    save_file({name: tensor.numpy() for name, tensor in tensors.items()}, folder / TRAINED)
    write_manifest(
        backbone, [TRAINED, *sorted(path.name for path in folder.glob("*.onnx"))], folder
    )


def export_graphs(model: PolPc, backbone: str, folder: Path) -> None:
    """Save the graphs, which depend on the model's shape and not on its training."""
    folder.mkdir(parents=True, exist_ok=True)
    ids = torch.arange(10, 31).view(3, 7)
    steps = torch.ones(3, 5, dtype=torch.long)
    with torch.no_grad():
        states, offsets, memory = model.eval().encode(ids)
    graphs = {
        "encoder": (EncoderGraph, {"ids": (ids, "BS")}),
        "decoder": (
            DecoderGraph,
            {"states": (states, "BS"), "offsets": (offsets, "BS"), "memory": (memory, "BS")}
            | {name: (steps.clone(), "BT") for name in ("previous", "cursor", "run")},
        ),
        "generator": (
            GeneratorGraph,
            {"query": (states[:, 0].clone(), "B"), "at_cursor": (ids[:, 0].clone(), "B")},
        ),
    }
    weights = {name: tensor.numpy() for name, tensor in model.state_dict().items()}
    # The server merges LoRA into the weights, so the graph leaves it out.
    ranks = {layer: layer.rank for layer in model.modules() if isinstance(layer, Projection)}
    for layer in ranks:
        layer.rank = 0
    for name, (graph, inputs) in graphs.items():
        _strip(_trace(graph(model), inputs), weights, folder / f"{name}.onnx")
    for layer, rank in ranks.items():
        layer.rank = rank
