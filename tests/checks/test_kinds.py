import pytest

from support import marked_edit
from virgola.checks.kinds import kind_of


@pytest.mark.parametrize(
    ("marked", "rule"),
    [
        ("I saw[> a] dog.", "article"),
        ("She [walk>walks] home.", "agreement"),
        ("They [was>were] here.", "agreement"),
        ("We set [themselves>ourselves] up.", "agreement"),
        ("He has [went>gone].", "word-form"),
        ("Then we [go>went] home.", "tense"),
        ("It [will>would] rain.", "tense"),
        ("It is [store>stored] here.", "word-form"),
        ("Do not [using>use] it.", "word-form"),
        ("It depends [of>on] you.", "preposition"),
        ("It is better [then>than] that.", "wrong-word"),
        ("I want[> to] go.", "missing-word"),
        ("It is[ more>] better.", "extra-word"),
        ("It is the[ the>] end.", "repeated-word"),
        ("I know who [is he>he is].", "word-order"),
        ("[Its>It's] late.", "apostrophe"),
        ("So [i>I] left.", "capitalization"),
        ("I [can not>cannot] go.", "spacing"),
        ("Is it so[.>?]", "punctuation"),
        ("Then[>,] we left.", "optional-comma"),
        ("A [well known>well-known] fact.", "optional-hyphen"),
        ("We left[>.]", "final-stop"),
        ("A [big>large] house.", "rewording"),
    ],
)
def test_each_kind_of_edit_has_its_rule(checker, marked, rule):
    assert kind_of(*marked_edit(marked), checker.languages["en"]) == rule


@pytest.mark.parametrize(
    ("marked", "rule"),
    [
        ("Lui [e>è] qui.", "accent"),
        ("Ho visto [il>lo] zio.", "article"),
        ("Una casa [bello>bella].", "agreement"),
        ("Loro [parla>parlano] piano.", "agreement"),
        ("La voce [del uomo>dell'uomo].", "agreement"),
        ("Vado [in>a] Roma.", "preposition"),
        ("È [un'altro>un altro] giorno.", "apostrophe"),
    ],
)
def test_each_kind_of_italian_edit_has_its_rule(checker, marked, rule):
    assert kind_of(*marked_edit(marked), checker.languages["it"]) == rule
