"""For every format: ranges map back exactly, and a fix leaves all other characters alone."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import blocks_of
from virgola.errors import InputError
from virgola.prose.placing import place
from virgola.text.edits import Edit, apply_edits

# For each format: the frame of a paragraph, a line break inside it, and ways to dress a word.
MARKUP = {
    "a.txt": ("{}\n", "\n", ["({})", "“{}”"]),
    "a.md": (
        "> {}\n",
        "\n> ",
        ["*{}*", "**{}**", "[{}](http://a.b)", "<b>{}</b>", "`c` {}", "&amp; {}"],
    ),
    "a.tex": (
        "\\begin{{quote}}\n{}\n\\end{{quote}}\n",
        " % c\n",
        ["\\emph{{{}}}", "$x$ {}", "{{\\bf {}}}", "{}\\label{{l}}"],
    ),
    "a.rst": (".. note:: {}\n", "\n   ", ["*{}*", "``c`` {}", "`{} <http://a.b>`_"]),
    "a.html": (
        "<p>{}</p>\n",
        "\n  ",
        ["<em>{}</em>", "&amp; {}", '<a href="b">{}</a>', "<code>c</code> {}"],
    ),
    "a.typ": ("- {}\n", "\n  ", ["*{}*", "_{}_", "#emph[{}]", "$x$ {}"]),
    "a.adoc": ("NOTE: {}\n", "\n", ["*{}*", "_{}_", "`c` {}", "https://a.b[{}]", "<<a,{}>>"]),
    "a.org": ("- {}\n", "\n  ", ["*{}*", "/{}/", "~c~ {}", "[[https://a.b][{}]]"]),
    "a.ipynb": (
        '{{"cells": [{{"cell_type": "markdown", "source": ["{}"]}}]}}\n',
        '\\n",\n "',
        ["*{}*", '\\"{}\\"', "\\u00e0 {}"],
    ),
    "a.qmd": ('---\nabstract: "{}"\n---\n', "\n  ", ["*{}*", '\\"{}\\"']),
    "a.jsx": ("const a = <p>{}</p>;\n", "\n  ", ["<b>{}</b>", "{{c}} {}", "<A b={{c}}>{}</A>"]),
    "a.php": ("<?php f(); ?><p>{}</p>\n", "\n  ", ["<b>{}</b>", "<?= $c ?> {}"]),
    "COMMIT_EDITMSG": ("Do\n\n{}\n# c\n", "\n", ["`c` {}"]),
    "a.py": ('def f():\n    """{}\n    """\n', "\n    ", ["``c`` {}", "*{}*"]),
    "a.js": ("/**\n * {}\n */\n", "\n * ", ["{{@link c}} {}", "`c` {}"]),
    "a.rs": ("/// {}\nfn f() {{}}\n", "\n/// ", ["**{}**", "[{}](c)"]),
}
WORDS = ["lantern", "meadow", "river", "café", "🚲"]
SIGNS = [
    *"*_`$%#<>[]{}()\\/|:=-+!&\"' \n\n",
    "a",
    "é",
    "\r\n",
    "begin{a}",
    "\\end{a}",
    ".. ",
    "```",
    "<p>",
    "|===\n",
    "----",
    "#+",
]


@st.composite
def documents(draw, name):
    frame, wrap, dresses = MARKUP[name]
    words = ["river", *draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6))]
    dressed = [
        draw(st.sampled_from(["{}", *dresses])).format(w) if w.isalpha() else w for w in words
    ]
    text = "Some" + "".join(
        draw(st.sampled_from([" ", " ", "  ", wrap])) + word for word in dressed
    )
    source = draw(st.sampled_from(["", "\ufeff"])) + frame.format(text + " end.")
    return source.replace("\n", draw(st.sampled_from(["\n", "\r\n"]))), [
        w for w in words if w.isalpha()
    ]


def main_block(name, source):
    return max(blocks_of(name, source), key=lambda block: len(block.prose)).prose


def found_words(text):
    return list(re.finditer("lantern|meadow|river|café", text))


@pytest.mark.parametrize("name", MARKUP)
@given(data=st.data())
def test_ranges_map_back_exactly(name, data):
    source, words = data.draw(documents(name))
    prose = main_block(name, source)
    assert [match[0] for match in found_words(prose.text)] == words
    assert [prose.source_span(*m.span()) for m in found_words(prose.text)] == [
        m.span() for m in found_words(source)
    ]


@pytest.mark.parametrize("name", MARKUP)
@given(data=st.data())
def test_replacing_a_word_changes_that_word_alone(name, data):
    source, words = data.draw(documents(name))
    prose, i = main_block(name, source), data.draw(st.integers(0, len(words) - 1))
    new = data.draw(st.sampled_from(["stone", words[i] + "s", "un" + words[i], words[i].title()]))
    edits = place(prose, Edit(*found_words(prose.text)[i].span(), new), source)
    assert apply_edits(source, edits) == apply_edits(
        source, [Edit(*found_words(source)[i].span(), new)]
    )


@pytest.mark.parametrize("name", MARKUP)
@given(data=st.data())
def test_any_fix_reads_as_intended_and_keeps_every_sign_of_markup(name, data):
    source, _ = data.draw(documents(name))
    prose = main_block(name, source)
    start, end = data.draw(st.sampled_from(found_words(prose.text))).span()
    options = [Edit(end, end, ","), Edit(end, end, " old")]
    options += [Edit(start - 1, end, "")] * (prose.text[start - 1] == " ")
    edit = data.draw(st.sampled_from(options))
    if edits := place(prose, edit, source):
        result = apply_edits(source, edits)
        assert main_block(name, result).text == apply_edits(prose.text, [edit])
        assert re.sub(r"[^\W_]|[\s,]", "", result) == re.sub(r"[^\W_]|[\s,]", "", source)
    else:
        assert not edit.text  # Only a deletion can be impossible: it would empty its markup.


@pytest.mark.parametrize("name", MARKUP)
@given(st.lists(st.sampled_from(SIGNS), max_size=25).map("".join))
def test_any_jumble_of_markup_is_read_in_order(name, source):
    try:
        blocks = blocks_of(name, MARKUP[name][0].format(source))
    except InputError:
        return
    assert all(list(block.prose.starts) == sorted(block.prose.starts) for block in blocks)


@pytest.mark.parametrize(
    ("name", "source", "old", "new", "expected"),
    [
        ("a.js", "// in the\n// the box", "the the", "the", "// in\n// the box"),
        ("a.md", "in *the big* box", "in the", "in", "in *big* box"),
        ("a.md", "> late,\n> *we* left", ", we", ". We", "> late.\n> *We* left"),
        ("a.md", "If *so* we go", "so", "so,", "If *so*, we go"),
        ("a.txt", "an every\nday job", "every day", "everyday", "an everyday job"),
        ("a.rst", "an every *day* job", "every day", "everyday", None),
        ("a.md", "in *the* box", "in the", "in", None),
    ],
)
def test_fixes_go_around_markup(name, source, old, new, expected):
    prose = main_block(name, source)
    start = prose.text.index(old)
    edits = place(prose, Edit(start, start + len(old), new), source)
    assert (edits and apply_edits(source, edits)) == expected
