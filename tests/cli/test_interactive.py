import io
import json
import os
import select
import subprocess
import sys
from pathlib import Path

import pytest

termios = pytest.importorskip("termios", reason="it needs a pseudo-terminal")
_PATIENCE_SECONDS = 120
_IN_CHARGE = """
import os, runpy, signal
os.login_tty(os.dup(0))
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
runpy.run_module("virgola")
"""


class Terminal:
    """Runs the real program on a pseudo-terminal of its own, so that Ctrl-C is a signal."""

    def __init__(self, *arguments):
        self.keys, side = os.openpty()
        termios.tcsetwinsize(side, (24, 100))
        command = [sys.executable, "-c", _IN_CHARGE, *arguments]
        environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""}
        self.process = subprocess.Popen(
            command, stdin=side, stdout=side, stderr=side, env=environment
        )
        os.close(side)

    def answer(self, prompt, keys):
        """Returns what was shown up to the prompt."""
        shown = b""
        while not shown.endswith(prompt.encode()):
            assert select.select([self.keys], [], [], _PATIENCE_SECONDS)[0], shown
            shown += os.read(self.keys, 4096)
        os.write(self.keys, keys.encode())
        return shown.decode()

    def status(self):
        try:
            return self.process.wait(_PATIENCE_SECONDS)
        finally:
            self.process.kill()
            os.close(self.keys)


def test_a_session_on_a_terminal_keeps_its_answers_after_ctrl_c(virgola, write, house):
    lines = ["It is on Github.", "I sent an e-mail.", "We use Github.", "Read the e-mail."]
    write("a.md", "\ufeff" + "\r\n\r\n".join(lines))
    terminal = Terminal("fix", "--interactive", "--select=terminology")
    shown = terminal.answer("]? ", "y\n")
    assert "This project writes “GitHub”" in shown and "It is on \x1b[1;4;31mGithub" in shown
    terminal.answer("]? ", "what\n")
    assert "i - ignore this finding" in terminal.answer("]? ", "n\n")
    terminal.answer("]? ", "e\n")
    terminal.answer("): ", "a forge\n")
    terminal.answer("]? ", "\x03")
    assert terminal.status() == 130
    lines[0], lines[2] = "It is on GitHub.", "We use a forge."
    assert Path("a.md").read_bytes().decode() == "\ufeff" + "\r\n\r\n".join(lines)


@pytest.fixture
def answer(virgola, monkeypatch):
    def run(keys, *flags):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{key}\n" for key in keys)))
        return virgola("fix", "--interactive", *flags)

    return run


def test_all_of_a_kind_goes_on_into_later_files_and_quit_keeps_it(answer, write, house):
    write("a.md", "It is on Github.")
    write("b.md", "I sent an e-mail. We did not recieve it. It is on Github.")
    assert answer("aq")[0] == 0
    assert Path("a.md").read_text() == "It is on GitHub."
    assert Path("b.md").read_text() == "I sent an email. We did not recieve it. It is on Github."


def test_a_word_is_added_and_not_asked_about_again(answer, write, house):
    write("a.md", "We did not recieve the letter.")
    write("b.md", "They did not recieve the money.")
    assert answer("w", "--select=spelling")[1].count("Take this fix") == 1
    assert Path(".virgola/words.txt").read_text().endswith("\nrecieve\n")


def test_an_ignore_holds_although_its_neighbour_is_fixed(answer, flagged, write, house):
    write("a.md", "Read the Github e-mail today.")
    answer("iy", "--select=terminology")
    assert Path("a.md").read_text() == "Read the Github email today."
    assert flagged("--select=terminology") == []


def test_another_fix_is_chosen_by_its_number(answer, virgola, write):
    write("a.md", "We did not recieve the letter.")
    [finding] = json.loads(virgola("check", "--format=json")[1])["findings"]
    answer([len(finding["fixes"])])
    word = Path("a.md").read_text().split()[3]
    assert word != "recieve" and f"“{word}”" in finding["fixes"][-1]["title"]


def test_a_likely_finding_is_offered_but_not_swept_up_with_sure_ones(answer, write):
    write("virgola.toml", '[terms]\n"サーバ" = "サーバー"')
    write("a.md", "サーバを使います。サーバサイドで動きます。")
    assert answer("ay", "--select=terminology")[1].count("Take this fix") == 2
    assert Path("a.md").read_text() == "サーバーを使います。サーバーサイドで動きます。"


def test_a_typed_fix_keeps_a_notebook_valid(answer, write, house):
    cell = {"cell_type": "markdown", "metadata": {}, "source": ["It is on Github."]}
    write("a.ipynb", json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4}))
    answer(["e", 'the "hub"'], "--select=terminology")
    assert json.loads(Path("a.ipynb").read_text())["cells"][0]["source"] == ['It is on the "hub".']


def test_with_nobody_to_ask_nothing_changes(answer, write, house):
    write("a.md", "It is on Github.")
    status, _, err = answer("")
    assert (status, "needs a terminal" in err) == (2, True)
    assert Path("a.md").read_text() == "It is on Github."
