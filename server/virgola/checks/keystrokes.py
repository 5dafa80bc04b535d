"""The edits that mend one kana too many, too few, wrong or out of place, and what ranks them."""

import math
import unicodedata
from collections.abc import Iterator

import regex

from virgola.checks.language import Language
from virgola.inference.tokens import Vocabulary
from virgola.text.edits import Edit, Span, apply_edits

_HAN = regex.compile(r"\p{Han}")
_REACH = 8
_FOR_A_TOKEN = 3.0


def _keys(language: Language, near: str) -> str:
    """Those of each alphabet that occurs in `near`. A kanji was typed in the first."""
    near = _HAN.sub(language.keys[0][0], near)
    return "".join(keys for keys in language.keys if any(key in keys for key in near))


def keystrokes_at(language: Language, text: str, span: Span) -> Iterator[Edit]:
    """Each of them gives another text."""
    seen = {text}
    for at in range(span.start, span.end + 1):
        edits = [Edit(at, at, key) for key in _keys(language, text[max(at - 1, 0) : at + 1])]
        if at < span.end and text[at] in (keys := _keys(language, text[at])):
            edits += (Edit(at, at + 1, key) for key in ("", *keys))
            if at + 1 < span.end and text[at + 1] in keys:
                edits.append(Edit(at, at + 2, text[at + 1] + text[at]))
        for edit in edits:
            if (typed := apply_edits(text, [edit])) not in seen:
                seen.add(typed)
                yield edit


def _bare(kana: str) -> str:
    """Its name, whether it is small, voiced or neither."""
    return unicodedata.name(unicodedata.normalize("NFD", kana)[0]).split()[-1]


def is_stray(edit: Edit, text: str) -> bool:
    """Whether the keystroke leaves unexplained why that key of all was struck."""
    if len(old := edit.span.of(text)) != 1:
        return False
    if edit.text:
        return _bare(old) != _bare(edit.text)
    return not (text.endswith(old, 0, edit.start) or text.startswith(old, edit.end))


def commonness(vocabulary: Vocabulary, text: str, around: Span, edit: Edit) -> float:
    """The log-probability, up to a constant, of the edited text's tokens, each on its own.

    A Unigram tokenizer lists them from the commonest on, so Zipf's law gives it.
    """
    before = text[max(around.start - _REACH, 0) : edit.start]
    ids = vocabulary.encode(before + edit.text + text[edit.end : around.end + _REACH]).ids
    return -sum(math.log(token + 10) + _FOR_A_TOKEN for token in ids)
