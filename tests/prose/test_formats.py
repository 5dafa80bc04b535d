import re

import pytest

from support import prose_of
from virgola.errors import InputError
from virgola.prose.formats import FORMATS

READINGS = [
    ("a.txt", "One line\nwraps here.\n\nNext.", ["One line wraps here.", "Next."]),
    ("a.txt", "Notes\nThe meeting began at nine.", ["Notes", "The meeting began at nine."]),
    ("a.txt", "Title\n=====\n- one\n  more\n2. two", ["Title", "one more", "two"]),
    ("a.txt", "Mail a@b.org, run --all or read a/b/c.txt.", ["Mail X, run X or read X."]),
    ("A.MD", "\ufeff---\r\nk: v\r\n---\r\nA *b*\r\n**c** &amp; `d`.", ["A b c & X."]),
    ("a.md", "> One\n> [two](http://x.y) [three][r]<b>!</b>", ["One two three!"]),
    ("a.md", "| A b | C |\n|---|---|\n| $x$ d | e |", ["A b", "C", "X d", "e"]),
    (
        "a.md",
        "It is[^1] so^[An aside.] [@a; @b].\n\n[^1]: Note.",
        ["It is so [1].", "An aside.", "Note."],
    ),
    ("a.md", "See [[Page]] and [[Page|this one]].", ["See X and this one."]),
    (
        "a.md",
        '!!! note "T"\n    Body\n    text.\n\n:::tip\nMore.\n:::',
        ["T", "Body text.", "More."],
    ),
    ("a.md", "> [!NOTE]\n> Body.\n\n```{note}\nUse {ref}`a`.\n```", ["Body.", "Use X."]),
    ("a.md", "Press <kbd>Ctrl C</kbd>.\n\n<p>Or **not**.</p>", ["Press X.", "Or not."]),
    ("a.md", "$$\na\n\nb\n$$\n\n    code here\n\n```\nmore code\n```", []),
    ("a.mdx", "import A from 'a';\n\n<A b={{c: 'd e'}}>\nSay {f + 1} now.\n</A>", ["Say X now."]),
    ("a.tex", "So \\[ \\left\\{ x \\right. \\] and \\[ y. \\]", ["So X and X."]),
    ("a.qmd", "# Head {#id}\n\nA [span]{.x} {{< var y >}} here.", ["Head", "A span X here."]),
    (
        "a.tex",
        "\\section{Head}\nA \\emph{b \\textbf{c}}~\\cite[p.~1]{k} % no\nd.",
        ["Head", "A b c [1] d."],
    ),
    (
        "a.tex",
        "A\\footnote{Note.} caf\\'e, ``b'' 5\\% \\ours{} $x$.",
        ["A café, “b” 5% X X.", "Note."],
    ),
    ("a.tex", "So\n\\begin{align} a &= b, \\end{align}\nas \\verb|%| is.", ["So X, as X is."]),
    (
        "a.tex",
        "\\title{T}\\def\\a{no no no}\n\\begin{document}\nText.\n\\end{document}",
        ["T", "Text."],
    ),
    ("a.tex", "\\begin{tabular}{ll} a & b \\\\ c & d \\end{tabular}", ["a", "b", "c", "d"]),
    ("a.rst", "Head\n====\n\nA *b* ``c`` `d <e>`_ :mod:`f`::\n\n    no\n", ["Head", "A b X d X:"]),
    ("a.rst", ".. note:: One\n   two.\n\n.. code:: py\n\n   no no\n\n.. remark\n", ["One two."]),
    ("a.rst", "+-----+---+\n| a b | c |\n| d   |   |\n+-----+---+\n", ["a b d", "c"]),
    ("a.rst", "===  ===\na b  c\n===  ===\n", ["a b", "c"]),
    (
        "a.html",
        "<h1>A</h1><p>B <i>c</i>&nbsp;<code>d e</code><script>f g</script></p>",
        ["A", "B c X"],
    ),
    (
        "a.typ",
        "#set a(b: 1)\n= Head\nA *b* $c$ #emph[d]#footnote[E.] #f(1). // no",
        ["Head", "A b X d X.", "E."],
    ),
    ("COMMIT_EDITMSG", "fix(a): Do it\n\nWhy\nso.\n\nSigned-off-by: A\n# No", ["Do it", "Why so."]),
    (
        "a.py",
        '"""One\n    two.\n\n    >>> no no\n    """\nx = "no"  # three\n# y = 1\n',
        ["One two.", "three"],
    ),
    (
        "a.py",
        'def f():\n  """Do.\n\n  Args:\n      a (int): One\n          two.\n  """',
        ["Do.", "One two."],
    ),
    (
        "a.js",
        "/**\n * One\n * two.\n * @param {a} b - Three.\n */\n// eslint-disable x",
        ["One two.", "Three."],
    ),
    (
        "a.rs",
        "/// One\n/// two.\n/// ```\n/// no no\n/// ```\nlet a; // b\n/* c */",
        ["One two.", "b", "c"],
    ),
    (
        "a.c",
        "#include <a.h>\n// One\n// two.\nint a; // three\n// four\n",
        ["One two.", "three", "four"],
    ),
]

HALF_TYPED = [
    *(
        ("a.md", typed)
        for typed in ("```py\nx", "<!-- a", "*a [b](c", "<div", "$$", "`a", "<code>")
    ),
    *(
        ("a.tex", typed)
        for typed in (
            "$a",
            "\\[ a",
            "\\cite{a",
            "\\begin{verbatim}\na",
            "\\begin{x",
            "}",
            "\\end{itemize}",
        )
    ),
    *(("a.rst", typed) for typed in ("*a ``b `c", ".. note:", "+---+--")),
    *(("a.html", typed) for typed in ('<a href="b', "<!-- a", "<script>", "<pre>")),
    *(("a.adoc", typed) for typed in ("----\nx", "*a `b", "footnote:[a", "|===", "////")),
    *(("a.org", typed) for typed in ("#+begin_src py\nx", "[[a", "=a", ":PROPERTIES:")),
    *(("a.typ", typed) for typed in ("$a", "#f(a,", "```py\nx", "*a", "#f[a", "`a")),
]


@pytest.mark.parametrize(("name", "source", "expected"), READINGS)
def test_prose_is_told_from_markup(name, source, expected):
    assert prose_of(name, source) == expected


@pytest.mark.parametrize(("name", "typed"), HALF_TYPED)
def test_half_typed_markup_hides_nothing_else(name, typed):
    prose = " ".join(prose_of(name, f"It comes before.\n\n{typed}\n\nIt comes after.\n"))
    assert "It comes before." in prose
    assert "It comes after." in prose


def test_a_half_typed_fence_is_not_closed_by_a_later_block():
    assert prose_of("a.md", "```py\nx\n\nBetween.\n\n```js\ny\n```\n\nAfter.") == [
        "Between.",
        "After.",
    ]


@pytest.mark.parametrize("format", [f for f in FORMATS if f.lexer], ids=lambda f: f.lexer)
def test_every_programming_language_gives_its_comments(format):
    comments = (
        "// It is\n// here.\n",
        "# It is\n# here.\n",
        "-- It is\n-- here.\n",
        "/* It is here. */\n",
        "(* It is here. *)\n",
        *(f"{marker} It is\n{marker} here.\n" for marker in ";%!"),
    )
    name, opening = (
        re.sub(r"^\.", "a.", format.names.split()[0]),
        "<?php\n" * (format.lexer == "php"),
    )
    assert ["It is here."] in [prose_of(name, opening + comment) for comment in comments]


@pytest.mark.parametrize(
    ("name", "source", "reason"),
    [
        ("a.txt", "a" * 2_000_001, "2,000,000 characters"),
        ("a.md", "a\0b", "NUL"),
        ("a.md", "> " * 20_000, "100 levels"),
        ("a.tex", "{" * 20_000, "100 levels"),
        ("a.rst", "- " * 20_000 + "a", "100 levels"),
        ("a.html", "<div>" * 20_000, "100 levels"),
        ("a.typ", "#f[" * 20_000, "100 levels"),
        ("a.adoc", "a" * 2_000_001, "2,000,000 characters"),
        ("a.adoc", "".join("=" * n + "\n\n" for n in range(4, 200)), "100 levels"),
        ("a.ipynb", "[" * 20_000, "100 levels"),
        ("a.ipynb", '{"cells": [', "not valid JSON"),
        ("a.ipynb", '{"worksheets": []}', "format 4"),
        ("a.md", "---\na: " + "[" * 200 + "\n---\n", "100 levels"),
        ("a.jsx", "<a>\n" * 200 + "</a>\n" * 200, "100 levels"),
        ("a.js", "a;" * 20_000, "10,000 characters"),
    ],
    ids=lambda value: value[:12],
)
def test_input_past_a_limit_is_refused_with_the_limit(name, source, reason):
    with pytest.raises(InputError, match=reason):
        prose_of(name, source)
