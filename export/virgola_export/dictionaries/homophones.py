"""Write what an input method offers for one reading: Chinese characters, and Japanese words."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import regex
from pypinyin import lazy_pinyin
from wordfreq import get_frequency_dict

from virgola.checks.dictionary import HOMOPHONES
from virgola_export.data.slips.japanese import morphemes_of

_CHARACTERS = 4500
_SLURRED = regex.compile(r"(?<=^[zcs])h|(?<=[ie]n)g")
"""Many speakers, and so many input methods, make no difference of these letters."""
_KANJI_WORD = regex.compile(r"\p{Han}{1,3}(\p{Hiragana}{0,2})")
_FREQUENT = 3e-7
_SAID_ALIKE = ("はわ", "へえ", "をお", "ずづ", "じぢ")


def _write(readings: Iterable[tuple[object, str]], folder: Path) -> None:
    """A line has the spellings of one reading, the commonest first."""
    groups = defaultdict(list)
    for reading, word in readings:
        groups[reading].append(word)
    lines = sorted(" ".join(words) + "\n" for words in groups.values() if len(words) > 1)
    (folder / HOMOPHONES).write_text("".join(lines), encoding="utf-8")


def write_chinese(folder: Path) -> None:
    shares: Counter[str] = Counter()
    for word, share in get_frequency_dict("zh", "large").items():
        shares.update(dict.fromkeys(regex.findall(r"\p{Han}", word), round(share * 1e9)))
    characters = (character for character, _ in shares.most_common(_CHARACTERS))
    _write(((_SLURRED.sub("", lazy_pinyin(c)[0]), c) for c in characters), folder)


def write_japanese(folder: Path) -> None:
    """Words go together if they also end in the same kana. Names are left out."""
    readings: list[tuple[object, str]] = [(pair, kana) for pair in _SAID_ALIKE for kana in pair]
    for word, share in get_frequency_dict("ja", "large").items():
        if share >= _FREQUENT and (match := _KANJI_WORD.fullmatch(word)):
            parts = morphemes_of(word)
            if all(part.reading and part.subpart != "固有名詞" for part in parts):
                readings.append((("".join(part.reading for part in parts), match[1]), word))
    _write(readings, folder)
