import numpy as np
import pytest

from virgola.inference.decoding import Correction, Step, correct

SENTENCES = [
    "She have two bicycle and ride they to the work every days.",
    "The shop was closed, we went home.",
    "Nothing is wrong with this sentence.",
    "I want go to to the the park 🚲 with \ufffc.",
    "Something are wrong with this sentence.",
    "a",
]


def actions(corrections):
    return [[(step.token, step.source) for step in c.steps] for c in corrections]


def test_draft_and_verify_equals_greedy_decoding(checker):
    drafted = correct(checker.model("en"), SENTENCES)
    assert actions(drafted) == actions(correct(checker.model("en"), SENTENCES, lookahead=0))
    assert len(list(drafted[0].changes())) > 1


def test_a_result_does_not_depend_on_the_batch(checker):
    together = correct(checker.model("en"), SENTENCES)
    alone = [correct(checker.model("en"), [sentence])[0] for sentence in SENTENCES]
    assert len(together[2].offsets) == len(together[4].offsets)
    assert actions(together) == actions(alone)
    for a, b in zip(together, alone, strict=True):
        np.testing.assert_allclose(a.offsets, b.offsets, atol=1e-5)


@pytest.mark.parametrize(("spared", "doubt"), [(0.09, 0.95), (0.9, 0.5), (1.0, 0.5)])
def test_a_change_is_surer_if_a_later_word_would_have_to_change_without_it(checker, spared, doubt):
    tokens = checker.model("en").vocabulary.encode("that ideas")
    those = Step(0, None, 0.5, 0.5, plain=0.5)
    ideas, end = (Step(tokens.ids[at], at, 0.9, 1, plain=0.9) for at in (2, 3))
    correction = Correction(tokens, np.zeros(0), [those, ideas, end], {1: [1.0, spared]})
    assert [change.doubt for change in correction.changes()] == [pytest.approx(doubt)]


def test_the_screen_passes_sound_sentences_and_changes_no_other(checker):
    sound = [
        "The museum was founded in 1887, and it now holds one of the largest collections of maps"
        " and charts in the country.",
        "We will meet again on Friday, when the results of the second survey should be ready.",
        "The river rises in the northern hills and flows south for two hundred miles, passing"
        " through three cities before it reaches the sea.",
        "Each request is sent to the server, which checks the password and returns a token that"
        " the client can use for the next hour.",
    ]
    wrong = ["The children played the garden all day.", "We will meeting again on Friday."]
    screened, whole = (
        correct(checker.model("en"), sound + wrong, screened=on) for on in (True, False)
    )
    passed = [not correction.steps for correction in screened]
    assert sum(passed[:4]) >= 3 and passed[4:] == [False, False]
    assert actions(screened) == [a * (not p) for a, p in zip(actions(whole), passed, strict=True)]
    assert [any(c.changes()) for c in whole] == [False] * 4 + [True] * 2


@pytest.mark.parametrize(
    ("words", "goes_on"),
    [("under the", False), ("under the the", True), ("under the under the", True)],
)
def test_a_repeat_goes_on_whatever_the_screen_says(checker, monkeypatch, words, goes_on):
    model = checker.model("en")
    stage = model.stage

    def doubting_nothing(*arguments):
        states, doubts = stage(*arguments)
        return [states, np.full_like(doubts, -99)]

    monkeypatch.setattr(model, "stage", doubting_nothing)
    [correction] = correct(model, [f"The cat slept {words} table."])
    assert any(correction.changes()) == goes_on


def test_the_screen_lets_a_short_sentence_go_on_with_a_doubt_that_a_long_one_leaves_with(
    checker, monkeypatch
):
    model = checker.model("en")
    stage = model.stage

    def doubting_at_the_level(*arguments):
        states, doubts = stage(*arguments)
        return [states, np.zeros_like(doubts)]

    monkeypatch.setattr(model, "stage", doubting_at_the_level)
    short, long = correct(model, ["We left.", "We left" + " and they left" * 10 + "."])
    assert short.steps
    assert not long.steps


def test_text_that_spells_a_special_token_is_plain_text(checker):
    vocabulary, text = checker.model("en").vocabulary, "Use <mask>, </s> and [SEP]."
    _, *inner, last = vocabulary.encode(text).ids
    assert not {vocabulary.mask, last} & set(inner)
    assert vocabulary.decode(inner) == f" {text}"


def test_tokens_that_change_places_are_one_change(checker):
    tokens = checker.model("en").vocabulary.encode("I know what is it now")
    steps = [Step(tokens.ids[at], at, 0.9, 1, plain=0.9) for at in (1, 2, 3, 5, 4, 6, 7)]
    [change] = Correction(tokens, np.zeros(0), steps).changes()
    assert (change.start, change.end) == (4, 6)
    assert [step.source for step in change.generated] == [5, 4]
