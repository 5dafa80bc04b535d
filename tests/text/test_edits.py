import pytest
from hypothesis import given
from hypothesis import strategies as st

from virgola.text.edits import Edit, Span, apply_edits
from virgola.text.findings import Finding, Fix, first_fixes

TEXT = st.text("ab ", max_size=6)


@given(TEXT, TEXT, TEXT, TEXT)
def test_trimming_keeps_the_result(before, old, after, new):
    source, edit = before + old + after, Edit(len(before), len(before + old), new)
    assert apply_edits(source, [edit.trimmed(source)]) == before + new + after


def test_overlapping_edits_are_refused():
    with pytest.raises(ValueError, match="overlaps"):
        apply_edits("abcd", [Edit(0, 2, ""), Edit(1, 3, "")])


def test_first_fixes_skip_hints_and_collisions():
    def finding(rule, *edit):
        return Finding(Span(*edit[:2]), rule, "", 1.0, (Fix("", (Edit(*edit),)),), "", "")

    found = [
        finding("article", 0, 2, "x"),
        finding("spelling", 1, 3, "y"),
        finding("rewording", 4, 5, "z"),
    ]
    assert first_fixes(found) == [Edit(0, 2, "x")]
    assert first_fixes(found, hints=True) == [Edit(0, 2, "x"), Edit(4, 5, "z")]
