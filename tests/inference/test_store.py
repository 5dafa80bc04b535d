import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
import tomlkit
from safetensors.numpy import save_file

from support import WRONG
from virgola.checks.language import EDITION, FACTS, FORMS, JUDGE, MODELS
from virgola.cli.main import main
from virgola.errors import ModelError
from virgola.inference.building.backbone import fetch_backbone
from virgola.inference.decoding import correct
from virgola.inference.manifest import FORMAT, MANIFEST, SCREEN, TRAINED, Manifest
from virgola.inference.model import Model
from virgola.inference.progress import quietly
from virgola.inference.store import prepared

ENGLISH = MODELS / "en"


def as_released(folder):
    """A folder as the first release had it: with a screen, and with no judge and no edition."""
    shutil.copytree(ENGLISH, folder, ignore=shutil.ignore_patterns("learner"))
    shutil.copytree(ENGLISH / "learner", folder, dirs_exist_ok=True)
    for name in (JUDGE, EDITION, FORMS):
        (folder / name).unlink()
    return folder


@pytest.fixture
def offline(tmp_path):
    empty = {
        name: str(tmp_path / name) for name in ("HF_HOME", "HF_HUB_CACHE", "VIRGOLA_CACHE_DIR")
    }
    return os.environ | empty | {"HF_HUB_OFFLINE": "1"}


def virgola(environment, *arguments):
    command = [sys.executable, "-m", "virgola", *arguments]
    return subprocess.run(command, input=WRONG, env=environment, capture_output=True, text=True)


def test_without_a_model_check_says_what_to_do(offline):
    result = virgola(offline, "check", "-")
    assert result.returncode == 2
    assert result.stderr.count("run `virgola download`") == 1
    assert "Traceback" not in result.stderr


def test_without_a_model_the_server_says_so_once_and_stays_up(offline, start_server):
    client = start_server(environment=offline)
    found = [client.pull(client.open(name, WRONG)) for name in ("a.md", "b.md")]
    assert [[diagnostic["code"] for diagnostic in some] for some in found] == [["not-checked"]] * 2
    [error] = [m["message"] for m in client.sent("window/showMessage") if m["type"] == 1]
    assert "virgola download" in error


def test_a_backbone_from_a_folder_works_offline_until_the_cache_is_damaged(offline, tmp_path):
    folder = fetch_backbone(Manifest.read(ENGLISH).backbone, None, quietly, "")[
        "tokenizer.json"
    ].parent
    assert virgola(offline, "download", "--from", str(folder)).returncode == 0
    assert virgola(offline, "check", "-").returncode == 1
    for tensors in tmp_path.glob("VIRGOLA_CACHE_DIR/models/*/tensors.bin"):
        with tensors.open("r+b") as file:
            file.seek(10**7)
            file.write(b"damage")
    result = virgola(offline, "check", "--no-cache", "-")
    assert (result.returncode, "virgola download" in result.stderr) == (2, True)


def test_first_use_shows_progress_in_the_editor(start_server, tmp_path):
    client = start_server(
        environment=os.environ | {"VIRGOLA_CACHE_DIR": str(tmp_path / "cache")},
        capabilities={"window": {"workDoneProgress": True}},
    )
    assert client.pull(client.open("a.md", WRONG))
    client.wait_for(
        lambda m: m.get("method") == "$/progress" and m["params"]["value"]["kind"] == "end"
    )
    assert [p["value"]["kind"] for p in client.sent("$/progress")][:2] == ["begin", "report"]


def test_a_model_folder_of_format_1_is_served_from_the_users_folder(user_folder, start_server):
    """Such a folder has no screen, and its facts have no calibration."""
    folder = as_released(user_folder / "models/mine")
    manifest = json.loads((folder / MANIFEST).read_text())
    del manifest["files"][SCREEN]
    (folder / SCREEN).unlink()
    (folder / MANIFEST).write_text(json.dumps(manifest | {"format": 1}))
    facts = tomlkit.parse((folder / FACTS).read_text(encoding="utf-8"))
    del facts["lessons"]
    facts["summaries"] = {"agreement": "Mine"}
    (folder / FACTS).write_text(tomlkit.dumps(facts), encoding="utf-8")
    client = start_server()
    [diagnostic] = client.pull(client.open("a.md", WRONG))
    assert diagnostic["message"] == "Mine. Change “have” to “has”."


def test_a_screen_of_format_2_decides_which_sentences_go_on(tmp_path, monkeypatch):
    """Its heads have no context. This one doubts a token by how unlike any in "We left." it is."""
    shipped = Model(ENGLISH / "learner")
    monkeypatch.setenv("VIRGOLA_CACHE_DIR", str(tmp_path / "cache"))
    ids = np.array([shipped.vocabulary.encode("We left.").ids])
    [own], _ = shipped.stage("stage-04", ids, None)
    unlike = np.linalg.svd(own)[2][len(own) :][:64].T
    head = {"hidden": unlike, "hidden_bias": np.zeros(64), "output": np.full((64, 1), 10)}
    head["output_bias"] = np.array([-20])
    folder = as_released(tmp_path / "mine")
    save_file({f"4.{name}": t.astype("e", "C") for name, t in head.items()}, folder / SCREEN)
    manifest = replace(Manifest.read(folder).with_file(folder / SCREEN), format=2)
    (folder / MANIFEST).write_text(manifest.to_json())
    passed, wrong = correct(Model(folder), ["We left.", WRONG])
    assert (passed.steps, any(wrong.changes())) == ([], True)


@pytest.mark.parametrize("command", [["check", "-"], ["serve"]])
def test_a_folder_that_holds_no_model_is_named(command, tmp_path):
    result = virgola(os.environ, *command, "--model", str(tmp_path))
    assert (result.returncode, f"{tmp_path} is not a model folder" in result.stderr) == (2, True)


def test_a_wrong_backbone_is_refused(tmp_path):
    (tmp_path / "tokenizer.json").write_text("{}")
    with pytest.raises(ModelError, match=r"is not the tokenizer\.json"):
        fetch_backbone(Manifest.read(ENGLISH).backbone, tmp_path, quietly, "")


def test_a_damaged_or_newer_model_folder_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("VIRGOLA_CACHE_DIR", str(tmp_path / "cache"))
    folder = shutil.copytree(ENGLISH, tmp_path / "en")
    (folder / TRAINED).write_bytes(b"")
    with pytest.raises(ModelError, match="damaged"):
        prepared(folder, "int8")
    (folder / MANIFEST).write_text(json.dumps({"format": FORMAT + 1}))
    with pytest.raises(ModelError, match="Upgrade Virgola"):
        prepared(folder, "int8")


def test_a_nested_edition_is_prepared_with_its_language(tmp_path, monkeypatch, user_folder):
    home = shutil.copytree(ENGLISH, user_folder / "models/en", ignore=lambda *_: ["learner"])
    (home / "learner").mkdir()
    for folder, edition in ((home, "open"), (home / "learner", "learner")):
        (folder / "edition.toml").write_text(f'edition = "{edition}"')

    def folders(*arguments):
        monkeypatch.setattr("virgola.cli.commands.Model", model := Mock())
        assert main(["download", *arguments]) == 0
        return [call.args[0] for call in model.call_args_list if call.args[0].is_relative_to(home)]

    assert folders("--edition", "learner") == [home / "learner"]
    assert folders("--all") == folders("--from", str(tmp_path)) == [home, home / "learner"]
