import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import findings_of, marked_edit
from virgola.checks.unspaced import kind_of


@pytest.mark.parametrize(
    ("code", "marked", "rule"),
    [
        ("zh", "他跑[的>得]很快。", "particle"),
        ("zh", "我[带>戴]眼镜。", "wrong-word"),
        ("zh", "他[>是]学生。", "missing-word"),
        ("zh", "他[可能>]似乎来了。", "extra-word"),
        ("zh", "我们[我们>]走吧。", "repeated-word"),
        ("zh", "[都我们>我们都]来了。", "word-order"),
        ("zh", "下雨了[>，]我们走吧。", "optional-comma"),
        ("zh", "你好吗[。>？]", "punctuation"),
        ("zh", "我们走吧[>。]", "final-stop"),
        ("ja", "学校[を>が]始まる。", "particle"),
        ("ja", "大き[い>く]なった。", "word-form"),
        ("ja", "[以外>意外]と高い。", "wrong-word"),
    ],
)
def test_each_kind_of_edit_has_its_rule(checker, code, marked, rule):
    assert kind_of(*marked_edit(marked), checker.languages[code]) == rule


@pytest.mark.parametrize("frame", ["他跑的{}很快，我们{}都都追不上。", "私は{}学校を{}行くます。"])
@given(st.lists(st.text("Ａb1 ｶ😀𠮷…“”（）,?㈱", max_size=3), min_size=2, max_size=2))
def test_fixes_keep_the_writers_own_characters(checker, frame, odd):
    source = frame.format(*odd)
    for finding in findings_of(
        checker, source, "a.txt", sensitivity="high", disable=("consistency",)
    ):
        for edit in (edit for fix in finding.fixes for edit in fix.edits):
            assert not set(edit.span.of(source) + edit.text) & set("Ａb1 ｶ😀…“”（）,?㈱[#<")
