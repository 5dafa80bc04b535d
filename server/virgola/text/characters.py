"""The characters that the models read in place of the writer's."""

import re

STAND_IN = "\ufffc"
"""Takes the place of code, maths or a citation. It reads as any word, and is never edited."""

UNKNOWN = "\ufffd"
"""Reads as the vocabulary's unknown token."""

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_PLAIN = str.maketrans(dict.fromkeys("‘’‚‛ʼ´", "'") | dict.fromkeys("“”„‟«»", '"') | {"‑": "-"})


def plain(text: str) -> str:
    """Straighten quotes and hyphens, one character for one, so that offsets still hold."""
    return text.translate(_PLAIN)


def printable(text: str) -> str:
    """Replace what a terminal would obey, or reorder the line by, one character for one."""
    return _CONTROL.sub(UNKNOWN, text.replace("\t", " "))
