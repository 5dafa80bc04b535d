import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import marked_edit
from virgola.checks.keystrokes import is_stray, keystrokes_at
from virgola.checks.retyping import homophones_at
from virgola.text.edits import Span, apply_edits


def readings(checker, code, text, start, end):
    edits = homophones_at(checker.languages[code], text, Span(start, end))
    return [apply_edits(text, [edit]) for edit in edits]


def test_a_doubted_character_is_tried_as_others_of_its_sound(checker):
    tried = readings(checker, "zh", "请在说一遍", 1, 2)
    assert "请再说一遍" in tried
    assert "请在说一遍" not in tried


def test_a_doubted_kanji_is_converted_again_with_its_whole_word(checker):
    tried = readings(checker, "ja", "調査の対称です", 4, 5)
    assert {"調査の対象です", "調査の対照です"} <= {*tried}
    assert "調査の対小です" not in tried


def test_a_language_with_no_table_has_no_homophones(checker):
    assert readings(checker, "en", "their", 0, 5) == []


@pytest.mark.parametrize("code", ["zh", "ja"])
@given(st.text("対称以外在的す😀a", min_size=1, max_size=8), st.data())
def test_a_homophone_changes_something_inside_the_text(checker, code, text, data):
    at = data.draw(st.integers(0, len(text) - 1))
    for edit in homophones_at(checker.languages[code], text, Span(at, at + 1)):
        assert 0 <= edit.start <= edit.end <= len(text)
        assert edit.span.of(text) != edit.text


@pytest.mark.parametrize(
    ("marked", "stray"),
    [
        ("パッケ[>ー]ジ", False),
        ("キ[ヤ>ャ]ッシュ", False),
        ("す[く>ぐ]に", False),
        ("した[た>]とき", False),
        ("され[いて>てい]る", False),
        ("ことで[を>]定義", True),
        ("よろし[こ>く]", True),
    ],
)
def test_each_slip_of_one_key_is_tried(checker, marked, stray):
    edit, text = marked_edit(marked)
    tried = keystrokes_at(checker.languages["ja"], text, Span(0, len(text)))
    assert apply_edits(text, [edit]) in [apply_edits(text, [each]) for each in tried]
    assert is_stray(edit, text) == stray


@given(st.text("ああっアー漢😀a1、", max_size=5))
def test_a_keystroke_changes_kana_alone_and_each_gives_another_text(checker, text):
    language = checker.languages["ja"]
    edits = [*keystrokes_at(language, text, Span(0, len(text)))]
    assert len({text, *(apply_edits(text, [edit]) for edit in edits)}) == len(edits) + 1
    assert {key for e in edits for key in e.span.of(text) + e.text} <= {*"".join(language.keys)}
