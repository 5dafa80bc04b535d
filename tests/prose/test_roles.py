from pathlib import PurePath

import pytest

from notebooks import notebook
from support import blocks_of, prose_of
from virgola.prose.formats import PLAIN, find_format, read_blocks
from virgola.prose.names import names


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.md", "# title\n\ntext\n\n- item\n\n| cell |\n|---|"),
        ("a.html", "<h2>title</h2><p>text</p><ul><li>item</ul><table><tr><td>cell</table>"),
        ("a.rst", "title\n=====\n\ntext\n\n- item\n\n+------+\n| cell |\n+------+\n"),
        (
            "a.tex",
            r"\section{title} text \begin{itemize}\item item\end{itemize}"
            r"\begin{tabular}{l}cell\end{tabular}",
        ),
        ("a.typ", "= title\ntext\n- item"),
        ("a.txt", "title\n=====\ntext\n- item"),
        ("a.adoc", "== title\n\n.title\ntext\n\n* item\n\n|===\n|cell |cell\n|===\n\ntext"),
        ("a.org", "#+title: title\n* title\ntext\n- item\n| cell |\ntext"),
        ("a.ipynb", notebook(markdown="# title\ntext\n- item", code="# comment")),
        ("a.jsx", "<><h1>title</h1><p>text</p><li>item</li></> // comment"),
        ("a.py", "# comment"),
        ("COMMIT_EDITMSG", "comment\n\ncomment"),
    ],
)
def test_a_block_says_what_it_is(name, source):
    blocks = blocks_of(name, source)
    assert blocks
    assert [block.role.name.lower() for block in blocks] == [block.prose.text for block in blocks]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.md", "| Use | ❌ **Don’t** |\n|---|---|\n| kept | gone |\n| | gone |"),
        ("a.md", "| 错误写法 | 正确 |\n|---|---|\n| gone | kept |"),
        ("a.html", "<table><tr><th>Sbagliato<th>Giusto<tr><td>gone<td>kept</table>"),
        ("a.tex", r"\begin{tabular}{ll}\hline Typo & Fix \\ gone & kept \end{tabular}"),
        ("a.rst", "====  ====\nGood  Bad\n====  ====\nkept  gone\n====  ====\n"),
        ("a.md", "| Bad | A |\n|-|-|\n| gone | b |\n\n| Bad weather | A |\n|-|-|\n| kept | b |"),
        ("a.md", "~~gone~~ <del>gone</del> <s>gone</s> kept"),
        ("a.tex", r"\sout{gone} kept"),
        ("a.adoc", "|===\n|Wrong |Right\n\n|gone |kept\n|===\n\n[.line-through]#gone# kept"),
        ("a.org", "| Wrong | Right |\n|-+-|\n| gone | kept |\n\n+gone+ kept"),
        ("a.typ", "#strike[gone] kept"),
    ],
)
def test_text_that_is_wrong_on_purpose_is_not_prose(name, source):
    prose = " ".join(prose_of(name, source))
    assert "kept" in prose
    assert "gone" not in prose


def test_names_are_the_whole_words_outside_the_prose():
    source = (
        "---\nslug: slugged\n---\n# Headed\n\nRun `Inlined` or `snake_cased` <!-- remarked -->\n"
        "[here](#headed), [there][labelled], ~~struck~~, [it](https://github.com/a/hosted) and\n"
        "[that](https://a.b/pathed).\n\n```\nfenced camelCased\n```\n"
    )
    found = names(read_blocks(source, find_format(None, "markdown")), source)
    assert found >= {"inlined", "snake_cased", "labelled", "hosted", "fenced", "camelcased"}
    assert found.isdisjoint({"slugged", "headed", "cased", "remarked", "struck", "pathed", "run"})
    assert names(read_blocks("", PLAIN), "") == set()


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.adoc", "== Headed\n\nSee <<Headed>> and xref:headed[it].\n\n----\ncoded\n----\n"),
        ("a.org", "* Headed\nSee [[*Headed][it]] and =coded=.\n"),
        ("a.ipynb", notebook(markdown="# Headed\n[See](#Headed)", code="a\ncoded()", output="see")),
    ],
)
def test_names_in_other_formats_come_from_their_code_alone(checker, name, source):
    found = checker.read(source, find_format(PurePath(name))).names
    assert "coded" in found
    assert found.isdisjoint({"headed", "see", "cells"})
