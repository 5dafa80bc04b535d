from pathlib import PurePath
from urllib.parse import quote

import pytest

from notebooks import notebook
from virgola.prose.anchors import Anchors, changed_anchors
from virgola.prose.blocks import Anchor
from virgola.prose.formats import find_format, read_blocks
from virgola.text.edits import Edit, apply_edits


def mended(name, source, old, new):
    format = find_format(PurePath(name))
    blocks = read_blocks(source, format)
    heading = next(b for b in blocks if b.anchor is Anchor.HEADING and old in b.prose.text)
    start = heading.prose.text.index(old)
    edits = Anchors(blocks, source, format).place(heading, Edit(start, start + len(old), new))
    return edits and apply_edits(source, edits)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.md", "[a](#an-@-name)\n\n## An *@* name?\n\n[b]: #an-@-name"),
        ("a.md", '# An @ `f`\n\n<a href="#an-@-f">a</a> [b](<#an-@-f> "Title")'),
        ("a.md", "An @ name\n---\n\n[[#An @ name]] `[a](#an-old-name)` [b](c.md#an-old-name)"),
        ("a.md", "# An @\n\n# An @\n\n[a](#an-@-1) [b](#an-old-one)"),
        ("a.md", "# An @ {#an-old}\n\n[a](#an-old)"),
        ("a.md", '<a id="an-old"></a>\n\n# An @\n\n[a](#an-old)'),
        ("a.rst", "An @ name\n==============\n\nSee `An @ name`_ and `it <#an-@-name>`_."),
        ("a.adoc", "== An @ name\n\n<<_an_@_name>> <<An @ name>> xref:_an_@_name[it]"),
        ("a.org", "* An @ name\n[[*An @ name][it]] [[An @ name]]"),
        ("a.ipynb", notebook("[a](#An-@-name)\n# An @ name")),
    ],
)
def test_the_links_to_a_heading_follow_its_fix(name, source):
    before, after = (source.replace("@", word) for word in ("old", "older"))
    assert mended(name, before, "old", "older") == after


@pytest.mark.parametrize(
    ("title", "link", "old", "new", "new_link"),
    [
        ("In the the box", "in-the-the-box", "the the", "the", "in-the-box"),
        ("Its here", "its-here", "Its", "It's", "its-here"),
        ("Alot more", "alot-more", "Alot", "A lot", "a-lot-more"),
        ("按装", quote("按装"), "按", "安", quote("安装")),
    ],
)
def test_a_link_changes_as_its_anchor_does(title, link, old, new, new_link):
    result = mended("a.md", f"# {title}\n[a](#{link})", old, new)
    assert result == f"# {title.replace(old, new)}\n[a](#{new_link})"


def test_only_anchors_that_change_are_named():
    old, new = "# Teh end\n# Its {#own}\n# Its here", "# The end\n# It is {#own}\n# It's here"
    assert changed_anchors(old, new, find_format(None, "markdown")) == [("teh-end", "the-end")]
