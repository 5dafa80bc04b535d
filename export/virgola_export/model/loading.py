"""Build a model from its backbone, and save and load what was trained."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

from virgola.errors import ModelError
from virgola.inference.pruning import pruned_weights
from virgola.inference.weights import read_backbone
from virgola_export.model.polpc import PolPc
from virgola_export.recipe import Shape


def backbone_file(backbone: str, name: str) -> Path:
    """A file of a backbone: a folder or a name on the Hugging Face hub, with any `@revision`."""
    place, _, revision = backbone.partition("@")
    if Path(place).is_dir():
        return Path(place, name)
    return Path(hf_hub_download(place, name, revision=revision or None))


def _fitting(shape: Shape, trained: dict[str, torch.Tensor]) -> Shape:
    """Trained weights settle their own adapters and jumps, so that any release's will do."""
    if ranks := [len(tensor) for name, tensor in trained.items() if name.endswith("up.lora_a")]:
        shape = replace(shape, lora_rank=ranks[0], lora_layers=len(ranks))
    return replace(shape, jump_back=len(trained.get("decoder.back.bias", [])) or shape.jump_back)


def build_model(
    shape: Shape, weights: Path | None = None, kept: Sequence[int] = (), kind: type[PolPc] = PolPc
) -> PolPc:
    """The backbone with new heads, or with the trained `weights`. It may keep only some tokens."""
    trained = load_file(weights) if weights else {}
    config = json.loads(backbone_file(shape.source, "config.json").read_bytes())
    backbone = read_backbone(backbone_file(shape.source, "model.safetensors"))
    if kept:
        config["vocab_size"], backbone = len(kept), pruned_weights(backbone, kept)
    model = kind(config, _fitting(shape, trained), kept)
    tensors = {name: torch.from_numpy(tensor) for name, tensor in backbone.items()}
    new = ("probes.", "decoder.back.") if weights else ""  # Earlier weights may lack these.
    tensors |= {name: t for name, t in model.trained().items() if name.startswith(new)} | trained
    if missing := model.load_state_dict(tensors, strict=False).missing_keys:
        raise ModelError(f"{weights or shape.backbone} does not fit the recipe: no {missing[0]}")
    return model
