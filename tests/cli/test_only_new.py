"""Baselines and --changed."""

import textwrap
from pathlib import Path

import pytest

BASELINE = ".virgola/baseline.txt"
OLD = (
    "The team did not recieve the letter that was sent last week. "
    "Nobody knows where it went, and the office is closed until Monday.\n"
)
ONE, TWO = "It is on Github.\n", "I sent an e-mail.\n"


def test_an_old_repository_turns_it_on(virgola, flagged, write, git):
    write("docs/guide.md", f"# Guide\n\n{OLD}")
    git.commit()
    assert virgola("init")[0] == 0
    assert flagged() == [("docs/guide.md", "recieve")]
    assert virgola("check", "--write-baseline", BASELINE)[0] == 0
    settings = Path("virgola.toml")
    settings.write_text(settings.read_text().replace("# baseline =", "baseline ="))
    git.commit()
    assert virgola("check")[:2] == (0, "No findings in 2 files.\n")

    write("docs/guide.md", f"# Guide\n\nThe answer is definately in this guide.\n\n{OLD}")
    git.commit()
    assert (virgola("check")[0], flagged()) == (1, [("docs/guide.md", "definately")])
    assert virgola("fix", "--no-baseline", "--changed", "HEAD~")[0] == 0
    fixed = "# Guide\n\nThe answer is definitely in this guide.\n\n"
    assert Path("docs/guide.md").read_text() == fixed + OLD

    write("docs/guide.md", fixed + textwrap.fill(OLD, 18))
    git.commit()
    assert virgola("check")[0] == 0
    assert flagged("--no-baseline") == [("docs/guide.md", "recieve")]


def test_an_entry_excuses_one_finding_in_one_file_under_any_name(virgola, flagged, write, house):
    write("a.md", ONE)
    virgola("check", "--write-baseline", "old.txt")
    write("a.md", f"{ONE}\n{ONE}")
    write("b.md", ONE)
    assert flagged("--baseline", "old.txt") == [("a.md", "Github"), ("b.md", "Github")]
    Path("a.md").unlink()
    assert flagged("--baseline", "old.txt") == []


def test_the_file_is_sorted_and_keeps_what_was_not_checked(virgola, write, house, monkeypatch):
    for name in ("b.md", "docs/#a\tb.md", "gone.md", "mended.md"):
        write(name, ONE + TWO)
    virgola("check", "--write-baseline", BASELINE)
    Path("gone.md").unlink()
    write("mended.md", TWO)
    virgola("check", "--write-baseline", BASELINE, "--select=spelling", "b.md")
    monkeypatch.chdir("docs")
    virgola("check", "--write-baseline", f"../{BASELINE}", "../mended.md")
    header, *lines = Path("..", BASELINE).read_text().splitlines()
    assert header.startswith("# Virgola baseline, format 1.")
    assert lines == [
        "b.md\tterminology\tGithub\tIt is on Github.",
        "b.md\tterminology\te-mail\tI sent an e-mail.",
        "docs/#a%09b.md\tterminology\tGithub\tIt is on Github.",
        "docs/#a%09b.md\tterminology\te-mail\tI sent an e-mail.",
        "mended.md\tterminology\te-mail\tI sent an e-mail.",
    ]
    write(BASELINE, "\ufeff" + "\r\n".join([header, *reversed(lines)]))
    assert virgola("check", "--baseline", f"../{BASELINE}", "..")[0] == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"# Notes\n", "it is not a baseline"),
        (b"# Virgola baseline, format 2.\n", "its format is 2"),
        (b"# Virgola baseline, format 1.\na.md\tspelling\n", "line 2 is not four fields"),
        (b"# Virgola baseline, format 1.\n<<<<<<< HEAD\n", "merge conflict"),
        (b"\xff\xfe", "can't decode"),
    ],
)
def test_a_broken_baseline_is_named_and_never_overwritten(virgola, write, content, cause):
    write("old", content)
    write("virgola.toml", 'baseline = "old"')
    for flags in (["--baseline", "old"], ["--write-baseline", "old"], []):
        status, out, err = virgola("check", *flags)
        assert (status, out, cause in err, Path("old").read_bytes()) == (2, "", True, content)


def test_changed_takes_whole_sentences_on_changed_lines(flagged, write, house, git):
    write("a.md", f"{ONE}\nShe sent an e-mail to\nall of her\nfriends.\n\nHello.\n\n{ONE}")
    write("same.md", ONE)
    write("latin.md", b"caf\xe9")
    git.commit()
    assert flagged("--changed", "HEAD") == []
    for middle in ("all of his\n", ""):
        write("a.md", f"{ONE}\nShe sent an e-mail to\n{middle}friends.\n\n{ONE}")
        assert flagged("--changed", "HEAD") == [("a.md", "e-mail")]


def test_changed_follows_renames_and_takes_new_files_whole(flagged, write, house, git, monkeypatch):
    write("docs/a.md", ONE + "\nThe weather is nice today.\n" * 5)
    git.commit()
    git("mv", "docs/a.md", "docs/é [b].md")
    write("docs/é [b].md", Path("docs/é [b].md").read_text() + f"\n{TWO}")
    write("docs/new.md", ONE)
    monkeypatch.chdir("docs")
    assert flagged("--changed", "HEAD") == [("new.md", "Github"), ("é [b].md", "e-mail")]


def test_changed_counts_neither_the_other_branch_nor_line_endings(flagged, write, house, git):
    write("a.md", ONE)
    git.commit()
    git("branch", "topic")
    write("a.md", "It is elsewhere.\n")
    git.commit()
    git("checkout", "topic")
    write("a.md", f"{ONE}\n{TWO}".replace("\n", "\r\n"))
    assert flagged("--changed", "main") == [("a.md", "e-mail")]


@pytest.mark.parametrize("command", ["check", "fix"])
def test_an_unknown_revision_is_named(virgola, git, command):
    for revision in ("nowhere", "--output=x"):
        status, _, err = virgola(command, f"--changed={revision}")
        assert (status, f"git knows no revision {revision!r}" in err) == (2, True)


def test_a_folder_that_is_no_repository_is_named(virgola, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    status, _, err = virgola("check", "--changed", "HEAD")
    assert (status, f"needs a git repository, and of {tmp_path}" in err) == (2, True)
