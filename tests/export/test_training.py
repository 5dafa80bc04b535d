import math
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from virgola.checks.language import MODELS
from virgola.inference.decoding import correct
from virgola.inference.manifest import TRAINED
from virgola.inference.model import Model
from virgola_export import train as training
from virgola_export.cli import main
from virgola_export.data.corpora import Pair
from virgola_export.data.examples import make_example
from virgola_export.model.loading import build_model
from virgola_export.model.precision import use_precision
from virgola_export.recipe import read_recipe

RECIPE = read_recipe(Path(__file__).parents[2] / "export/recipes/en.toml")
PAIR = Pair("She have two bicycle, she rides it.", "She has two bicycles. She rides them.")
TINY = """
language = "en"
batch_tokens = 30
warmup_steps = 1
model = { backbone = "FacebookAI/roberta-base", lora_layers = 1, decoder_width = 32 }
noise = { weights = { doubled = 1 } }
stages = [
  { name = "synthetic", tokens = 60, sources = [{ files = ["clean.txt"], share = 1, errors = 1 }] },
  { name = "real", tokens = 600, sources = [{ files = ["pairs.tsv"], share = 1 }] },
]
"""


@pytest.fixture(scope="module")
def shipped():
    return build_model(RECIPE.model, MODELS / "en" / TRAINED).eval()


def assert_graphs_match(model, folder):
    onnx = Model(folder, precision="fp32")
    batch = training.collate([make_example(PAIR, onnx.vocabulary)], torch.device("cpu"))
    with torch.no_grad():
        encoded = model.encode(batch.source)
        gate, copy, query = model.decoder(
            *encoded, model.encoder.word(batch.previous), batch.cursor, batch.run
        )
        generated = model.generate(query[0], batch.previous[0]).exp().topk(4)
    states, offsets, memory = (x.numpy() for x in onnx.encode(batch.source.numpy(), False)[1])
    steps = {name: getattr(batch, name).numpy() for name in ("previous", "cursor", "run")}
    decoded = onnx.graph("decoder")(states=states, offsets=offsets, memory=memory, **steps)
    top = onnx.graph("generator")(query=decoded[2][0], at_cursor=batch.previous[0].numpy())
    expected = [*encoded, gate.sigmoid(), copy.exp(), query, *generated]
    for found, wanted in zip([states, offsets, memory, *decoded, *top], expected, strict=True):
        np.testing.assert_allclose(found, wanted.numpy(), atol=2e-4, rtol=1e-4)
    return onnx


def test_the_shipped_graphs_match_torch(shipped):
    onnx = assert_graphs_match(shipped, MODELS / "en")
    pretrained = build_model(RECIPE.model).encoder.eval()
    ids = torch.tensor([onnx.vocabulary.encode("It rained\ufffc we left.").ids])
    with torch.no_grad():
        logits = pretrained.vocabulary_logits(pretrained(ids)[ids == onnx.vocabulary.mask])
    np.testing.assert_allclose(
        onnx.fill("It rained", " we left."), logits[0].log_softmax(0), atol=1e-3
    )


@pytest.mark.parametrize(("precision", "tolerance"), [("int8", 0.01), ("fp16", 0.001)])
def test_rounded_graphs_stay_close_to_torch(shipped, precision, tolerance):
    """The fp16 graphs are CUDA's. A CPU can run them too, slowly."""
    model = Model(MODELS / "en", precision=precision)
    [correction] = correct(model, [PAIR.source])
    with torch.no_grad():
        exact = shipped.encode(torch.tensor([correction.tokens.ids]))[1].exp().numpy()
    assert np.abs(correction.offsets - exact).mean() < tolerance
    assert model.vocabulary.decode([step.token for step in correction.steps[:2]]) == " She has"
    assert model.vocabulary.decode([model.fill("It depends", " you.").argmax()]) == " on"


def test_int8_training_follows_the_exact_gradient(checker, tmp_path):
    trainer = training.Trainer(
        RECIPE, build_model(RECIPE.model, MODELS / "en" / TRAINED).eval(), tmp_path
    )
    batch = [make_example(PAIR, checker.model("en").vocabulary)]

    def gradient():
        return torch.cat([part.flatten() for part in trainer.gradients(batch)[1]])

    exact = gradient()
    use_precision(trainer.model, "int8", gradient)
    assert 0.9 < torch.cosine_similarity(exact, gradient(), 0) < 1


def test_train_resume_package_and_score(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VIRGOLA_CACHE_DIR", "cache")
    Path("tiny.toml").write_text(TINY)
    Path("clean.txt").write_text("The sun is warm.\nWe sit outside.\n")
    Path("pairs.tsv").write_text("\t".join(PAIR) + "\n")
    run, losses, step = ["tiny.toml", "--data", ".", "--run", "run"], [], training.Trainer.step

    def stop_after_a_stage(self, batch):
        if self.progress.stage and not resumed:
            raise KeyboardInterrupt
        losses.append((self.progress.stage, step(self, batch)))
        return losses[-1][1]

    monkeypatch.setattr(training.Trainer, "step", stop_after_a_stage)
    resumed = False
    assert main(["train", *run]) == 130
    resumed, first_stage = True, len(losses)
    assert main(["train", *run]) == 0
    assert {stage for stage, _ in losses[first_stage:]} == {1}
    assert math.isfinite(losses[-1][1]) and losses[-1][1] < 0.7 * losses[first_stage][1]
    assert load_file("run/checkpoint.safetensors")["offsets.weight/step"] == len(losses)

    assert main(["package", *run, "--out", "en"]) == 0
    assert_graphs_match(
        build_model(read_recipe(Path("tiny.toml")).model, Path("en", TRAINED)).eval(), Path("en")
    )
    assert not any(b"site-packages" in graph.read_bytes() for graph in Path("en").glob("*.onnx"))
    assert main(["score", "--model", "en", "pairs.tsv"]) == 0
    assert "pairs.tsv  1 sentences, every first fix:  TP " in capsys.readouterr().out
