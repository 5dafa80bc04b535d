import math
import shutil
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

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
from virgola_export.package import packaged_model
from virgola_export.recipe import read_recipe

RECIPE = read_recipe(Path(__file__).parents[2] / "export/recipes/en-fluent.toml")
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
SAVE_EACH_RANK = """
import os, sys
from safetensors.torch import save_file
from virgola_export import cli, train

def save(trainer, save=train.Trainer.save):
    save(trainer)
    save_file(trainer.parameters, f"{os.environ['RANK']}.safetensors")

train.Trainer.save = save
sys.exit(cli.main())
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
    top = onnx.generate(decoded[2][0], batch.previous[0].numpy())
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


@pytest.mark.parametrize("precision", ["int8", "bf16"])
def test_rounded_training_follows_the_exact_gradient(checker, tmp_path, precision):
    if precision == "bf16" and not torch.ops.mkldnn._is_mkldnn_bf16_supported():
        pytest.skip("this processor has no bf16")
    trainer = training.Trainer(
        RECIPE, build_model(RECIPE.model, MODELS / "en" / TRAINED).eval(), tmp_path
    )
    batch = [make_example(PAIR, checker.model("en").vocabulary)]

    def gradient():
        return torch.cat([part.flatten() for part in trainer.gradients(batch)[1]]).double()

    exact = gradient()
    use_precision(trainer.model, precision, gradient)
    trainer.model.in_bf16 = precision == "bf16"
    assert 0.9 < torch.cosine_similarity(exact, gradient(), 0) < 1


def test_probes_are_added_to_earlier_weights_and_teach_the_layers_below_them(checker):
    model = build_model(replace(RECIPE.model, probed_layers=[6]), MODELS / "en" / TRAINED).eval()
    example = make_example(PAIR, checker.model("en").vocabulary)
    batch, lora = training.collate([example], torch.device("cpu")), model.encoder.layer
    watched = [lora[5].up.lora_b, lora[6].up.lora_b]
    probed = torch.autograd.grad(model(batch)[1], watched)
    model.probes.clear()
    plain = torch.autograd.grad(model(batch)[1], watched)
    assert [*map(torch.allclose, probed, plain)] == [False, True]


def test_a_run_is_averaged_with_the_weights_that_it_began_with(shipped, tmp_path):
    run = tmp_path / training.CHECKPOINT
    save_file({name: 3 * weight for name, weight in shipped.trained().items()}, run)
    mean = packaged_model(RECIPE.model, run, MODELS / "en" / TRAINED).trained()
    torch.testing.assert_close(mean, {name: 2 * w for name, w in shipped.trained().items()})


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


def test_two_processes_share_each_step(tmp_path):
    (tmp_path / "tiny.toml").write_text(TINY.replace("600", "90"))
    (tmp_path / "clean.txt").write_text("The sun is warm.\nWe sit outside.\n")
    (tmp_path / "pairs.tsv").write_text("\t".join(PAIR) + "\n")
    (tmp_path / "rank.py").write_text(SAVE_EACH_RANK)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    # With no GPU, these flags start processes on the CPU.
    flags = ["--multi_gpu", "--num_processes", "2", "--main_process_port", port]
    launch = [sys.executable, "-m", "accelerate.commands.launch", *flags]
    arguments = ["rank.py", "train", "tiny.toml", "--data", ".", "--run", "run"]
    subprocess.run([*launch, *arguments], cwd=tmp_path, check=True, timeout=600)
    saved = load_file(tmp_path / "run/checkpoint.safetensors")
    first, second = (load_file(tmp_path / f"{rank}.safetensors") for rank in (0, 1))
    assert saved["decoder.gate.weight"].any()
    assert all(torch.equal(saved[name], tensor) for name, tensor in second.items())
    assert first.keys() == second.keys()
    with safe_open(tmp_path / "run/checkpoint.safetensors", "pt") as file:
        progress = {key: int(value) for key, value in file.metadata().items()}
    assert progress["tokens"] >= 150 and progress["tokens"] > 30 * progress["steps"]


def test_a_screen_is_fitted_and_served(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VIRGOLA_CACHE_DIR", "cache")
    shutil.copytree(MODELS / "en", "en")
    shutil.copytree(MODELS / "en/learner", "en", dirs_exist_ok=True)
    Path("tiny.toml").write_text(f"{TINY}screen = {{ layers = [5], sentences = 60 }}")
    Path("clean.txt").write_text("The sun is warm.\n")
    verbs = {n: "has" if n % 3 else "have" for n in range(2, 62)}
    pairs = (f"She {verb} {n} books.\tShe has {n} books.\n" for n, verb in verbs.items())
    Path("pairs.tsv").write_text("".join(pairs))
    assert main(["screen", "tiny.toml", "--data", ".", "--model", "en"]) == 0
    texts = [f"She {verb} {n} books." for verb in ("has", "have") for n in range(70, 80)]
    found = [bool(correction.steps) for correction in correct(Model(Path("en")), texts)]
    assert sum(found[:10]) < 3 and sum(found[10:]) > 5
