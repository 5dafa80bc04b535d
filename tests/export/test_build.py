import os
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from tokenizers import ByteLevelBPETokenizer, processors

from virgola.checks.language import LEARNER, MODELS, OPEN
from virgola.errors import InputError
from virgola_export.build.card import check_edition, corpora_of
from virgola_export.build.steps import RECIPES, compare, recipe_file, ship
from virgola_export.data.corpora import Pair, read_pairs
from virgola_export.data.own import FOLDER, both_readings
from virgola_export.data.replay import Replay
from virgola_export.data.slips.common import Slips
from virgola_export.data.terms import terms_of
from virgola_export.fit.judge import Sample, fitted
from virgola_export.recipe import Judging, NoiseRecipe, read_recipe

REVISION = "0" * 40
RECIPE = f"""
language = "en"
edition = "open"
held_out = 0.2
batch_tokens = 200
learning_rate = 0.005
warmup_steps = 1
noise = {{ weights = {{ doubled = 1 }} }}
model = {{ backbone = "stand/in", revision = "{REVISION}", decoder_width = 32 }}
screen = {{ layers = [1], sentences = 200 }}
judge = {{ trials = [{{ files = ["pairs.tsv"], sentences = 30, weight = 30.0 }}] }}
stages = [
  {{ name = "slips", tokens = 16000, sources = [{{ files = ["pairs.tsv"], share = 1 }}] }},
  {{ name = "mined", tokens = 2000, sources = [
    {{ files = ["pairs.tsv"], share = 1 }}, {{ files = ["clean.txt"], share = 1, mined = 0.5 }},
  ] }},
]
"""
NOUNS = ["dog", "cat", "hen", "cow", "fox", "pig", "owl", "bee", "ant", "rat", "elk", "ram"]
SOUND = [f"The {a} sees the {b} today." for a in NOUNS for b in NOUNS]


def write_backbone(folder):
    from transformers import RobertaConfig, RobertaForMaskedLM

    tokenizer = ByteLevelBPETokenizer()
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    tokenizer.train_from_iterator([f" {text} of" for text in SOUND], special_tokens=special)
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 2}
    config = RobertaConfig(tokenizer.get_vocab_size(), num_hidden_layers=2, **sizes)
    model = RobertaForMaskedLM(config)
    for parameter in model.parameters():  # The export knows each weight by its values.
        parameter.data += 0.02 * parameter.data.clone().normal_()
    model.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))


def test_one_command_builds_a_model_and_a_second_resumes(tmp_path):
    write_backbone(tmp_path / "hub/models--stand--in/snapshots" / REVISION)
    (tmp_path / "tiny.toml").write_text(RECIPE)
    (tmp_path / "clean.txt").write_text("\n".join(SOUND))
    slips = (text.replace("sees", "sees of", i % 2) for i, text in enumerate(SOUND))
    (tmp_path / "pairs.tsv").write_text("".join(map("{}\t{}\n".format, slips, SOUND)))
    (tmp_path / "terms.toml").write_text('["*"]\ncredit = "A test"\nlicence = "CC0"\nopen = true')
    places = {"HF_HUB_CACHE": str(tmp_path / "hub"), "VIRGOLA_CACHE_DIR": str(tmp_path / "cache")}
    script = (
        "import sys; from virgola_export import cli\n"
        "sys.exit(cli.main(sys.argv[1:]) or print('again') or cli.main(sys.argv[1:]))"
    )
    done = subprocess.run(
        [sys.executable, "-uc", script, "build", "tiny.toml", "--data", ".", "--run", "run"],
        cwd=tmp_path,
        env=os.environ | places | {"HF_HUB_OFFLINE": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    first, second = done.stdout.split("again\n")
    assert "training on" in first and "training on" not in second

    folder = tmp_path / "run/tiny/model"
    weights = tomllib.loads((folder / "judge.toml").read_text())["weights"]
    assert weights["rule.preposition"] > 0 and "removes.odds" in weights
    assert "| A test | CC0 |" in (folder / "MODEL_CARD.md").read_text()
    ship(read_recipe(tmp_path / "tiny.toml"), folder, tmp_path / "models")
    shipped = {path.name for path in (tmp_path / "models/en").iterdir()}
    assert {"screen.safetensors", "judge.toml", "edition.toml", "masked.onnx"} < shipped


def test_the_open_edition_is_refused_a_corpus_that_is_not_marked_open(tmp_path):
    for name in ("clean.txt", "pairs.tsv"):
        (tmp_path / name).touch()
    (tmp_path / "tiny.toml").write_text(RECIPE)
    corpora = corpora_of([read_recipe(tmp_path / "tiny.toml")], tmp_path)
    check_edition(LEARNER, corpora, tmp_path)
    with pytest.raises(InputError, match=r"cannot use clean\.txt"):
        check_edition(OPEN, corpora, tmp_path)
    names = ("en/wi_locness/train.A.m2.gz", "en/clean_wiki/train.txt.gz", "own/it/native-01.slips")
    assert [terms_of(name, tmp_path).open for name in names] == [False, False, True]


def test_each_model_has_one_recipe_with_a_pinned_backbone():
    models = [(code, OPEN) for code in ("en", "it", "zh", "ja")] + [
        ("en", LEARNER),
        ("zh", LEARNER),
    ]
    for code, edition in models:
        recipe = read_recipe(recipe_file(code, edition))
        assert (recipe.language, recipe.edition) == (code, edition)
        assert len(recipe.model.revision) == 40
    assert len([*RECIPES.glob("*.toml")]) == len(models) + 1  # The other is en-fluent.toml.
    with pytest.raises(InputError, match="no recipe for the learner edition of 'it'"):
        recipe_file("it", LEARNER)


def test_the_notation_gives_both_readings():
    both = both_readings("She {go>goes} {>to }the {the >}`shop`.")
    assert both == ("She go the the \ufffc.", "She goes to the \ufffc.")
    with pytest.raises(InputError, match="wrong>right"):
        both_readings("She {go goes} home.")


@pytest.mark.parametrize("code", ["en", "it", "zh", "ja"])
def test_our_own_corpus_is_well_formed_and_repeats_nothing(code):
    pairs = [pair for path in Path(FOLDER, code).glob("*.slips") for pair in read_pairs(path)]
    assert len({*pairs}) == len(pairs) > 1500


def test_a_slip_is_replayed_in_other_sentences():
    sound = ["We lose the key.", "They lose it.", "A loose end.", "It is closed."]
    slips = Slips(NoiseRecipe({}), [], sound)
    replay = Replay([Pair("Do not loose heart.", "Do not lose heart.")], sound, slips)
    random = Random(0)
    drawn = {replay.pair(0.5, random) for _ in range(100)}
    assert {wrong for wrong, right in drawn if wrong != right} == {
        "We loose the key.",
        "They loose it.",
    }
    assert Pair("A loose end.", "A loose end.") in drawn


def test_the_judge_learns_which_evidence_tells():
    some = [Sample({"by.model": 1, "fit": (-1) ** i}, i % 2 == 0, 1) for i in range(200)]
    judge = fitted(some, Judging())
    chances = [judge.chance({"by.model": 1, "fit": fit}) for fit in (-1, 1)]
    assert chances[0] < 0.1 < 0.9 < chances[1]


def test_a_build_is_scored_beside_the_shipped_model(tmp_path, capsys):
    (tmp_path / "dev.txt").write_text(SOUND[1])
    recipe = replace(read_recipe(recipe_file("en", LEARNER)), scores={"dev.txt": 1})
    compare(recipe, tmp_path, MODELS / "en")
    lines = capsys.readouterr().out.splitlines()
    assert lines[::2] == ["New:", "Shipped:"]
    assert all("6 words, per 1,000" in line for line in lines[1::2])
