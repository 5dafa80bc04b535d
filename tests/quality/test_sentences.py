from pathlib import Path

import pytest

from support import findings_of, marked_edit
from virgola.text.edits import apply_edits
from virgola.text.findings import first_fixes

ROOT = Path(__file__).parents[2]
LINES = Path(__file__).with_name("sentences.tsv").read_text(encoding="utf-8").splitlines()
KNOWN_MISS = pytest.mark.xfail(strict=True, reason="a known miss of the shipped weights")


def rows(*outcomes):
    for outcome, rule, text in (line.split("\t") for line in LINES if not line.startswith("#")):
        if (wanted := outcome.removeprefix("missed ")) in outcomes:
            marks = KNOWN_MISS if wanted != outcome else ()
            yield pytest.param(wanted, rule, text.replace("\\n", "\n"), marks=marks, id=text)


@pytest.mark.parametrize(("outcome", "rule", "marked"), [*rows("fixed", "shown")])
def test_a_slip_is_named_and_mended(checker, outcome, rule, marked):
    edit, text = marked_edit(marked)
    [finding] = findings_of(checker, text)
    assert finding.rule == (rule or finding.rule)
    made = apply_edits(text, first_fixes([finding], hints=outcome == "shown"))
    assert made == apply_edits(text, [edit])


@pytest.mark.parametrize(("outcome", "rule", "text"), [*rows("sound")])
def test_sound_text_is_left_alone(checker, outcome, rule, text):
    assert findings_of(checker, text, disable=("consistency",)) == []


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_the_manual_draws_no_warning(checker, page):
    findings = findings_of(checker, page.read_text(encoding="utf-8"))
    assert [finding.context for finding in findings if finding.severity == "warning"] == []
