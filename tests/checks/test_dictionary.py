import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from virgola.checks.dictionary import WORDS, Dictionary
from virgola.checks.language import MODELS, load_language
from virgola.checks.spelling import slip_cost

words = st.text("abceéq'", min_size=1, max_size=7)


@given(st.sets(words, max_size=30), words, st.integers(1, 3))
def test_no_near_word_is_overlooked(tmp_path_factory, listed, word, distance):
    folder = tmp_path_factory.getbasetemp()
    (folder / WORDS).write_text("\n".join(listed), encoding="utf-8")
    expected = {other for other in listed if OSA.distance(word, other) <= distance}
    assert set(Dictionary(folder).near(word, distance, 30)) == expected


@pytest.mark.parametrize(
    ("typed", "meant", "cost"),
    [
        ("word", "word", 0),
        ("teh", "the", 0.5),
        ("ocur", "occur", 0.4),
        ("untill", "until", 0.5),
        ("cafe", "café", 0.1),
        ("seperate", "separate", 0.7),
        ("xord", "word", 1.7),
    ],
)
def test_common_slips_are_cheap(typed, meant, cost):
    assert slip_cost(typed, meant, load_language(MODELS / "en").spelling) == pytest.approx(cost)
