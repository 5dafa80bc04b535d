import io
import json
from pathlib import Path

from support import RIGHT, WRONG


def test_the_report_shows_the_line_the_span_and_the_fix(virgola, write, house):
    write("a.txt", "\ufeff🚲 I sent an e-mail.\r\n")
    status, out, _ = virgola("check", "a.txt")
    assert status == 1
    assert out.splitlines()[:4] == [
        "a.txt:1:13: warning [terminology] This project writes “email”, not “e-mail”.",
        "    1 | 🚲 I sent an e-mail.",
        "      |              ^^^^^^",
        "  fix | 🚲 I sent an email.",
    ]


def test_the_report_shows_a_wrapped_sentence_whole_and_no_other(virgola, write, house):
    other = "This sentence is on the same line."
    write("a.md", f"{other} She sent\nan e-mail to all of\nher friends. {other}\n")
    assert virgola("check", "a.md")[1].splitlines()[1:6] == [
        "    1 | …She sent",
        "    2 | an e-mail to all of",
        "      |    ^^^^^^",
        "    3 | her friends.…",
        "  fix | an email to all of",
    ]


def test_clean_files_and_hints_exit_0(virgola, write):
    write("a.md", RIGHT)
    write("empty.md", "")
    write("hint.md", "The color is nice. We like the color. The colour is red.")
    assert virgola("check", "a.md", "empty.md")[:2] == (0, "No findings in 2 files.\n")
    status, out, _ = virgola("check", "hint.md")
    assert (status, "hint [consistency]" in out) == (0, True)


def test_bad_files_are_named_and_the_rest_are_checked(virgola, write):
    write("latin.txt", b"a\ncaf\xe9")
    write("binary.md", b"a\0b")
    write("a.md", WRONG)
    status, out, err = virgola("check", "gone.md", "latin.txt", "binary.md", "a.md")
    assert (status, "a.md:1:5" in out) == (2, True)
    gone, latin, binary = err.splitlines()
    assert "gone.md: No such file" in gone
    assert "latin.txt" in latin and "not UTF-8 (byte 0xe9 on line 2)" in latin
    assert "binary.md: it is a binary file" in binary


def test_control_characters_never_reach_the_terminal(virgola, write):
    write("\x1b[2J.txt", f"{WRONG} \x1b]0;x\x07 \u202e \x9b")
    for format in ("text", "json", "sarif", "github", "gitlab"):
        status, out, _ = virgola("check", "--format", format, ".")
        assert (status, set(out) & set("\x1b\x07\u202e\x9b")) == (1, set())


def test_folders_honour_gitignore_and_exclude(virgola, write):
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


def test_sarif_has_the_rule_the_place_and_the_fix(virgola, write):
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


def test_github_annotations_escape_the_file_name(virgola, write):
    write("a,b:\n.md", WRONG)
    [line] = virgola("check", "--format", "github", ".")[1].splitlines()
    assert line.startswith("::warning file=a%2Cb%3A%0A.md,line=1,col=5,endLine=1,endColumn=9,")


def test_annotations_count_from_the_top_of_the_repository(virgola, write, house, git, monkeypatch):
    write("docs/a.md", "Hello.\n\nIt is on Github.")
    monkeypatch.chdir("docs")
    for path in ("a.md", "../docs", str(Path("a.md").absolute())):
        [line] = virgola("check", "--format=github", path)[1].splitlines()
        assert line.startswith("::warning file=docs/a.md,line=3,")
        assert line.endswith("::docs/a.md:3:10: This project writes “GitHub”, not “Github”.")


def test_gitlab_fingerprints_are_unique_and_outlast_a_move(virgola, write, house):
    def issues(text):
        write("a.md", text)
        return json.loads(virgola("check", "--format=gitlab", "a.md", "gone.md")[1])

    first, second, failure = before = issues("It is on Github.\n\n" * 2)
    assert (first["check_name"], first["severity"]) == ("terminology", "minor")
    assert second["location"] == {"path": "a.md", "lines": {"begin": 3}}
    assert failure["description"].startswith("Not checked: No such file")
    prints = [issue["fingerprint"] for issue in before]
    assert len(set(prints)) == 3
    assert [i["fingerprint"] for i in issues("# Title\n\n" + "It is on Github.\n\n" * 2)] == prints


def test_explain_gives_each_proposal_its_ruling(virgola):
    out = virgola("explain", "We did not recieve the letter.")[1]
    [ruling] = [line for line in out.splitlines() if line.startswith("sure ")]
    assert "[spelling]" in ruling and "receive" in ruling


def test_explain(virgola):
    status, out, _ = virgola("explain", "The shop was closed, we went home.")
    assert status == 0
    assert "The model writes: The shop was closed. We went home." in out
    assert "For the masked comma in “closed, we”, BERT offers:" in out


def test_an_unknown_language_is_named(virgola):
    status, _, err = virgola("download", "xx")
    assert (status, "no model for 'xx'" in err) == (2, True)
