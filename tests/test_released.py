"""The two promises. What is in `released/` comes from release 0.1.0, and is never changed."""

import json
import pkgutil
import shutil
import tomllib
from argparse import _SubParsersAction
from dataclasses import asdict, is_dataclass
from pathlib import Path

import pytest

from virgola.checks.language import EDITION, FACTS, FORMS, JUDGE, LEARNER, MODELS, load_language
from virgola.cli.arguments import parser
from virgola.cli.main import main
from virgola.inference.manifest import MANIFEST, Manifest
from virgola.settings.profile import find_project, load_profile
from virgola.text.findings import RULES
from virgola_export.cli import _parser as export_parser
from virgola_export.recipe import read_recipe

ROOT = Path(__file__).parents[1]
RELEASED = ROOT / "tests/released"
SURFACE = json.loads((RELEASED / "surface.json").read_bytes())


def toml(path):
    return tomllib.loads(path.read_text(encoding="utf-8"))


def assert_holds(loaded, stored, where=""):
    """Every value that is stored has reached what was loaded."""
    if isinstance(stored, dict):
        for key, value in stored.items():
            inner = getattr(loaded, key) if is_dataclass(loaded) else loaded[key]
            assert_holds(inner, value, f"{where}.{key}")
    elif isinstance(stored, list):
        for inner, value in zip(loaded, stored, strict=True):
            assert_holds(inner, value, where)
    else:
        assert loaded == (set(stored.split()) if isinstance(loaded, frozenset) else stored), where


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASED / "project", tmp_path / "project"))
    return Path.cwd()


def test_settings_words_and_ignores_open_whole(project):
    profile, stored = load_profile(find_project(project)), toml(project / "virgola.toml")
    assert (stored.pop("format"), profile.problems) == (1, ())
    assert_holds(profile.settings, stored)
    assert (profile.words, len(profile.ignores)) == ({"beleive", "definately"}, 1)


def test_a_project_with_a_model_of_its_time_gets_the_same_report(project, tmp_path, capsys):
    """Each other error in the note is silenced by one of the stored files, or by a comment."""
    newer = shutil.ignore_patterns(EDITION, FORMS, JUDGE, LEARNER)
    model = shutil.copytree(MODELS / "en", tmp_path / "model", ignore=newer)
    shutil.copy(RELEASED / "model" / FACTS, model)
    assert_holds(load_language(model), toml(model / FACTS))
    for own in ([], ["--model", str(model)]):
        assert main(["check", "--format", "json", "note.md", "gone.md", *own]) == 2
        report = json.loads(capsys.readouterr().out)
        report["findings"] = [f for f in report["findings"] if f["rule"] == "spelling"]
        released = json.loads((RELEASED / "report.json").read_bytes())
        # These may change as the models and the wording improve. They still have to be there.
        for old, new in zip(released["findings"], report["findings"], strict=True):
            old |= {key: type(old[key])(new[key]) for key in ("confidence", "message")}
            old["fixes"] = [old["fixes"][0] | {"title": new["fixes"][0]["title"]}]
            del new["fixes"][1:]
        released["errors"][0]["message"] = report["errors"][0]["message"]
        assert_holds(report, released)


@pytest.mark.parametrize("format", [1, 2, 3])
def test_a_manifest_opens_whole(format, tmp_path):
    stored = Path(shutil.copy(RELEASED / f"model/manifest-{format}.json", tmp_path / MANIFEST))
    assert asdict(Manifest.read(tmp_path)) == json.loads(stored.read_bytes())


def test_a_recipe_opens_whole_and_the_documented_one_can_be_extended(tmp_path):
    assert_holds(read_recipe(RELEASED / "recipe.toml"), toml(RELEASED / "recipe.toml"))
    mine = tmp_path / "mine.toml"
    mine.write_text(f"extends = '{ROOT / 'export/recipes/en-fluent.toml'}'\nseed = 7\n")
    assert (read_recipe(mine).language, read_recipe(mine).seed) == ("en", 7)


@pytest.mark.parametrize(("command", "flags"), SURFACE["commands"].items())
def test_each_command_takes_its_flags(command, flags):
    program, *words = command.split()
    found = parser() if program == "virgola" else export_parser()
    for word in words:
        [commands] = (a for a in found._actions if isinstance(a, _SubParsersAction))
        found = commands.choices[word]
    assert set(flags.split()) <= {flag for a in found._actions for flag in a.option_strings}


def test_the_rules_and_the_extensions_commands_and_settings_keep_their_names():
    offered = json.loads((ROOT / "vscode-client/package.json").read_bytes())["contributes"]
    names = {command["command"] for command in offered["commands"]}
    names.update(*(group["properties"] for group in offered["configuration"]))
    assert set(SURFACE["rules"].split()) <= set(RULES)
    assert set(SURFACE["extension"].split()) <= names


@pytest.mark.parametrize(
    "name", ["assemble:assemble", "backbone:fetch_backbone", "cutting:part", "screen:staged"]
)
def test_what_builds_a_model_is_still_found_where_it_was(name):
    old, new = (f"virgola.inference.{package}{name}" for package in ("", "building."))
    assert pkgutil.resolve_name(old) is pkgutil.resolve_name(new)
