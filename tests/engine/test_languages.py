from pathlib import PurePath

import pytest

from virgola.engine.checker import Checker
from virgola.prose.formats import find_format

EN = "The library is closed today because of the snow."
IT = "La biblioteca oggi è chiusa a causa della neve."
ZH = "今天下雪，所以图书馆不开门。"
JA = "今日は雪なので図書館は休みです。"
DE = "Die Bibliothek ist heute wegen des Schnees geschlossen."


def languages(checker, source, name="a.md", setting="auto"):
    document = checker.read(source, find_format(PurePath(name)), setting)
    return [sentence.language for sentence in document.sentences]


def test_each_paragraph_has_its_own_language(checker):
    assert languages(checker, "\n\n".join([EN, IT, DE, ZH, JA])) == ["en", "it", "zh", "ja"]


@pytest.mark.parametrize(
    "text",
    [
        DE,
        "La biblioteca está cerrada hoy por culpa de la nieve.",
        "La bibliothèque est fermée aujourd'hui à cause de la neige.",
        "A biblioteca está fechada hoje por causa da neve.",
        "Сегодня библиотека закрыта из-за снега.",
        "오늘은 눈 때문에 도서관이 문을 닫습니다.",
        "佢哋今日唔返工，因為落緊好大雨。",
    ],
)
def test_other_languages_are_left_alone(checker, text):
    assert languages(checker, f"{text}\n\nOK\n") == []


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (f"# Orari\n\n{IT}", ["it", "it"]),
        (f"# 開館時間\n\n{JA}", ["ja", "ja"]),
        (f"# 时间\n\n{ZH}", ["zh", "zh"]),
        (f"{EN}\n\n- 张伟\n- 中文", ["en"]),
        ("The word 图书馆 means a library in Chinese.", ["en"]),
        ("请先用 pip 安装 requests 这个库。", ["zh"]),
        ("Lui sono andato.", ["it"]),
        ("Teh dog.", ["en"]),
        ("Partiremo domani per lavoro, credo.", ["it"]),
        ("Era un piano medico, non lo so.", ["it"]),
        ("Come and see the dove era in Los Angeles.", ["en"]),
    ],
)
def test_short_and_mixed_text_goes_with_its_surroundings(checker, source, expected):
    assert languages(checker, source) == expected


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("a.md", f"---\nslug: a\nlang: it-IT\n---\n\nCome?\n\n{EN}", ["it"]),
        ("a.md", f"\ufeff---\r\nlang: 'it'\r\n---\r\n\r\nCome?\r\n\r\n{EN}", ["it"]),
        ("a.md", f"---\nlang: de\n---\n\n{EN}", []),
        ("a.md", f"---\nlanguage: go\n---\n\n{EN}", ["en"]),
        ("a.md", f"---\nslug: a\n---\n\nlang: de\n\n{EN}", ["en", "en"]),
        ("a.tex", f"\\usepackage[italian]{{babel}}\nCome?\n\n{EN}", ["it"]),
        ("a.tex", f"% \\usepackage[italian]{{babel}}\n{EN}", ["en"]),
        ("a.tex", f"\\usepackage[english,italian]{{babel}}\n{IT}\n\n{EN}", ["it", "en"]),
        ("a.tex", f"{EN}\n\n\\selectlanguage{{ngerman}}\n{EN}", ["en"]),
        (
            "a.tex",
            f"\\begin{{otherlanguage}}{{italian}}Come?\\end{{otherlanguage}}\n\n{EN}",
            ["it", "en"],
        ),
        ("a.tex", f"He wrote \\foreignlanguage{{ngerman}}{{{DE}}} on the door.", ["en"]),
        ("a.typ", f'#set text(lang: "it")\n\nCome?\n\n{EN}', ["it"]),
    ],
)
def test_a_document_can_declare_its_language(checker, name, source, expected):
    assert languages(checker, source, name) == expected


def test_the_setting_overrules_detection_and_the_document_the_setting(checker):
    source = "\n\n".join([EN, IT, ZH])
    assert languages(checker, source, setting="it") == ["it"]
    assert languages(checker, f"---\nlang: zh\n---\n{source}", setting="it") == ["zh"]


def test_a_quotation_does_not_end_a_japanese_sentence(checker):
    assert languages(checker, "彼は「もう帰ります。」と言いました。") == ["ja"]


def test_a_model_is_loaded_only_when_its_language_appears(caplog):
    caplog.set_level("INFO", "virgola")
    checker = Checker()
    checker.results(checker.read(ZH, find_format(PurePath("a.txt"))).sentences)
    assert [record.args[0] for record in caplog.records if "runs on" in record.msg] == [
        "zh/learner"
    ]


@pytest.mark.parametrize(
    ("source", "setting", "expected"),
    [
        (f"{EN}\n\n{IT}", "en", {"in Italian, which the setting `language` leaves out": 1}),
        (f"# Heute\n\n{DE}", "auto", {"in a language that Virgola does not check": 2}),
        (f"# import\n\n{JA}", "auto", {}),
    ],
)
def test_sentences_that_are_left_out_are_counted_by_reason(checker, source, setting, expected):
    assert checker.read(source, find_format(PurePath("a.md")), setting).left_out == expected
