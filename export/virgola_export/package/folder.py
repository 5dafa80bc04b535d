"""Turn a training run into a model folder."""

import shutil
from itertools import islice
from pathlib import Path
from random import Random

from virgola.checks.language import EDITION, JUDGE, MODELS
from virgola.errors import InputError
from virgola.inference.building.cutting import MASKED
from virgola.inference.manifest import MANIFEST, SCREEN, Manifest
from virgola.inference.store import SPLICE
from virgola_export.data.examples import TrainingData
from virgola_export.model.loading import build_model
from virgola_export.model.polpc import PolPc
from virgola_export.model.vocabulary import kept_tokens
from virgola_export.package.graphs import (
    export_graphs,
    export_masked,
    export_weights,
    write_manifest,
)
from virgola_export.recipe import Recipe, Shape
from virgola_export.train.loop import CHECKPOINT, final_weights

_CALIBRATION_SENTENCES = 32
_NOT_COPIED = ("MODEL_CARD.md", SCREEN, JUDGE, EDITION)


def _masked(backbone: str, folder: Path) -> None:
    """The masked graph depends on the backbone alone, and is slow to export, so it is reused."""
    for path in sorted(MODELS.rglob(MANIFEST)):
        shipped = Manifest.read(path.parent)
        same = f"{shipped.backbone.name}@{shipped.backbone.revision}" == backbone
        if same and MASKED in shipped.files and path.parent != folder.resolve():
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path.with_name(MASKED), folder / MASKED)
            return write_manifest(backbone, [MASKED], folder)
    return export_masked(backbone, folder)


def packaged_model(shape: Shape, checkpoint: Path, earlier: Path | None) -> PolPc:
    """With `earlier` weights, from which the run went on, it is halfway between the two."""
    model = build_model(shape, checkpoint, kept_tokens(checkpoint))
    if earlier:
        others = build_model(shape, earlier, model.kept).trained()
        for name, parameter in model.trained().items():
            parameter.data.lerp_(others[name].data, 0.5)
    return model


def package(
    recipe: Recipe, data: Path, run: Path, folder: Path, earlier: Path | None = None
) -> None:
    """A folder that lacks them also gets the language's word lists and facts."""
    if not (run / CHECKPOINT).is_file():
        raise InputError(f"{run} holds no checkpoint: train into it first")
    backbone = recipe.model.source
    corpora = TrainingData(recipe, data)
    draws = (corpora.draw(source, Random(recipe.seed)) for source in recipe.stages[-1].sources)
    sentences = [
        pair.source[:400] for draw in draws for pair in islice(draw, _CALIBRATION_SENTENCES)
    ]
    model = packaged_model(recipe.model, final_weights(run), earlier)
    export_graphs(model, backbone, folder)
    _masked(backbone, folder)
    if recipe.model.splice_backbone:
        _masked(recipe.model.splice_backbone, folder / SPLICE)
    export_weights(model, backbone, sentences, folder)
    for fitted in (SCREEN, JUDGE):  # Each fits only the weights that it was made for.
        (folder / fitted).unlink(missing_ok=True)
    for path in (MODELS / recipe.language).glob("*"):
        if path.is_file() and path.name not in _NOT_COPIED and not (folder / path.name).exists():
            shutil.copyfile(path, folder / path.name)
