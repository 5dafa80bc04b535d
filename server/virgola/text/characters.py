"""The characters that the models read in place of the writer's."""

import re
import unicodedata

STAND_IN = "\ufffc"
"""Takes the place of code, maths or a citation. It reads as any word, and is never edited."""

UNKNOWN = "\ufffd"
"""Reads as the vocabulary's unknown token."""

HAN = r"\p{Han}"
KANA = "ぁ-ゖァ-ヺー"
CJK = rf"{HAN}\p{{Hiragana}}\p{{Katakana}}ー\u3001-\u303f\uff00-\uffef"
"""For a pattern's character class: Chinese and Japanese script, with its punctuation."""
OTHER_SCRIPT = rf"[^\P{{L}}\p{{Latin}}\p{{Common}}{CJK}]"
"""A pattern for a letter of a script that no model knows."""

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_PLAIN = dict.fromkeys("‘’‚‛ʼ´", "'") | dict.fromkeys("“”„‟«»", '"') | {"‑": "-"}
_CURLY = re.compile(f"[{''.join(_PLAIN)}]")


def plain(text: str) -> str:
    """Straighten quotes and hyphens, one character for one, so that offsets still hold."""
    return _CURLY.sub(lambda mark: _PLAIN[mark[0]], text)


def unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


def is_simplified(character: str) -> bool:
    """Whether mainland China's character set has it, and Taiwan's does not."""
    return bool(character.encode("gb2312", "ignore")) > bool(character.encode("big5", "ignore"))


def is_traditional(character: str) -> bool:
    return bool(character.encode("gb2312", "ignore")) < bool(character.encode("big5", "ignore"))


def printable(text: str) -> str:
    """Replace what a terminal would obey, or reorder the line by, one character for one."""
    return _CONTROL.sub(UNKNOWN, text.replace("\t", " "))
