"""Compare CUDA with the CPU and time both, on a random backbone of the real shape."""

import os
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer, models, pre_tokenizers

from virgola.checks.language import MODELS
from virgola.inference.building.assemble import TRANSPOSED
from virgola.inference.cuda import why_not_cuda
from virgola.inference.manifest import (
    BACKBONE_WEIGHTS,
    MANIFEST,
    TOKENIZER,
    TRAINED,
    Backbone,
    Manifest,
    RemoteFile,
    sha256,
)
from virgola.inference.model import Model
from virgola.inference.sessions import Hardware
from virgola.inference.trial import SENTENCE, compare, difference, seconds

SENTENCES = (10, 1000)


def backbone_shapes(package: Path) -> dict[str, list[int]]:
    """Of each weight that the graphs name and the folder does not hold."""
    trained, shapes = load_file(package / TRAINED), {}
    for path in package.glob("*.onnx"):
        for slot in onnx.load(path, load_external_data=False).graph.initializer:
            if slot.external_data and (name := slot.external_data[0].value) not in trained:
                step = -1 if slot.doc_string == TRANSPOSED else 1
                shapes[name.removeprefix("encoder.")] = list(slot.dims)[::step]
    return shapes


def with_random_backbone(shipped: Path, package: Path) -> None:
    """Make a model folder that also holds its backbone's files."""
    shutil.copytree(shipped, package)
    random = np.random.default_rng(0)
    weights = {
        name: random.standard_normal(shape, np.float32) * 0.02 + name.endswith("norm.weight")
        for name, shape in sorted(backbone_shapes(package).items())
    }
    save_file(weights, package / BACKBONE_WEIGHTS)
    words = dict.fromkeys(["<unk>", "<mask>", *SENTENCE.split()])
    tokenizer = Tokenizer(models.WordLevel({word: i for i, word in enumerate(words)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(package / TOKENIZER))
    paths = (package / BACKBONE_WEIGHTS, package / TOKENIZER)
    files = {path.name: RemoteFile(sha256(path), path.stat().st_size) for path in paths}
    manifest = replace(Manifest.read(package), backbone=Backbone("random", "0", files))
    (package / MANIFEST).write_text(manifest.to_json())


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["VIRGOLA_CACHE_DIR"] = folder
        with_random_backbone(MODELS / "en", package := Path(folder, "model"))
        if obstacle := why_not_cuda():
            print(f"CUDA is not measured, as {obstacle}.")
            usual, half, full = (
                Model(package, source=package, precision=p) for p in ("int8", "fp16", "fp32")
            )
            print(f"On the CPU, CUDA's graphs are within {difference(half, full):.4f} of fp32.")
            for count in SENTENCES:
                print(f"{count} sentences take {seconds(usual, count):.3f} s on the CPU.")
            return
        comparisons = [compare(package, Hardware("cuda"), count, package) for count in SENTENCES]
        print(*comparisons, sep="\n")
        _, on_gpu, on_cpu, count = comparisons[-1]
        words = count * len(SENTENCE.split())
        print(f"Words a second: {words / on_gpu:,.0f} on CUDA, {words / on_cpu:,.0f} on the CPU.")
        raise SystemExit(not all(comparison.agrees for comparison in comparisons))


if __name__ == "__main__":
    main()
