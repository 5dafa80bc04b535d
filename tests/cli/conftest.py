import json
import os
import subprocess

import pytest

from virgola.cli.main import main


@pytest.fixture
def virgola(checker, tmp_path, monkeypatch, capsysbinary):
    """Runs the command in an empty folder. The real model is loaded once for all the runs."""
    for module in ("checking", "commands"):
        monkeypatch.setattr(f"virgola.cli.{module}.Checker", lambda *_, **__: checker)
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        return main(arguments), *(stream.decode() for stream in capsysbinary.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)

    return write


@pytest.fixture
def flagged(virgola):
    """The file and the words of each warning."""

    def run(*arguments):
        report = json.loads(virgola("check", "--format=json", *arguments)[1])
        return [(f["path"], f["text"]) for f in report["findings"] if f["severity"] == "warning"]

    return run


@pytest.fixture
def git(tmp_path, monkeypatch):
    """Makes the test's folder a repository, on the branch main."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)

    def run(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        subprocess.run(
            ["git", *identity, *arguments], cwd=tmp_path, check=True, capture_output=True
        )

    def commit():
        run("add", "--all")
        run("commit", "--message=Change")

    run("init", "--initial-branch=main")
    run.commit = commit
    return run


@pytest.fixture
def house(write):
    """House terms give warnings that do not depend on a model's judgement."""
    write("virgola.toml", 'terms = { "e-mail" = "email", "Github" = "GitHub" }\n')
