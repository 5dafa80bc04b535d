import shutil

import pytest

from support import marked_edit
from virgola.checks.forms import check_forms
from virgola.checks.language import MODELS, languages_in, load_language
from virgola.engine.wording import worded
from virgola.errors import ModelError
from virgola.text.edits import apply_edits
from virgola.text.findings import RULES

LANGUAGES = languages_in(MODELS)
FORMS = [(code, form) for code, language in LANGUAGES.items() for form in language.forms]


@pytest.mark.parametrize(("code", "example"), [(c, e) for c, form in FORMS for e in form.examples])
def test_the_examples_of_the_fixed_forms(code, example):
    edit, text = marked_edit(example) if "[" in example else (None, example)
    edits = [suggestion.edits[0] for suggestion in check_forms(LANGUAGES[code], text)]
    assert apply_edits(text, edits) == apply_edits(text, filter(None, [edit]))


def test_each_form_has_a_rule_an_example_and_its_reasons():
    for code, form in FORMS:
        assert form.rule in RULES and "[" in form.examples[0]
        assert {*form.reason} == {code, "en"}


def test_a_form_that_would_match_everywhere_is_refused(tmp_path):
    shutil.copy(MODELS / "zh/language.toml", tmp_path)
    (tmp_path / "forms.toml").write_text('[[forms]]\nrule = "particle"\nreason.en = "Wrong"\n')
    with pytest.raises(ModelError, match=r"forms\.toml is unusable"):
        load_language(tmp_path)


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        ("auto", "e vuole l’apostrofo, non l’accento. Sostituisci «pò» con «po'»."),
        ("en", "takes an apostrophe, not an accent. Change “pò” to “po'”."),
        ("zh", "撇号缺失或位置不对。把“pò”改为“po'”。"),
        ("ja", "位置が違います。「pò」を「po'」に直す。"),
    ],
)
def test_a_message_gives_the_reason_in_the_readers_language(messages, expected):
    [found] = check_forms(LANGUAGES["it"], "Aspetta un pò.")
    assert worded(found, "Aspetta un pò.", LANGUAGES["it"], messages)[0].endswith(expected)


def test_a_fix_of_a_space_alone_says_so():
    [found] = check_forms(LANGUAGES["it"], "Serve un' idea.")
    assert worded(found, "Serve un' idea.", LANGUAGES["it"], "en")[1] == ["Remove the space"]
