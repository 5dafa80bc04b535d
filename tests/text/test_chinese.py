import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import marked_edit
from virgola.checks.suggestion import Suggestion
from virgola.engine.locating import located
from virgola.prose.formats import PLAIN
from virgola.settings.profile import Profile
from virgola.text.chinese import Hand, simplified
from virgola.text.edits import Edit, Span, apply_edits


@given(st.text("軟體裡麵著乾妳𠮷﨑 a，🚲"))
def test_reading_as_simplified_keeps_every_offset(text):
    assert len(simplified(text)) == len(text)


@pytest.mark.parametrize(
    ("habit", "marked", "written"),
    [
        ("這裡", "我在家[理>里]等你。", "裡"),
        ("這裏", "我在家[理>里]等你。", "裏"),
        ("台北", "他住在[抬>台]中。", "台"),
        ("臺北", "他住在[抬>台]中。", "臺"),
        ("", "她的頭[法>发]很長。", "髮"),
        ("", "他[法>发]現了問題。", "發"),
    ],
)
def test_a_fix_is_in_the_writers_own_characters(habit, marked, written):
    edit, typed = marked_edit(marked)
    assert Hand(habit + typed).edit(edit, typed).text == written


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("這個軟[體>件]很好。", True),
        ("他的網[路>络]很慢。", True),
        ("他[門>们]的軟體很好。", False),
    ],
)
def test_a_regional_word_is_no_slip(marked, expected):
    edit, typed = marked_edit(marked)
    assert Hand(typed).is_regional(edit, typed) is expected


def test_a_finding_shows_and_mends_the_text_as_it_was_typed(checker):
    source = "今天下雪，他門都不去圖書館。"
    document = checker.read(source, PLAIN)
    [sentence] = document.sentences
    suggestion = Suggestion("wrong-word", Span(6, 7), 1.0, (Edit(6, 7, "们"),))
    finding = located(suggestion, sentence, document, Profile())
    assert sentence.passage == ("zh", "今天下雪，他门都不去图书馆。")
    assert apply_edits(source, finding.fixes[0].edits) == source.replace("門", "們")
    assert (finding.text, "們" in finding.message, "们" in finding.message) == ("門", True, False)
