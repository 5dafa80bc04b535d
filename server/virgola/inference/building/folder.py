"""From a model folder and its backbone to a folder of runnable graphs."""

from collections.abc import Mapping
from pathlib import Path

from safetensors.numpy import load_file

from virgola.inference.building.assemble import assemble
from virgola.inference.manifest import BACKBONE_WEIGHTS, SCREEN, TOKENIZER, TRAINED, Manifest
from virgola.inference.pruning import KEPT, pruned_tokenizer, pruned_weights
from virgola.inference.weights import read_backbone


def build(
    package: Path, manifest: Manifest, backbone: Mapping[str, Path], precision: str, target: Path
) -> None:
    weights = read_backbone(backbone[BACKBONE_WEIGHTS])
    tokenizer = backbone[TOKENIZER].read_text(encoding="utf-8")
    trained = load_file(package / TRAINED) if TRAINED in manifest.files else {}
    if KEPT in trained:
        kept = trained.pop(KEPT).tolist()
        weights, tokenizer = pruned_weights(weights, kept), pruned_tokenizer(tokenizer, kept)
    weights |= {name: tensor.astype("f") for name, tensor in trained.items()}
    graphs = [package / name for name in manifest.files if name.endswith(".onnx")]
    screen = load_file(package / SCREEN) if SCREEN in manifest.files else {}
    assemble(graphs, weights, screen, precision, target)
    (target / TOKENIZER).write_text(tokenizer, encoding="utf-8")
