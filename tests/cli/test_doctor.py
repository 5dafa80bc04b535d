import math
import shutil

import pytest

from mock_hub import MockHub
from virgola import __version__
from virgola.checks.language import MODELS, load_language
from virgola.inference.manifest import TRAINED
from virgola.inference.sessions import Hardware
from virgola.inference.trial import Comparison, compare
from virgola.settings.schema import Settings


def test_it_names_the_device_each_models_terms_and_where_each_setting_comes_from(
    virgola, write, user_folder, tmp_path
):
    mine, ours = user_folder / "virgola.toml", tmp_path / "virgola.toml"
    mine.write_text('dialect = "british"\nsensitivity = "low"\nwords = ["ab"]\n')
    write(
        "virgola.toml",
        'device = "cpu"\nsensitivity = "high"\nwords = ["cd"]\nterms = { "e-mail" = "email" }\n'
        '[[overrides]]\npaths = ["old/"]\ndialect = "any"\n',
    )
    status, out, _ = virgola("doctor")
    assert status == 0
    for expected in (
        f"virgola {__version__}",
        "as the `device` setting says so",
        f"Terms: {load_language(MODELS / 'en').in_edition(Settings.edition).terms}",
        f'dialect = "british"  (from {mine})',
        f'sensitivity = "high"  (from {ours})',
        f'words = ["ab", "cd"]  (from {mine} and {ours})',
        'terms = {"e-mail": "email"}',
        'overrides = [{"paths": ["old/"], "dialect": "any"}]',
        "threads = 0\n",
    ):
        assert expected in out


def test_it_downloads_nothing(virgola, tmp_path, monkeypatch):
    monkeypatch.setenv("VIRGOLA_CACHE_DIR", str(tmp_path / "cache"))
    with MockHub(tmp_path) as hub:
        hub.serve_this_process(monkeypatch)
        status, out, _ = virgola("doctor")
    assert (status, hub.requests) == (0, [])
    assert "English: 500 MB to download, by `virgola download en`" in out


def test_each_problem_is_named_and_the_rest_is_still_told(virgola, write, tmp_path, monkeypatch):
    monkeypatch.setattr("virgola.inference.cuda._failures", ["there is no NVIDIA driver"])
    write("virgola.toml", 'device = "cuda"\ndialect = "britsh"\n')
    (shutil.copytree(MODELS / "ja", tmp_path / "mine") / TRAINED).write_bytes(b"")
    status, out, _ = virgola("doctor", "--model", "mine")
    device, model, setting = (line for line in out.splitlines() if "Problem" in line)
    assert status == 2 and "no NVIDIA driver" in device and "damaged" in model
    assert "did you mean 'british'" in setting and 'dialect = "any"\n' in out


@pytest.mark.parametrize(("apart", "status"), [(0.001, 0), (0.5, 2), (math.nan, 2)])
def test_on_a_gpu_it_fails_if_the_results_differ(virgola, checker, monkeypatch, apart, status):
    checker.model("en")
    monkeypatch.setattr(Hardware, "uses_cuda", lambda _: True)
    monkeypatch.setattr("virgola.cli.doctor.compare", lambda *_: Comparison(apart, 0.1, 2, 100))
    told, out, _ = virgola("doctor")
    assert told == status and "0.100 s on CUDA and 2.000 s on the CPU" in out


def test_a_device_agrees_with_itself():
    comparison = compare(MODELS / "en", Hardware("cpu"), 3)
    assert comparison.difference == 0 and comparison.gpu_seconds > 0
