"""A fix inside quotes leaves them valid, and a real parser reads the intended text."""

import json
import tomllib
from html.parser import HTMLParser

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from notebooks import notebook
from support import blocks_of
from virgola.prose.placing import place_in
from virgola.text.edits import Edit, apply_edits

TEXT = "Some old words"


def front(source):
    return yaml.safe_load(source.strip("-\n"))["title"]


def toml(source):
    return tomllib.loads(source.strip("+\n"))["title"].replace("’", "'")


def attribute(source):
    parser, found = HTMLParser(), []
    parser.handle_starttag = lambda _, attributes: found.extend(attributes)
    parser.feed(source)
    return dict(found)["alt"]


def cell(source):
    return "".join(json.loads(source)["cells"][0]["source"]).removeprefix("é ")


QUOTED = [
    ("a.md", f'---\ntitle: "{TEXT}"\n---\n', front),
    ("a.md", f"---\ntitle: '{TEXT}'\n---\n", front),
    ("a.md", f"---\ntitle: |-\n  {TEXT}\n---\n", front),
    ("a.md", f'+++\ntitle = "{TEXT}"\n+++\n', toml),
    ("a.md", f"+++\ntitle = '{TEXT}'\n+++\n", toml),
    ("a.html", f'<img alt="{TEXT}">', attribute),
    ("a.md", f"<img alt='{TEXT}'>", attribute),
    ("a.ipynb", notebook(TEXT), cell),
    ("a.ipynb", notebook(f"é {TEXT}", ensure_ascii=True, indent=None), cell),
]
UNQUOTED = [
    ("a.md", f"---\ntitle: {TEXT}\n---\n", front),
    ("a.md", f"---\n{{title: {TEXT}}}\n---\n", front),
]


def replaced(name, source, old, new):
    [block] = (block for block in blocks_of(name, source) if old in block.prose.text)
    start = block.prose.text.index(old)
    edits = place_in(block, Edit(start, start + len(old), new), source)
    return edits and apply_edits(source, edits)


@pytest.mark.parametrize(("name", "source", "parse"), QUOTED + UNQUOTED)
@given(old=st.sampled_from(TEXT.split()), new=st.text("aè'\":,?", min_size=1, max_size=3))
def test_what_parsed_before_a_fix_parses_after_it(name, source, parse, old, new):
    if result := replaced(name, source, old, new):
        before, after = source.split(old)
        assert parse(result) == TEXT.replace(old, new)
        assert result.startswith(before)
        assert result.endswith(after)
    else:
        assert (name, source, parse) in UNQUOTED
        assert not new.isalpha()


@pytest.mark.parametrize(("in_ascii", "written"), [(True, "\\u00e8"), (False, "è")])
def test_a_notebook_keeps_its_way_of_writing_accents(in_ascii, written):
    source = notebook(f"é {TEXT}", ensure_ascii=in_ascii)
    assert replaced("a.ipynb", source, "old", "è") == source.replace("old", written)
