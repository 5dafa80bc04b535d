import math

import pytest

from support import findings_of, fixed
from virgola.checks.language import Calibration, Joiners
from virgola.checks.splice import Candidate, commas, replacement, run_passes
from virgola.text.edits import apply_edits


@pytest.mark.parametrize(
    ("wrong", "right", "rule"),
    [
        ("He go to school every day.", "He goes to school every day.", "agreement"),
        ("Yesterday he go to school.", "Yesterday he went to school.", "tense"),
        ("We saw an fox near the barn.", "We saw a fox near the barn.", "article"),
        ("It took a hour to get there.", "It took an hour to get there.", "article"),
        ("It is an useful tool.", "It is a useful tool.", "article"),
        ("An plot of the loss.", "A plot of the loss.", "article"),
        ("Teh dog barks.", "The dog barks.", "spelling"),
        ("Thanks alot for the help.", "Thanks a lot for the help.", "spelling"),
        ("He teached us well.", "He taught us well.", "spelling"),
        ("I want go home now.", "I want to go home now.", "missing-word"),
        ("Close the the door.", "Close the door.", "repeated-word"),
        (
            "The shop was closed, we went home.",
            "The shop was closed. We went home.",
            "comma-splice",
        ),
        ("I love this song, it is so good.", "I love this song. It is so good.", "comma-splice"),
        (
            "The price of the tickets have risen.",
            "The price of the tickets has risen.",
            "agreement",
        ),
        ("The girls enjoyed herself.", "The girls enjoyed themselves.", "agreement"),
        ("I did not recieve it.", "I did not receive it.", "spelling"),
        ("We dont know yet.", "We don't know yet.", "spelling"),
        ("It’s late and we dont know.", "It’s late and we don’t know.", "spelling"),
        ("La ragazza è andato a casa.", "La ragazza è andata a casa.", "agreement"),
        ("Al inizio era facile.", "All'inizio era facile.", "article"),
        ("È caldo, ma amo il estate.", "È caldo, ma amo l'estate.", "article"),
        ("Conta molto il sviluppo del paese.", "Conta molto lo sviluppo del paese.", "article"),
        ("Ho parlato ai studenti.", "Ho parlato agli studenti.", "article"),
        ("Lui e qui con noi.", "Lui è qui con noi.", "accent"),
        ("Il ragazo legge un libro.", "Il ragazzo legge un libro.", "spelling"),
        ("Ho mangiato un pò di pane.", "Ho mangiato un po' di pane.", "spelling"),
        ("Non sono daccordo con te.", "Non sono d'accordo con te.", "spelling"),
        ("他跑的很快。", "他跑得很快。", "particle"),
        ("我买了一个书。", "我买了一本书。", "wrong-word"),
        ("我以经吃过饭了。", "我已经吃过饭了。", "wrong-word"),
        ("毎日学校を行きます。", "毎日学校に行きます。", "particle"),
        ("駅で友だちに会た。", "駅で友だちに会った。", "word-form"),
    ],
)
def test_errors_are_named_and_fixed(checker, wrong, right, rule):
    assert [finding.rule for finding in findings_of(checker, wrong)] == [rule]
    assert fixed(checker, wrong) == right


@pytest.mark.parametrize(
    ("language", "first", "second"),
    [
        ("en", "The shop was closed", "we went home."),
        ("it", "Il negozio era chiuso", "siamo tornati a casa."),
        ("it", "Il lago è ghiacciato", "i ragazzi ci vanno a pattinare."),
    ],
)
def test_a_splice_is_offered_each_sound_repair(checker, language, first, second):
    text = f"{first}, {second}"
    [finding] = findings_of(checker, text)
    repairs = {apply_edits(text, fix.edits) for fix in finding.fixes}
    assert {f"{first}. {second.capitalize()}", f"{first}; {second}"} < repairs
    conjunctions = checker.languages[language].splice.conjunctions
    assert repairs & {f"{first}, {word} {second}" for word in conjunctions}


@pytest.mark.parametrize(
    ("sentence", "word"),
    [("We saw an ugly brwn dog.", "brown"), ("The cows sleep in the brwn.", "barn")],
)
def test_context_ranks_the_spellings(checker, sentence, word):
    [finding] = findings_of(checker, sentence, sensitivity="high")
    assert f"“{word}”" in finding.fixes[0].title


@pytest.mark.parametrize(
    "text",
    [
        "When the rain stopped, we went home.",
        "We bought apples, pears and plums.",
        "An hour later, a user wrote to us.",
        "The grey harbour has a gray color.",
        "Ask Okonkwo to run kubectl with the gRPC and YAML plugins.",
        "The tokenizer is thread-safe and serializable.",
        "The fault can only be seen if uptime reaches 104 days.",
        "Write <mask> or [SEP] in the box.",
        "Quando ha smesso di piovere, siamo tornati a casa.",
        "Dovremmo dirglielo, ma l'ho già detto all'ingegner Rossi.",
        "Congratulazioni, hai finito il corso.",
        "Studio i modelli di machine learning.",
        "Gli dei antichi erano molti.",
        "Il premio offertogli era piccolo.",
        "今天图书馆不开门。",
        "今天下雪了，图书馆不开门，我们回家吧。",
        "Der Laden war geschlossen, wir sind nach Hause gegangen.",
        "今日は図書館が休みです。",
        "# Getting started\n\n- fast\n- small and quiet",
        "| name | size |\n|---|---|\n| lamp | big |",
    ],
)
def test_sound_text_is_left_alone(checker, text):
    assert findings_of(checker, text) == []


def test_a_message_tells_confusable_words_apart(checker):
    [finding] = findings_of(checker, "He is taller then me.")
    assert finding.message.endswith("Change “then” to “than”. “Than” compares. “Then” tells when.")


def test_a_sure_error_with_an_unsure_repair_is_shown_unless_sensitivity_is_low(checker):
    text = "My friends gone."
    [finding] = findings_of(checker, text)
    assert finding.confidence < checker.languages["en"].threshold(finding.rule)
    assert findings_of(checker, text, sensitivity="low") == []


def test_calibration_keeps_the_order_and_the_ends():
    calibration = Calibration(0.5, {"tense": math.log(0.5)})
    chances = [calibration.chance("tense", confidence) for confidence in (0, 0.5, 0.8, 1)]
    assert chances == pytest.approx([0, 1 / 3, 0.5, 1])
    assert calibration.chance("article", 0.8) == 0.8


@pytest.mark.parametrize(
    ("dialect", "expected"),
    [("american", "The color of the center."), ("british", "The colour of the centre.")],
)
def test_a_chosen_dialect_is_enforced(checker, dialect, expected):
    assert fixed(checker, "The colour of the center.", dialect=dialect) == expected


@pytest.mark.parametrize(
    ("after", "expected"), [('"we', '"We'), ("iPhones", "iPhones"), ("5", "5")]
)
def test_a_full_stop_capitalises_a_word_but_not_a_name(checker, after, expected):
    edit = replacement(f"So, {after}", 2, ".", checker.languages["en"].splice)
    assert apply_edits(f"So, {after}", [edit]) == f"So. {expected}"


def test_the_likelier_pass_wins_and_builds_on_its_own_choices():
    sentence, seen = "a, b, c", []

    def choose(text, comma):
        seen.append(text)
        return [Candidate(".", 0.9 if text == "a, b. C" else 0.5)]

    decided = run_passes(
        sentence, commas(sentence), choose, Joiners(frozenset("."), frozenset(), " {}", "and")
    )
    assert seen == ["a, b, c", "a. B, c", "a, b, c", "a, b. C"]
    assert decided == {1: [Candidate(".", 0.9)], 4: [Candidate(".", 0.5)]}
