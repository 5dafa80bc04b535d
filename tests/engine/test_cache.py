import hashlib
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from virgola.checks.pipeline import Answer
from virgola.engine import cache, vault
from virgola.engine.checker import Checker
from virgola.engine.models import ModelKey
from virgola.engine.vault import Vault
from virgola.inference.sessions import Hardware
from virgola.prose.formats import PLAIN

TEXT = "I did not recieve the the parcel. We saw a kingfisher by the river."


def secret(name):
    return hashlib.sha256(str(name).encode()).digest()


@pytest.fixture
def folder(checker, tmp_path, monkeypatch):
    """An empty cache. A model that is loaded is the one that the tests share."""
    model = checker.model("en")
    monkeypatch.setattr("virgola.engine.models.Model", lambda *_, **__: model)
    monkeypatch.setenv("VIRGOLA_CACHE_DIR", str(tmp_path))
    return tmp_path


def run(thorough=False, cached=True):
    """The results, and whether a model was loaded for them."""
    checker = Checker(cached=cached)
    results = checker.results(checker.read(TEXT, PLAIN).sentences, thorough=thorough)
    checker.cache.flush()
    return results, checker.has_loaded("en")


def test_a_second_run_gives_the_same_without_a_model_and_no_text_is_readable(folder):
    (first, loaded), second = run(), run()
    assert loaded and any(first.values()) and second == (first, False)
    stored = (folder / cache.RESULTS).read_bytes()
    assert not any(word in stored for word in (b"receive", b"recieve", b"kingfisher", b"spelling"))
    assert run(cached=False) == (first, True)


def test_a_thorough_run_and_a_usual_one_never_stand_in_for_each_other(folder, monkeypatch):
    def answers(model, language, texts, screened):
        return [Answer((), whole=not screened or "recieve" in text) for text in texts]

    monkeypatch.setattr("virgola.engine.scheduler.answers", answers)
    monkeypatch.setattr("virgola.inference.model.Model.has_screen", True)
    assert [run(thorough)[1] for thorough in (False, True, True, False)] == [1, 1, 0, 0]
    (folder / cache.RESULTS).unlink()
    assert [run(thorough)[1] for thorough in (True, False)] == [1, 1]


def test_another_version_or_any_change_to_the_models_folder_misses(checker, folder, monkeypatch):
    (own := folder / "own").mkdir()
    shutil.copy(checker.languages["en"].folder / "language.toml", own)
    key = ModelKey(own, Hardware(), replace(checker.languages["en"], home=own))

    def is_known():
        later = cache.Cache(on_disk=True)
        known = later.get(key, True, ["Yes."])
        later.put(key, True, {"Yes.": Answer((), True)})
        later.flush()
        return bool(known)

    assert [is_known(), is_known()] == [False, True]
    (own / "jargon.txt").write_text("yes")
    assert [is_known(), is_known()] == [False, True]
    monkeypatch.setattr(cache, "_version", lambda: b"next")
    assert not is_known()


@pytest.mark.parametrize("damage", ["noise", "cut", "entry", "table"])
def test_a_damaged_file_gives_nothing_wrong_and_is_made_again(tmp_path, damage):
    path, values = tmp_path / "v", {secret(n): b"%d" % n * 50 for n in range(200)}
    Vault(path).write(values)
    if damage in ("noise", "cut"):
        path.write_bytes(b"noise" * 999 if damage == "noise" else path.read_bytes()[:5000])
    else:
        with closing(sqlite3.connect(path)) as database, database:
            database.execute(
                "UPDATE entries SET sealed = substr(sealed, 1, 30)"
                if damage == "entry"
                else "ALTER TABLE entries DROP COLUMN day"
            )
    assert Vault(path).read(values) == {}
    Vault(path).write(values)
    assert Vault(path).read(values) == values


def test_a_place_that_cannot_be_written_is_no_error(tmp_path):
    (tmp_path / "file").touch()
    Vault(tmp_path / "file/v").write({secret(1): b"1"})
    assert Vault(tmp_path / "file/v").read([secret(1)]) == {}


def test_past_the_limit_what_was_used_longest_ago_goes(tmp_path, monkeypatch):
    monkeypatch.setattr(vault, "MOST_BYTES", 100_000)
    store = Vault(tmp_path / "v")
    for day in range(40):
        monkeypatch.setattr(vault.time, "time", lambda day=day: day * 86_400.0)
        store.write({secret((day, n)): bytes(200) for n in range(50)})
        assert store.read([secret((0, 0))])
    assert (tmp_path / "v").stat().st_size < 130_000
    assert not store.read([secret((0, 1))]) and store.read([secret((39, 1))])


WRITER = """
import hashlib, itertools, pathlib, sys
from virgola.engine.vault import Vault
for n in itertools.count():
    Vault(pathlib.Path(sys.argv[1])).write(
        {hashlib.sha256(str((n, i)).encode()).digest(): b"%d" % n * 99 for i in range(50)}
    )
    print(flush=True)
"""


def test_two_writers_that_are_killed_leave_a_sound_file(tmp_path):
    def write_and_die(_):
        command = [sys.executable, "-c", WRITER, tmp_path / "v"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            assert all(process.stdout.readline() for _ in range(20))
            process.kill()

    with ThreadPoolExecutor() as pool:
        list(pool.map(write_and_die, range(2)))
    wanted = {secret((n, i)): b"%d" % n * 99 for n in range(20) for i in range(50)}
    assert Vault(tmp_path / "v").read(wanted) == wanted
    with closing(sqlite3.connect(tmp_path / "v")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
