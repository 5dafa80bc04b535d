import io
import subprocess
from pathlib import Path

import pytest

from support import RIGHT, WRONG
from virgola.cli.fixing import rewrite

FRAME = "\ufeff{}\r\n\r\nIt rains.  \n\nHowever we decided to stay at home."
OLD, NEW = (FRAME.format(sentence).encode() for sentence in (WRONG, RIGHT))


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.md").write_bytes(OLD)
    return tmp_path / "a.md"


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_only_the_fixes_change(virgola, file, link):
    file.chmod(0o640)
    link(Path("link.md"), file)
    assert virgola("fix", "link.md")[0] == 0
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (NEW, 0o640)
    assert Path("link.md").samefile(file)
    assert sorted(path.name for path in Path().iterdir()) == ["a.md", "link.md"]


def test_an_interrupted_fix_leaves_the_old_file(virgola, file, monkeypatch):
    def interrupt(descriptor):
        raise KeyboardInterrupt

    monkeypatch.setattr("os.fsync", interrupt)
    assert virgola("fix", "a.md")[0] == 130
    assert (file.read_bytes(), list(file.parent.iterdir())) == (OLD, [file])


def test_a_file_that_changed_meanwhile_is_left_alone(file):
    with pytest.raises(OSError, match="changed while"):
        rewrite(file, "what was read", "fixed")
    assert file.read_bytes() == OLD


def test_the_diff_changes_nothing_and_applies(virgola, file):
    status, patch, _ = virgola("fix", "--diff", "a.md")
    assert (status, file.read_bytes()) == (0, OLD)
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch.encode(), check=True)
    assert file.read_bytes() == NEW


def test_standard_input_is_fixed_to_standard_output(virgola, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(OLD)))
    assert virgola("fix", "-")[:2] == (0, NEW.decode())


@pytest.mark.parametrize("tool", [["git", "apply"], ["patch", "-p1"]])
@pytest.mark.parametrize(
    ("given", "start", "applied_in"),
    [
        ("{top}/my docs/a b.md", ".", "."),
        ("{top}/my docs/a b.md", "my docs", "my docs"),
        ("./my docs/../my docs/a b.md", ".", "."),
        ("../my docs/a b.md", "other", "."),
        ("link.md", ".", "."),
        ('my docs/é "c"\t.md', ".", "."),
    ],
)
def test_the_diff_applies_however_the_file_is_named(
    virgola, write, house, git, tmp_path, monkeypatch, tool, given, start, applied_in
):
    write("other/b.md", "")
    Path("link.md").symlink_to("my docs/a b.md")
    target = (tmp_path / start / given.format(top=tmp_path)).resolve()
    write(target, "It is on Github.\n")
    monkeypatch.chdir(start)
    _, patch, err = virgola("fix", "--diff", given.format(top=tmp_path))
    subprocess.run(tool, input=patch.encode(), cwd=tmp_path / applied_in, check=True)
    assert target.read_text() == "It is on GitHub.\n"
    assert (f"apply the patch in {tmp_path}" in err) == (start != applied_in)


def test_fix_does_not_guess_that_everything_is_meant(virgola, file):
    status, _, err = virgola("fix")
    assert (status, "name what to fix" in err, file.read_bytes()) == (2, True, OLD)


def test_a_likely_finding_is_a_hint_that_fix_leaves(virgola, write):
    write("virgola.toml", '[terms]\n"ユーザ" = "ユーザー"\n[severity]\nterminology = "warning"')
    write("a.md", "ユーザビリティを改善しました。")
    status, out, _ = virgola("check", "--select=terminology", "a.md")
    assert (status, "hint [terminology]" in out) == (0, True)
    assert virgola("fix", "--diff", "--select=terminology", "a.md")[:2] == (0, "")


def test_a_fix_that_the_next_run_would_undo_is_withheld(virgola, write):
    write(
        "virgola.toml",
        '[terms]\n"web site" = "portal"\n"our portal" = "our home"\nGithub = "GitHub"',
    )
    write("a.md", "This is our web site. It is on Github.")
    for _ in range(2):
        err = virgola("fix", "a.md")[2]
        assert Path("a.md").read_text() == "This is our web site. It is on GitHub."
        assert "a.md:1: “web site” is left as it is" in err
