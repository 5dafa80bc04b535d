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
