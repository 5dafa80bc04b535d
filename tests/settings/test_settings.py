import json
import tomllib
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import jsonschema
import pytest
from sync_manifest import generated

from virgola.errors import StorageError
from virgola.settings.profile import find_project, load_profile
from virgola.settings.schema import Settings, json_schema, overlaid
from virgola.settings.store import Ignore, Store


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ({"sensitivty": "low"}, "'sensitivty': did you mean 'sensitivity'"),
        ({"dialect": "welsh"}, "dialect cannot be 'welsh'"),
        ({"disable": "article"}, "disable must be a list"),
        ({"disable": ["articel"]}, "did you mean 'article'"),
        ({"words": [1]}, "words cannot hold 1"),
        ({"format": 9}, "format 9"),
        ({"threads": -1}, "threads cannot be -1"),
        ({"threads": True}, "a whole number"),
        ({"device": "gpu"}, "device cannot be"),
        ({"severity": {"speling": "hint"}}, "did you mean 'spelling'"),
        ({"severity": {"spelling": "error"}}, "severity.spelling cannot be 'error'"),
        ({"terms": ["a"]}, "terms must be a table"),
        ({"terms": {" ": "a"}}, "a term must have 1 to 100 characters"),
        ({"terms": {"a": 1}}, "it must be a string"),
        ({"latex": {"proze": []}}, "did you mean 'prose'"),
        ({"baseline": True}, "baseline cannot be True"),
        ({"overrides": [{"dialect": "british"}]}, "must be a table with paths"),
    ],
)
def test_a_wrong_key_or_value_is_named_and_the_rest_holds(table, words):
    settings, [problem] = overlaid(Settings(), table | {"exclude": ["a"]}, "here")
    assert (settings, words in problem) == (Settings(exclude=("a",)), True)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(table, json_schema())


@pytest.mark.parametrize("pattern", ["(", "((a{999}){999}){999}"])
def test_a_bad_pattern_is_named(pattern):
    settings, [problem] = overlaid(Settings(), {"ignore": [pattern]}, "here")
    assert (settings.ignore, pattern in problem) == ((), True)


def test_the_project_overrules_the_editor_and_the_editor_the_user(tmp_path, user_folder):
    (user_folder / "virgola.toml").write_text(
        'dialect = "british"\nsensitivity = "low"\nwords = ["a"]'
    )
    (tmp_path / "pyproject.toml").write_text(
        '\ufeff[tool.virgola]\r\ndialect = "any"\r\nwords = ["B"]'
    )
    profile = load_profile(
        find_project(tmp_path / "deep"), {"dialect": "american", "sensitivity": "high"}
    )
    assert (profile.settings.dialect, profile.settings.sensitivity) == ("any", "high")
    assert (profile.words, profile.problems) == ({"a", "b"}, ())


def test_later_overrides_add_to_earlier_ones_for_their_paths_alone(tmp_path):
    (tmp_path / "virgola.toml").write_text(
        'terms = { a = "b" }\n'
        '[[overrides]]\npaths = ["docs/"]\ndialect = "british"\nwords = ["c"]\nthreads = 1\n'
        '[[overrides]]\npaths = ["*.tex"]\ndialect = "american"\nterms = { d = "e" }\nwrong = 1'
    )
    outside, inside, both = (
        load_profile(find_project(tmp_path), path=tmp_path / name)
        for name in ("a.md", "docs/a.md", "docs/a.tex")
    )
    assert [p.settings.dialect for p in (outside, inside, both)] == ["any", "british", "american"]
    assert (outside.words, both.words, both.settings.threads) == (set(), {"c"}, 0)
    assert dict(both.settings.terms) == {"a": "b", "d": "e"}
    threads, wrong = outside.problems
    assert "threads is the same for all paths" in threads and "no setting 'wrong'" in wrong


def test_files_of_format_1_open(tmp_path):
    store = Store.of_project(tmp_path)
    store.data.mkdir()
    store.config.write_text('format = 1\ndisable = ["article"]\n')
    (store.data / "words.txt").write_text("# Virgola word list, format 1. One word a line.\nFrob\n")
    entry = {"rule": "article", "text": "an", "context": "saw an fox"}
    (store.data / "ignores.json").write_text(json.dumps({"format": 1, "ignores": [entry]}))
    profile = load_profile(store)
    assert (profile.settings.disable, profile.words) == (("article",), {"frob"})
    assert (profile.ignores, profile.problems) == ({Ignore(**entry)}, ())


def test_turning_a_rule_off_keeps_the_rest_of_the_file(tmp_path):
    before = b'# Mine\r\n[project]\r\nname = "a"\r\n\r\n[tool.virgola]\r\nwords = ["b"]  # why\r\n'
    (tmp_path / "pyproject.toml").write_bytes(before)
    Store.of_project(tmp_path).disable_rule("article")
    after = (tmp_path / "pyproject.toml").read_bytes()
    assert after.startswith(before)
    assert tomllib.loads(after.decode())["tool"]["virgola"] == {
        "words": ["b"],
        "format": 1,
        "disable": ["article"],
    }


@pytest.mark.parametrize("content", ["{broken", '{"format": 2, "ignores": []}'])
def test_a_file_that_cannot_be_read_is_reported_and_never_overwritten(tmp_path, content):
    store = Store.of_project(tmp_path)
    store.data.mkdir()
    (store.data / "ignores.json").write_text(content)
    with pytest.raises(StorageError, match=r"ignores\.json was not changed"):
        store.add_ignore(Ignore("article", "a", "a"))
    assert (store.data / "ignores.json").read_text() == content
    assert "ignores.json cannot be read" in load_profile(store).problems[0]


def test_a_project_cannot_make_us_write_outside_it(tmp_path, user_folder):
    (tmp_path / ".virgola").symlink_to(user_folder)
    with pytest.raises(StorageError, match="outside the project"):
        Store.of_project(tmp_path).add_word("word")


def test_two_processes_lose_no_word(tmp_path):
    store, words = Store.of_project(tmp_path), {f"word{number}" for number in range(80)}
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        list(pool.map(store.add_word, words))
    assert store.words() == words


def test_the_published_schema_and_the_extension_match_the_server():
    assert {path: path.read_text() for path in generated()} == generated()
