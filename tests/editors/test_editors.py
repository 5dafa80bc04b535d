"""Each editor fixes an error after an emoji, with the configuration that the docs print."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

from support import RIGHT, WRONG

HERE = Path(__file__).parent
DOCS = (HERE.parents[1] / "docs/editors.md").read_text()


@pytest.fixture
def note(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.chdir(tmp_path)
    Path("note.md").write_text(f"🚲🚲 {WRONG}\n")
    return Path("note.md")


def configure(editor, name):
    [printed] = re.findall(rf"## {editor}\n.*?```\w+\n(.*?)```", DOCS, re.S)
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(printed)
    return name


@pytest.mark.needs(program="nvim")
def test_neovim(note):
    init = configure("Neovim", "init.lua")
    command = [
        "nvim",
        "-n",
        "-i",
        "NONE",
        "--headless",
        "-u",
        init,
        note,
        "-S",
        HERE / "neovim.lua",
    ]
    subprocess.run(command, check=True, timeout=120, stdin=subprocess.DEVNULL)
    assert note.read_text() == f"🚲🚲 {RIGHT}\n"


@pytest.mark.needs(program="emacs")
def test_emacs(note):
    init = configure("Emacs", "init.el")
    subprocess.run(
        ["emacs", "-Q", "--batch", "-l", init, "-l", HERE / "emacs.el"], check=True, timeout=120
    )
    assert note.read_text() == f"🚲🚲 {RIGHT}\n"


@pytest.mark.needs(program="hx")
@pytest.mark.needs(program="tmux")
def test_helix(note):
    configure("Helix", "config/helix/languages.toml")

    def tmux(*arguments):
        return subprocess.run(
            ["tmux", "-u", "-S", "socket", *arguments], capture_output=True, text=True
        ).stdout

    def press_when(shown, *keys):
        deadline = time.monotonic() + 120
        while shown not in (screen := tmux("capture-pane", "-p")):
            assert time.monotonic() < deadline, screen
            time.sleep(0.2)
        tmux("send-keys", *keys)

    tmux("new-session", "-d", "-x", "120", "hx note.md")
    try:
        press_when("●", "]", "d", "Space", "a")
        press_when("Ignore this finding", "Enter")
        press_when(RIGHT, ":w", "Enter")
        press_when("written")
    finally:
        tmux("kill-server")
    assert note.read_text() == f"🚲🚲 {RIGHT}\n"
