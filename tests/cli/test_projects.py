"""Includes, notebooks, anchors and text in other languages, as the command line reports them."""

import json
from pathlib import Path

import pytest

from notebooks import notebook
from virgola.cli.sources import read_text
from virgola.engine.includes import follow

SLIP, MENDED = "You will recieve a letter.\n", "You will receive a letter.\n"


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def found(virgola, *paths):
    return json.loads(virgola("check", "--format", "json", *paths)[1])["findings"]


@pytest.mark.parametrize(
    ("suffix", "include"),
    [
        *(("tex", f"\\{macro}{{in/a}}") for macro in ("input", "include", "subfile")),
        ("tex", "\\import{in/}{a.tex}\n% \\input{gone}\n\\verb|\\input{gone}|"),
        ("typ", '#include "in/a.typ"\n// #include "gone.typ"'),
        ("rst", ".. include:: in/a.rst\n\n::\n\n  .. include:: gone.rst"),
        ("adoc", ":d: in\n\ninclude::{d}/a.adoc[]\n\n----\ninclude::gone.c[]\n----"),
        ("org", '#+INCLUDE: "in/a.org"'),
    ],
)
def test_an_included_file_is_checked_once(virgola, suffix, include):
    main, part = f"main.{suffix}", f"in/a.{suffix}"
    write({main: f"{include}\n\n{include}\n", part: SLIP})
    assert virgola("check", main)[0] == 1
    for paths in [main], [part, main], ["."]:
        assert [finding["path"] for finding in found(virgola, *paths)] == [part]


def test_a_missing_file_is_named_unless_it_is_excluded(virgola):
    write({"main.tex": "\n\\input{made/table}"})
    status, _, errors = virgola("check", "main.tex")
    assert (status, "line 2 includes made/table, which does not exist" in errors) == (2, True)
    write({"virgola.toml": 'exclude = ["made/"]'})
    assert virgola("check", "main.tex")[0] == 0


def test_a_file_outside_the_project_is_named_and_not_read(virgola):
    write({"own/main.tex": "\\input{../other} \\input{link}", "other.tex": SLIP})
    Path("own/link.tex").symlink_to("../other.tex")
    status, _, errors = virgola("check", "own/main.tex")
    assert (status, errors.count("outside the project")) == (0, 2)


def test_an_included_file_past_a_limit_does_not_stop_the_others(virgola):
    write({"main.tex": "\\input{deep}\\input{a}", "deep.tex": "{" * 200, "a.tex": SLIP})
    status, output, errors = virgola("check", "main.tex")
    assert (status, "a.tex:1" in output, "deep.tex: its markup" in errors) == (2, True, True)


def test_fix_names_the_included_files_that_it_leaves(virgola):
    write({"main.tex": SLIP + "\\input{a}", "a.tex": SLIP})
    assert "a.tex: left as it is" in virgola("fix", "main.tex")[2]
    assert (Path("main.tex").read_text(), Path("a.tex").read_text()) == (
        MENDED + "\\input{a}",
        SLIP,
    )


def test_a_chapter_has_the_language_and_the_macros_of_its_document(virgola):
    main = "\\input{setup}\\begin{document}\\input{a}\\input{b}\\end{document}"
    setup = "\\usepackage[english]{babel}\\newcommand{\\hide}[1]{}"
    italian = "La biblioteca oggi è chiusa a causa della neve."
    write({"main.tex": main, "setup.tex": setup, "a.tex": f"\\hide{{{SLIP}}}", "b.tex": italian})
    status, output, _ = virgola("check", "main.tex")
    assert status == 0
    assert "Not checked: 1 sentence in Italian, which the document does not declare" in output


def test_the_latex_setting_is_used(virgola):
    write({"a.tex": f"\\own{{{SLIP}}}"})
    assert virgola("check", "a.tex")[0] == 1
    write({"virgola.toml": '[latex]\nskip = ["own"]'})
    assert virgola("check", "a.tex")[0] == 0


@pytest.mark.parametrize(
    ("files", "added", "reason"),
    [
        ({"0": "\\input{1}", "1": "\\input{0}\\input{1}"}, 1, None),
        ({str(n): f"\\input{{{n + 1}}}" for n in range(110)}, 100, "100 levels"),
        (
            {str(n): "" for n in range(1_002)}
            | {"0": "".join(f"\\input{{{n}}}" for n in range(1, 1_002))},
            1_000,
            "1,000 included files",
        ),
    ],
    ids=["cycle", "deep", "wide"],
)
def test_includes_have_limits(tmp_path, files, added, reason):
    write({tmp_path / f"{name}.tex": text for name, text in files.items()})
    reach = follow([tmp_path / "0.tex"], read_text, lambda _: False)
    assert len(reach.added) == added
    assert [reason in gap.message for gap in reach.gaps] == [True] * bool(reason)


def test_text_in_another_language_is_counted(virgola):
    write({"a.md": "Die Bibliothek ist heute geschlossen. Wir bleiben deshalb zu Hause.\n"})
    note = "Not checked: 2 sentences in a language that Virgola does not check"
    assert note in virgola("check", "a.md")[1]
    assert note in virgola("check", "--format", "json", "a.md")[2]


def test_a_notebook_is_reported_by_cell_and_fixed_in_place(virgola):
    source = notebook(SLIP, f"f()\n# {SLIP}", SLIP)
    write({"a.ipynb": source})
    assert [(f["cell"], f["cell_line"]) for f in found(virgola, "a.ipynb")] == [(1, 1), (2, 2)]
    output = virgola("check", "a.ipynb")[1]
    assert "Cell 2, line 2" in output
    assert f"fix | # {MENDED}" in output
    virgola("fix", "a.ipynb")
    assert Path("a.ipynb").read_text() == notebook(MENDED, f"f()\n# {MENDED}", SLIP)


def test_fix_mends_the_links_to_a_heading_and_names_its_anchor(virgola):
    source = f"[Go](#how-to-recieve-mail)\n\n{SLIP}\n# How to recieve mail\n"
    write({"a.md": source})
    assert "#how-to-recieve-mail becomes #how-to-receive-mail" in virgola("fix", "a.md")[2]
    assert Path("a.md").read_text() == source.replace("recieve", "receive")
