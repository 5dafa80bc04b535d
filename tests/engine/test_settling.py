import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import marked_edit
from virgola.engine.settling import Moves, Settling, settled
from virgola.text.edits import Edit, Span, apply_edits
from virgola.text.findings import Finding, Fix


def finding(edit, likely=False):
    return Finding(edit.span, "wrong-word", "", 1.0, (Fix("", (edit,)),), "", "", likely)


@pytest.mark.parametrize(
    ("first", "second", "lasts"),
    [
        ("It ha[ve>s] gone", "It ha[s>ve] gone", False),
        ("He rec[ie>ei]ve it", "He receive[>s] it", False),
        ("Go [to >]home", "Go[> to] home", False),
        ("Go [>to ]bed", "Go [to >]bed", False),
        ("Two dog[s>] ran", "Two [d>l]og ran", False),
        ("So[>,] we left", "So[,>] we left", False),
        ("他跑[的>得]快", "他跑[得>地]快", False),
        ("他跑[的>得]快", "他[跑>走]得快", True),
        ("Howev[a>e]r we left", "However[>,] we left", True),
        ("An [c>b]at sat", "A[n>] bat sat", True),
    ],
)
def test_a_fix_is_made_unless_a_second_one_would_change_it(first, second, lasts):
    (edit, text), (later, fixed) = marked_edit(first), marked_edit(second)
    check = {fixed: [finding(later)]}.__getitem__
    expected = ([edit], []) if lasts else ([], [finding(edit)])
    assert settled(text, [finding(edit)], check) == expected
    assert settled(text, [finding(edit)], lambda _: [finding(later, likely=True)]) == ([edit], [])


def test_no_fix_is_made_in_a_sentence_that_could_not_be_checked_again():
    first, second = Edit(3, 7, "has"), Edit(18, 21, "")
    settling = Settling("It have gone. Go to to", [finding(first), finding(second)])
    settling.learn([], unchecked=[Span(13, 17)])
    assert settling.on_trial == "It has gone. Go to to"
    settling.learn([])
    assert (settling.on_trial, settling.edits, settling.held) == (None, [first], [])


@given(st.lists(st.tuples(*(st.text("ab", min_size=least, max_size=3) for least in (1, 0, 0)))))
def test_what_was_kept_and_what_was_written_are_found_after_the_edits(parts):
    text, edits, kept = "", [], []
    for same, old, new in parts:
        kept.append(Span(len(text), len(text + same)))
        edits.append(Edit(len(text + same), len(text + same + old), new))
        text += same + old
    moves, fixed = Moves(edits), apply_edits(text, edits)
    pieces = [
        p
        for span, edit in zip(kept, edits, strict=True)
        for p in (moves.span(span), moves.written(edit))
    ]
    assert [piece.of(fixed) for piece in pieces] == [
        t for same, _, new in parts for t in (same, new)
    ]
