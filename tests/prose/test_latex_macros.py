from pathlib import PurePath

import pytest

from support import prose_of
from virgola.prose.formats import find_format, read_blocks
from virgola.settings.schema import Settings, overlaid


@pytest.mark.parametrize(
    ("definition", "use", "expected"),
    [
        (r"\newcommand{\m}[1]{\textcolor{red}{#1}}", r"\m{red}", ["A red word."]),
        (r"\def\m#1{{\bf #1}}", r"\m{bold}", ["A bold word."]),
        (r"\NewDocumentCommand{\m}{o m}{\emph{#2}}", r"\m[a]{new}", ["A new word."]),
        (r"\newcommand{\m}[2]{\emph{#1}\index{#2}}", r"\m{new}{not to see}", ["A new word."]),
        (r"\newcommand{\m}[1]{}", r"\m{not to see}", ["A word."]),
        (r"\newcommand{\m}[1]{\texttt{#1}}", r"\m{not to see}", ["A X word."]),
        (r"\newcommand{\m}[1]{$\mathbf{#1}$}", r"\m{v}", ["A X word."]),
        (r"\newcommand{\m}[1]{Step~#1}", r"\m{one}", ["A X word.", "one"]),
        (r"\newcommand{\m}[1]{\footnote{Ann: #1}}", r"\m{Why?}", ["A word.", "Why?"]),
        (r"\newcommand{\m}[1]{\m{#1}}", r"\m{loop}", ["A X word."]),
        (r"\lstnewenvironment{e}{}{}", r"\begin{e}not to see\end{e}", ["A", "word."]),
        (r"% \newcommand{\m}[1]{#1}", r"\m{odd}", ["A X word."]),
    ],
)
def test_a_definition_shows_how_to_read_its_macro(definition, use, expected):
    source = f"{definition}\n\\begin{{document}}A {use} word.\\end{{document}}"
    assert prose_of("a.tex", source) == expected


@pytest.mark.parametrize(
    ("use", "macro", "environment"),
    [
        ("prose", ["A very old red word."], ["A", "very old red", "word."]),
        ("word", ["A \ufffc word."], ["A \ufffc word."]),
        ("skip", ["A word."], ["A", "word."]),
    ],
)
def test_the_setting_overrules_a_definition(use, macro, environment):
    earlier, _ = overlaid(Settings(), {"latex": {"skip": ["m"]}}, "user")
    settings, problems = overlaid(earlier, {"latex": {use: ["\\m", "e*"]}}, "project")
    format = find_format(PurePath("a.tex")).using(settings.latex)

    def read(text):
        source = rf"\def\m#1{{\texttt{{#1}}}}\begin{{document}}A {text} word.\end{{document}}"
        return [block.prose.text for block in read_blocks(source, format)]

    assert not problems
    assert read(r"\m{very old red}") == macro
    assert read(r"\begin{e}very old red\end{e}") == environment


@pytest.mark.parametrize(
    ("value", "words"),
    [(["m"], "must be a table"), ({"skp": []}, "'skip'"), ({"skip": "m"}, "must be a list")],
)
def test_a_wrong_setting_is_named(value, words):
    settings, [problem] = overlaid(Settings(), {"latex": value}, "here")
    assert (settings, words in problem) == (Settings(), True)
