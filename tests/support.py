import re
from pathlib import PurePath

from virgola.engine.findings import collect
from virgola.prose.blocks import Kind
from virgola.prose.formats import find_format, read_blocks
from virgola.settings.profile import Profile
from virgola.settings.schema import Settings
from virgola.text.edits import Edit, apply_edits
from virgola.text.findings import first_fixes

WRONG, RIGHT = "She have two bicycles.", "She has two bicycles."


def marked_edit(marked):
    """`a [b>c] d` is the sentence `a b d`, with an edit of b to c."""
    before, old, new, after = re.fullmatch(r"(.*?)\[(.*)>(.*)\](.*)", marked).groups()
    return Edit(len(before), len(before + old), new), before + old + after


def blocks_of(name, source):
    blocks = read_blocks(source, find_format(PurePath(name)))
    return [block for block in blocks if block.kind is not Kind.REMARK]


def prose_of(name, source):
    """Each block that holds a word, with X for the stand-in."""
    texts = (block.prose.text for block in blocks_of(name, source))
    return [text.replace("\ufffc", "X") for text in texts if any(map(str.isalpha, text))]


def findings_of(checker, source, name="a.md", **settings):
    document = checker.read(source, find_format(PurePath(name)))
    return collect(
        document, checker.results(document.sentences), Profile(Settings(**settings))
    ).findings


def fixed(checker, source, name="a.md", **settings):
    return apply_edits(source, first_fixes(findings_of(checker, source, name, **settings)))
