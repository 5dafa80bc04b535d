"""Tell text in another language, which is left alone, from text with errors."""

from functools import lru_cache

import regex

from virgola.checks.language import Language

_ENOUGH_WORDS = 3
"""Fewer words than this say little about their language."""

_LATIN_WORD = regex.compile(r"\p{Latin}+(?:'\p{Latin}+)*")
_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}]")


@lru_cache(maxsize=16384)
def is_foreign(text: str, language: Language) -> bool | None:
    """None if the text is too short to tell."""
    words = _LATIN_WORD.findall(text)
    if len(_OTHER_SCRIPT.findall(text)) > len(words):
        return True
    # Names are unknown in any language, and most short strings are some abbreviation.
    closed = language.words.closed
    telling = [word for word in words if word.islower() and (len(word) > 2 or word in closed)]
    if len(telling) < _ENOUGH_WORDS:
        return None
    known = sum(map(language.dictionary.knows, telling)) / len(telling)
    if known >= 0.8 or sum(len(word) > 2 and word in closed for word in telling) * 4 >= len(
        telling
    ):
        return False
    if known < 0.25:
        return True
    import py3langid  # Its model takes a second to load, and most documents never get this far.

    return bool(py3langid.classify(text)[0] != language.code)
