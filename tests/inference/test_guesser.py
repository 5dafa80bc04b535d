import py3langid
import pytest

from virgola.inference import guesser

TEXTS = ["Ieri ho visto un uomo con i suoi amici.", "Das ist nicht mein Fahrrad.", "1", "é\ud800"]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VIRGOLA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def assert_guesses_as_py3langid():
    guess = guesser._guesser.__wrapped__()
    assert [guess(text) for text in TEXTS] == [py3langid.classify(text)[0] for text in TEXTS]


def test_the_unpacked_model_guesses_the_same_and_is_made_again_if_damaged(cache):
    assert_guesses_as_py3langid()
    [table] = cache.glob("langid-*/moves.npy")
    table.write_bytes(b"damaged")
    assert_guesses_as_py3langid()


def test_no_cache_is_needed(cache):
    cache.write_text("A file stands in the folder's place.")
    assert_guesses_as_py3langid()
