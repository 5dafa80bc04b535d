"""Reading one paragraph again gives what reading the whole document would."""

from pathlib import PurePath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from virgola.errors import InputError
from virgola.prose.formats import find_format, read_blocks
from virgola.prose.limits import MAX_CHARACTERS
from virgola.prose.rereading import blocks_after
from virgola.text.edits import Edit, apply_edits

FILLER = "A river runs by the meadow, and a lantern hangs over it.\n\n" * 3
PARAGRAPHS = {
    "a.txt": ["Dear Ann\nthe river is high and the meadow is\nwet.", "- one item", "virgola: of"],
    "a.md": [
        "Some *dressed* `code` and [a link](b) :smil: here.",
        "See [lab] and [label].",
        "[label]: http://a.b",
        "- an item",
        "  an indented line",
        "```py",
        "```",
        "mport a from 'b'",
        "<!-- open",
        "shut -->",
    ],
    "a.tex": ["Some \\emp{x} and $x$ % c", "\\begin{verbati}", "\\end{verbatim}", "\\iffals a"],
    "a.typ": ["Some *bold* and #emph[x].", "/* open", "shut */", "= Title"],
}


def reread(name, source, edit):
    format = find_format(PurePath(name))
    return blocks_after(edit, source, read_blocks(source, format), format)


def read(name, source):
    return read_blocks(source, find_format(PurePath(name)))


@pytest.mark.parametrize("name", PARAGRAPHS)
@settings(max_examples=300)
@given(data=st.data())
def test_it_declines_or_agrees_with_a_whole_reading(name, data):
    parts = data.draw(st.lists(st.sampled_from(PARAGRAPHS[name]), min_size=1, max_size=5))
    ending = data.draw(st.sampled_from(["\n", "\r\n"]))
    source = "\n\n".join([*parts, FILLER]).replace("\n", ending)
    start = data.draw(st.integers(0, len(source) - len(FILLER)))
    typed = data.draw(st.sampled_from(["", " ", "e", "m", "i", "el", " also", ". ", "é"]))
    edit = Edit(start, start + data.draw(st.integers(0, 3)), typed)
    assert reread(name, source, edit) in (None, read(name, apply_edits(source, [edit])))


@pytest.mark.parametrize("name", PARAGRAPHS)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_typing_in_a_paragraph_and_at_its_end_is_not_declined(name, ending):
    source = f"{FILLER}It was late\n\n{FILLER}".replace("\n", ending)
    for at in source.index(" late"), source.index(" late") + 5:
        edit = Edit(at, at, " too")
        assert reread(name, source, edit) == read(name, apply_edits(source, [edit]))


def test_a_label_that_comes_to_match_its_definition_is_declined():
    source = f"See [lab].\n\n{FILLER}[label]: http://a.b\n"
    assert reread("a.md", source, Edit(8, 8, "el")) is None


def test_typing_past_the_limit_on_size_is_refused():
    source = FILLER.ljust(MAX_CHARACTERS, "\n")
    with pytest.raises(InputError, match="longer than the limit"):
        reread("a.txt", source, Edit(3, 3, "a"))
