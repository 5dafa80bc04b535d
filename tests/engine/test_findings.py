import textwrap
import unicodedata
from pathlib import PurePath

import pytest

from support import RIGHT, WRONG, findings_of, fixed, marked_edit
from virgola.checks.suggestion import Suggestion
from virgola.engine.checker import Checker
from virgola.engine.findings import collect
from virgola.engine.patterns import ignored_spans
from virgola.prose.formats import PLAIN, find_format
from virgola.settings.profile import Profile
from virgola.text.edits import Edit, Span

PARAGRAPH = (
    'The café\'s owner said "come in" and we was glad. We dont have an table at home, it broke.'
)

RESAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "curly quotes": lambda text: text.replace("'", "’").replace(' "', " “").replace('"', "”"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "hard wraps": lambda text: textwrap.fill(text, 24),
    "no-break spaces": lambda text: text.replace("we ", "we\xa0"),
}


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.tex", "a.rst"])
@pytest.mark.parametrize("resave", RESAVED.values(), ids=RESAVED)
def test_resaved_text_gives_the_same_findings(checker, name, resave):
    def summary(text):
        return [
            (f.rule, f.message, f.context, len(f.fixes)) for f in findings_of(checker, text, name)
        ]

    clean = textwrap.fill(PARAGRAPH, 60)
    assert len(summary(clean)) >= 3
    assert summary(resave(clean)) == summary(clean)


@pytest.mark.parametrize(
    ("name", "wrong", "right"),
    [
        ("a.md", "We saw **an**\n[fox](http://a.b/an).", "We saw **a**\n[fox](http://a.b/an)."),
        ("a.tex", "We saw an\\footnote{Once.} % an\nfox.", "We saw a\\footnote{Once.} % an\nfox."),
        ("a.py", "# We saw an\n# fox.\nan = 1\n", "# We saw a\n# fox.\nan = 1\n"),
        ("a.rst", "We saw a owl\n============\n", "We saw an owl\n=============\n"),
        (
            "a.rst",
            "+---------------+---+\n| We saw a owl  | b |\n+---------------+---+\n",
            "+---------------+---+\n| We saw an owl | b |\n+---------------+---+\n",
        ),
    ],
)
def test_fixes_keep_the_markup_valid(checker, name, wrong, right):
    assert fixed(checker, wrong, name) == right


@pytest.mark.parametrize(("texts", "fixes"), [(("Saving", "saving"), [1]), (("saving",), [])])
def test_an_edit_that_changes_nothing_is_not_offered(checker, texts, fixes):
    document = checker.read("saving time is good.", PLAIN)
    found = Suggestion("capitalization", Span(0, 6), 0.9, tuple(Edit(0, 6, t) for t in texts))
    outcome = collect(document, {document.sentences[0].passage: (found,)}, Profile())
    assert [len(finding.fixes) for finding in outcome.findings] == fixes


def test_a_comment_may_name_an_identifier(checker):
    comment = "# We count each adress here.\n"
    assert [finding.rule for finding in findings_of(checker, comment, "a.py")] == ["spelling"]
    assert findings_of(checker, f"{comment}adress = 1\n", "a.py") == []


def test_a_sentence_longer_than_the_window_is_checked_in_pieces(checker):
    start = "We walked " + ", ".join(
        f"past house {number} on the long road" for number in range(120)
    )
    assert fixed(checker, f"{start}, and saw an fox.").endswith("long road, and saw a fox.")


@pytest.mark.parametrize(
    ("name", "comment"),
    [
        ("a.md", "<!-- {} -->"),
        ("a.tex", "% {}"),
        ("a.rst", ".. {}"),
        ("a.typ", "// {}"),
        ("a.txt", "{}"),
        ("a.py", "# {}"),
    ],
)
def test_comments_turn_checking_off_and_on(checker, name, comment):
    off, on, next_line = (
        comment.format(f"virgola: {word}") for word in ("off", "on", "ignore-next-line")
    )
    wrong, right = (comment.format(text) if name == "a.py" else text for text in (WRONG, RIGHT))
    frame = "\n\n".join(["{0}", off, wrong, on, "{0}", next_line, wrong, "{0}\n"])
    assert fixed(checker, frame.format(wrong), name) == frame.format(right)


def test_a_switch_that_is_shown_as_code_switches_nothing(checker):
    assert findings_of(checker, f"```\n<!-- virgola: off -->\n```\n\n{WRONG}")


@pytest.mark.parametrize("settings", [{"disable": ("agreement",)}, {"ignore": (r"She \w+",)}])
def test_settings_silence_a_finding(checker, settings):
    assert findings_of(checker, WRONG)
    assert findings_of(checker, WRONG, **settings) == []


def test_higher_sensitivity_only_adds_findings(checker, example):
    text = example + (
        "\nIn the last year I make research on topic of the pollution in big city. It was very "
        "interested for me, but I have not enough time for finish all experiment which I planned."
    )
    low, normal, high = (
        set(findings_of(checker, text, sensitivity=s)) for s in ("low", "normal", "high")
    )
    assert low <= normal <= high
    assert low < high


def test_a_slow_pattern_is_dropped_and_named():
    spans, [problem] = ignored_spans([r"(a|aa)+\1\1b$", "c"], "a" * 90 + "cb")
    assert (spans, "(a|aa)+" in problem) == ([(90, 91)], True)


def test_only_a_changed_sentence_is_checked_again():
    checker = Checker()
    checker.results(checker.read("It rains. We stay in.", PLAIN).sentences)
    _, missing = checker.recall(checker.read("We stay in.\n\nIt pours. It rains.", PLAIN).sentences)
    assert missing == {"en": ["It pours."]}


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Fine. It is *very*\ngood[> and new].", "It is very good and new."),
        ("It is [very >]good.", "It is good."),
        ("It is [>*]good.", None),
        ("[Hi>]", None),
    ],
)
def test_the_sentence_after_plain_typing_is_guessed(checker, marked, expected):
    edit, source = marked_edit(marked.replace("\n", "|"))
    document = checker.read(source.replace("|", "\n"), find_format(PurePath("a.md")))
    guess = document.passage_after(edit)
    assert (guess and guess.text) == expected
