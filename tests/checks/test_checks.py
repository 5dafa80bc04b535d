import pytest

from support import findings_of, fixed
from virgola.checks.language import Joiners
from virgola.checks.splice import Candidate, commas, replacement, run_passes
from virgola.text.edits import apply_edits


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


def test_a_message_tells_confusable_words_apart(checker):
    [finding] = findings_of(checker, "He is taller then me.")
    assert finding.message.endswith("Change “then” to “than”. “Than” compares. “Then” tells when.")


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
