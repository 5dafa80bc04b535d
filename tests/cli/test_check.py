import io
import json
from pathlib import Path

from support import RIGHT, WRONG


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode() if isinstance(text, str) else text)


def test_the_report_shows_the_line_the_span_and_the_fix(virgola):
    write("a.txt", f"\ufeff🚲 {WRONG}\r\n")
    status, out, _ = virgola("check", "a.txt")
    assert status == 1
    assert out.splitlines()[:4] == [
        "a.txt:1:7: warning [agreement] Singular and plural do not agree. Change “have” to “has”.",
        "    1 | 🚲 She have two bicycles.",
        "      |        ^^^^",
        "  fix | 🚲 She has two bicycles.",
    ]


def test_clean_files_and_hints_exit_0(virgola):
    write("a.md", RIGHT)
    write("empty.md", "")
    write("hint.md", "Unfortunately the shop was closed.")
    assert virgola("check", "a.md", "empty.md")[:2] == (0, "No findings in 2 files.\n")
    status, out, _ = virgola("check", "hint.md")
    assert (status, "hint [optional-comma]" in out) == (0, True)


def test_bad_files_are_named_and_the_rest_are_checked(virgola):
    write("latin.txt", b"a\ncaf\xe9")
    write("binary.md", b"a\0b")
    write("a.md", WRONG)
    status, out, err = virgola("check", "gone.md", "latin.txt", "binary.md", "a.md")
    assert (status, "a.md:1:5" in out) == (2, True)
    gone, latin, binary = err.splitlines()
    assert "gone.md: No such file" in gone
    assert "latin.txt" in latin and "not UTF-8 (byte 0xe9 on line 2)" in latin
    assert "binary.md: it is a binary file" in binary


def test_control_characters_never_reach_the_terminal(virgola):
    write("\x1b[2J.txt", f"{WRONG} \x1b]0;x\x07 \u202e \x9b")
    for format in ("text", "json", "sarif", "github"):
        status, out, _ = virgola("check", "--format", format, ".")
        assert (status, set(out) & set("\x1b\x07\u202e\x9b")) == (1, set())


def test_folders_honour_gitignore_and_exclude(virgola):
    write(".git/HEAD", "")
    write(".gitignore", "build/\n*.txt\n")
    write("docs/.gitignore", "!kept.txt\n")
    write("virgola.toml", 'exclude = ["docs/old"]\nwrong = 1')
    for name in ("A.MD", "b.txt", "kept.txt", "c.png", "build/d.md", "old/e.md"):
        write(f"docs/{name}", WRONG)
    _, out, err = virgola("check", "--format", "json", "docs", "docs/old/e.md")
    assert [finding["path"] for finding in json.loads(out)["findings"]] == [
        "docs/A.MD",
        "docs/kept.txt",
    ]
    assert err.count("there is no setting 'wrong'") == 1


def test_standard_input_takes_a_name(virgola, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(f"x = 1  # {WRONG}".encode())))
    [finding] = json.loads(virgola("check", "--format=json", "--stdin-filename", "a.py", "-")[1])[
        "findings"
    ]
    assert (finding["path"], finding["column"], finding["text"]) == ("a.py", 14, "have")
    assert finding["fixes"][0]["edits"] == [
        {"line": 1, "column": 16, "end_line": 1, "end_column": 18, "text": "s"}
    ]


def test_sarif_has_the_rule_the_place_and_the_fix(virgola):
    write("a b.md", WRONG)
    [run] = json.loads(virgola("check", "--format", "sarif", "a b.md", "gone.md")[1])["runs"]
    [result] = run["results"]
    assert result["ruleId"] in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b.md"},
        "region": {"startLine": 1, "startColumn": 5, "endLine": 1, "endColumn": 9},
    }
    assert result["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"] == {
        "text": "s"
    }
    assert run["invocations"][0]["executionSuccessful"] is False


def test_github_annotations_escape_the_file_name(virgola):
    write("a,b:\n.md", WRONG)
    [line] = virgola("check", "--format", "github", ".")[1].splitlines()
    assert line.startswith("::warning file=a%2Cb%3A%0A.md,line=1,col=5,endLine=1,endColumn=9,")


def test_explain(virgola):
    status, out, _ = virgola("explain", "The shop was closed, we went home.")
    assert status == 0
    assert "The model writes: The shop was closed. We went home." in out
    assert "For the masked comma in “closed, we”, BERT offers:" in out


def test_an_unknown_language_is_named(virgola):
    status, _, err = virgola("download", "xx")
    assert (status, "no model for 'xx'" in err) == (2, True)
