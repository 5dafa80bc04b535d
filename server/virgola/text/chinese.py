"""The two scripts of Chinese, on OpenCC. The model knows Simplified alone."""

from collections import Counter
from functools import cache
from typing import Any

import regex
from rapidfuzz.distance import Hamming, Levenshtein

from virgola.text.characters import is_simplified, is_traditional
from virgola.text.edits import Edit, Span, apply_edits

_SAMPLE = 20_000
_UNQUOTED = regex.compile(r"(?:“[^“”]*+”|「[^「」]*+」)(*SKIP)(*FAIL)|\p{Han}++")
_PRONOUNS = str.maketrans("妳牠祂", "你它他")
"""Simplified text does without these, and OpenCC leaves them."""


@cache
def _converter(name: str) -> Any:
    import opencc  # Most documents have no use for it.

    return opencc.OpenCC(name)


def _converted(text: str, name: str) -> str:
    """One character for one, so that offsets still hold."""
    convert = _converter(name).convert
    whole = convert(text)
    return whole if len(whole) == len(text) else "".join((convert(c) or c)[0] for c in text)


def simplified(text: str) -> str:
    return text if text.isascii() else _converted(text, "tw2s").translate(_PRONOUNS)


def traditional_lead(text: str) -> int:
    """How many more of the text's characters are Traditional alone than Simplified alone."""
    return sum(n * (is_traditional(c) - is_simplified(c)) for c, n in Counter(text).items())


def _regional_words(typed: str) -> list[Span]:
    """Where the mainland would use another word, such as 软件 for 軟體."""
    changes = Levenshtein.opcodes(_converted(typed, "tw2s"), _converter("tw2sp").convert(typed))
    return [Span(c.src_start, c.src_end) for c in changes if c.tag != "equal"]


class Hand:
    """How one writer forms Traditional characters: as Taiwan or Hong Kong does, 台 or 臺."""

    def __init__(self, text: str) -> None:
        typed = text[:_SAMPLE]
        forms = {name: _converted(simplified(typed), name) for name in ("s2tw", "s2hk")}
        self._region = min(forms, key=lambda name: Hamming.distance(forms[name], typed))
        pairs = Counter(zip(forms[self._region], typed, strict=True)).most_common()
        self._habits = {ord(standard): own for (standard, own), _ in reversed(pairs)}

    def write(self, text: str) -> str:
        return _converted(text, self._region).translate(self._habits)

    def message(self, text: str) -> str:
        """What it quotes is in the writer's characters already."""
        return _UNQUOTED.sub(lambda words: self.write(words[0]), text)

    def edit(self, edit: Edit, typed: str) -> Edit:
        """An edit of a sentence's Simplified reading, for the sentence as it was typed."""
        reading = simplified(typed)
        written = self.write(apply_edits(reading, [edit]))[edit.start :]
        moved = dict(zip(edit.span.of(reading), edit.span.of(typed), strict=True))
        text = "".join(moved.get(new, own) for new, own in zip(edit.text, written, strict=False))
        return edit._replace(text=text)

    def is_regional(self, edit: Edit, typed: str) -> bool:
        """Whether the edit would only change the script, or a word of the writer's region."""
        own = self.edit(edit, typed)
        fixed, mainland = apply_edits(typed, [own]), _converter("tw2sp").convert
        return mainland(fixed) == mainland(typed) or (
            any(span.overlaps(edit.span) for span in _regional_words(typed))
            and len(_regional_words(fixed)) < len(_regional_words(typed))
        )
