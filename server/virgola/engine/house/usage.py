"""What these rules know of a language, and say in it. It is in this folder's `CODE.toml`."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import cattrs

_FOLDER = Path(__file__).parent

Words = frozenset[str]
"""In the file, one string with spaces between the words."""


@dataclass(frozen=True)
class Compounds:
    separators: str = ""
    """What may part the halves of a word that is also written as one."""
    phrase_heads: Words = frozenset()
    phrase_tails: Words = frozenset()
    """Before or after a space, these make a phrase with its own meaning: "every day", "set up"."""
    objects: Words = frozenset()
    """These start an object, so the word before is a verb: "the file names the author"."""


@dataclass(frozen=True)
class Usage:
    messages: dict[str, str]
    endings: tuple[str, ...] = ()
    """Words that differ in these alone are counted together."""
    distinct: Words = frozenset()
    """Each has a twin that looks like another spelling of it, and is another word."""
    compounds: Compounds = Compounds()
    full_width: dict[str, str] = field(default_factory=dict)
    """For a half-width mark, those that may take its place. The first is the usual one."""


@cache
def usage(code: str) -> Usage:
    """A language with no file is explained in English."""
    path = _FOLDER / f"{code}.toml"
    if not path.is_file():
        return Usage(usage("en").messages)
    converter = cattrs.Converter()
    converter.register_structure_hook_func(lambda t: t == Words, lambda s, _: frozenset(s.split()))
    return converter.structure(tomllib.loads(path.read_text(encoding="utf-8")), Usage)
