"""Tell text in another language, which is left alone, from text with errors."""

from functools import lru_cache

import regex

from virgola.checks.dictionary import WORD
from virgola.checks.language import Language

ENOUGH_WORDS = 4
"""Fewer words than this say little about their language."""

_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}]")


@lru_cache(maxsize=16384)
def is_foreign(text: str, language: Language) -> bool | None:
    """None if the text is too short to tell."""
    words = [word for word in WORD.findall(text) if word[0].isalpha()]
    if len(_OTHER_SCRIPT.findall(text)) * 3 > sum(map(len, words)):
        return True
    # Names are unknown in any language, and most short strings are some abbreviation.
    telling = [w for w in words if w.islower() and (len(w) > 2 or w in language.words.closed)]
    known = sum(map(language.dictionary.knows, telling))
    if len(words) < ENOUGH_WORDS:
        return None
    if known >= 0.8 * len(telling):
        return False
    if known < 0.25 * len(telling):
        return True
    if sum(word.lower() in language.words.closed for word in words if len(word) > 2) * 6 >= len(
        words
    ):
        return False
    import py3langid  # Its model takes a second to load, and most documents never get this far.

    return bool(py3langid.classify(text)[0] != language.code)
