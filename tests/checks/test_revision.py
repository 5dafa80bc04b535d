from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from virgola.checks.revision import Revision
from virgola.checks.suggestion import Suggestion
from virgola.text.edits import Edit, Span, apply_edits

SENTENCE = "abcdefghijkl"


def sure(edit):
    return Suggestion("wrong-word", edit.span, 0.9, (edit,))


@st.composite
def edits_of(draw, text):
    cuts = sorted(draw(st.sets(st.integers(0, len(text)), max_size=6)))
    return [
        Edit(start, draw(st.sampled_from([start, end])), draw(st.sampled_from(["X", "YZ", ""])))
        for start, end in zip(cuts[::2], cuts[1::2], strict=False)
    ]


def test_a_second_pass_edit_moves_back_unless_it_touches_a_first():
    revision = Revision(SENTENCE, [sure(Edit(1, 2, "XYZ"))])
    assert revision.text == "aXYZcdefghijkl"
    merged = revision.merged([sure(Edit(4, 5, "!")), sure(Edit(6, 7, "?"))])
    assert [s.edits[0] for s in merged] == [Edit(1, 2, "XYZ"), Edit(4, 5, "?")]


@given(data=st.data())
def test_the_edits_of_both_passes_can_be_taken_together(data):
    first = data.draw(edits_of(SENTENCE).filter(lambda edits: apply_edits(SENTENCE, edits)))
    revision = Revision(SENTENCE, [*map(sure, first)])
    second = data.draw(edits_of(revision.text))
    merged = sorted(s.edits[0] for s in revision.merged(map(sure, second)))
    assert {*first} <= {*merged}
    assert all(a.end <= b.start for a, b in pairwise(merged))
    removed = [(Span(*e[:2]).of(revision.text), e.text) for e in second]
    assert all((e.span.of(SENTENCE), e.text) in removed for e in merged if e not in first)
