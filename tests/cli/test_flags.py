"""The flags that stand for settings, and the commands that set a project up."""

import io
import json
import subprocess
from pathlib import Path

import pytest

from virgola.cli.arguments import parser
from virgola.cli.options import Options
from virgola.cli.reports import REPORTS
from virgola.settings.profile import find_project, load_profile
from virgola.settings.schema import json_schema

TEXT = "We did not recieve the letter. It is on Github."


def test_select_starts_afresh_and_disable_adds(flagged, write):
    write("virgola.toml", 'disable = ["spelling"]\nterms = { Github = "GitHub" }')
    write("a.md", TEXT)
    assert flagged("a.md", "--select", "spelling,article") == [("a.md", "recieve")]
    assert flagged("a.md", "--disable", "terminology") == []


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--select speling", "there is no rule 'speling': did you mean 'spelling'?"),
        ("--disable spelling,x", "there is no rule 'x'"),
        ("--config gone.toml", "there is no settings file gone.toml"),
        ("--config broken.toml", "broken.toml cannot be read"),
        ("--baseline gone.txt", "the baseline gone.txt is not there"),
        ("--write-baseline .", "is a folder"),
        ("--write-baseline old --changed HEAD", "cannot go with --changed"),
        ("--changed HEAD -", "cannot read standard input"),
    ],
)
def test_a_flag_that_cannot_be_honoured_is_named(virgola, write, flags, cause):
    write("broken.toml", "[")
    status, out, err = virgola("check", *flags.split())
    assert (status, out, cause in err) == (2, "", True)


@pytest.mark.parametrize("key", ["sensitivity", "language", "edition"])
def test_a_flag_takes_each_value_of_its_setting_and_overrules_the_files(tmp_path, write, key):
    values = json_schema()["properties"][key]["enum"]
    write("virgola.toml", f'[[overrides]]\npaths = ["*"]\n{key} = "{values[0]}"')
    for value in values:
        options = Options.of(parser().parse_args(["check", f"--{key}", value]))
        assert getattr(options.profile(tmp_path / "a.md").settings, key) == value


def test_each_report_has_its_flag():
    assert [parser().parse_args(["check", "--format", f]).format for f in REPORTS] == list(REPORTS)


def test_config_takes_the_place_of_the_project_s_settings(flagged, write):
    write("virgola.toml", 'exclude = ["a.md"]')
    write("ci/strict.toml", 'exclude = ["/b.md"]\nterms = { Github = "GitHub" }')
    for name in ("a.md", "b.md"):
        write(name, "It is on Github.")
    assert flagged("--config", "ci/strict.toml") == [("a.md", "Github")]


def test_overrides_and_severity_decide_what_fails_and_what_is_fixed(virgola, flagged, write):
    write(
        "virgola.toml",
        'terms = { Github = "GitHub" }\nseverity = { consistency = "warning" }\n'
        '[[overrides]]\npaths = ["blog/"]\nseverity = { terminology = "hint" }\n',
    )
    for name in ("a.md", "blog/b.md"):
        write(name, "It is on Github. The color is nice. We like the color. The colour is red.")
    assert flagged() == [("a.md", "Github"), ("a.md", "colour"), ("blog/b.md", "colour")]
    virgola("fix", "blog")
    fixed = Path("blog/b.md").read_text()
    assert ("Github" in fixed, "colour" in fixed) == (True, False)


def test_statistics_count_rules_and_unknown_words(virgola, write, house):
    write("a.md", TEXT)
    write("b.md", "They did not recieve the money.")
    status, out, _ = virgola("check", "--statistics")
    assert status == 1
    assert [line.split() for line in out.splitlines() if line.startswith(" ")] == [
        ["2", "spelling"],
        ["1", "terminology"],
        ["2", "recieve"],
    ]
    _, out, err = virgola("check", "--statistics", "--format=json")
    assert (len(json.loads(out)["findings"]), "2  spelling" in err) == (3, True)


def test_words_are_added_once_to_the_project_s_list(virgola, flagged, write, house, monkeypatch):
    write("docs/a.md", "We did not recieve the letter.")
    monkeypatch.chdir("docs")
    assert virgola("words", "add", "recieve", "Frob")[0] == virgola("words", "add", "frob")[0] == 0
    assert virgola("words", "add", "fine", "a\nb")[0] == 2
    assert Path("../.virgola/words.txt").read_text().splitlines()[1:] == ["recieve", "Frob"]
    assert flagged() == []


def test_init_offers_recurring_terms_and_no_misspellings(virgola, write, tmp_path, monkeypatch):
    write(
        "a.md", "The zorblax does not recieve a seperate Quuxify token.\n\n" * 3 + "It is snarfy."
    )
    assert "virgola words add zorblax Quuxify\n" in virgola("init")[1]
    answers = io.StringIO("o\nn\ny\n")
    answers.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", answers)
    write("virgola.toml", mine := "# Mine\n")
    assert virgola("init")[0] == 0
    assert Path("virgola.toml").read_text() == mine
    assert load_profile(find_project(tmp_path)).words == {"quuxify"}


def test_every_example_in_the_new_settings_file_is_valid(virgola, tmp_path):
    virgola("init")
    lines = Path("virgola.toml").read_text().splitlines()
    Path("virgola.toml").write_text("\n".join(s.removeprefix("# ") for s in lines if " = " in s))
    profile = load_profile(find_project(tmp_path))
    assert (profile.problems, profile.baseline) == ((), tmp_path / ".virgola/baseline.txt")


@pytest.mark.parametrize(
    ("typed", "completed"),
    [("ch", "check"), ("fix --inter", "--interactive"), ("check --select termi", "terminology")],
)
def test_bash_completes(virgola, typed, completed):
    ask = (
        f"COMP_WORDS=(virgola {typed}); COMP_CWORD={len(typed.split())}\n"
        '_shtab_virgola; echo "${COMPREPLY[@]}"'
    )
    script = f"{virgola('completion', 'bash')[1]}\n{ask}"
    assert subprocess.check_output(["bash"], input=script, text=True).split() == [completed]
