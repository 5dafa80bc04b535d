import pytest
from hypothesis import given
from hypothesis import strategies as st

from virgola.text.positions import LineIndex

ENCODINGS = ["utf-8", "utf-16", "utf-32"]


@given(st.text("aé字🚲\n\r\f\u2028 ", max_size=30), st.sampled_from(ENCODINGS))
def test_every_offset_comes_back(text, encoding):
    lines = LineIndex(text, encoding)
    for offset in range(len(text) + 1):
        if text[max(offset - 1, 0) : offset + 1] != "\r\n" or offset == 0:
            assert lines.offset(*lines.position(offset)) == offset


@pytest.mark.parametrize(("encoding", "column"), list(zip(ENCODINGS, [9, 4, 3], strict=True)))
def test_columns_count_code_units(encoding, column):
    assert LineIndex("a\r\n🚲é\u2028b", encoding).position(6) == (1, column)


def test_positions_past_an_end_mean_that_end():
    lines = LineIndex("ab\r\ncd")
    assert (lines.offset(0, 99), lines.offset(7, 0)) == (2, 6)
