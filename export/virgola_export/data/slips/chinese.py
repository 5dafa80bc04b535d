"""Chinese noise: homophones and look-alikes, missing and redundant words, and word order."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property

import jieba
from pypinyin import lazy_pinyin

from virgola_export.data.slips.common import Noiser, Slip, Slips, Words

_MOST_RIVALS = 6
_ADVERBS = {
    *"也都就才还又很不没再只最更真别能会",
    "已经",
    "一直",
    "一定",
    "常常",
    "经常",
    "越来越",
    "应该",
}
_PREPOSITIONS = ["在", "对", "跟", "给", "从", "和", "向", "用", "把", "比"]


def _likeliest(i: int, texts: dict[str, int]) -> Iterable[Slip]:
    """Writers pick a common character or word by mistake, and seldom a rare one."""
    best = Counter({text: count**0.5 for text, count in texts.items() if count})
    total = sum(weight for _, weight in best.most_common(_MOST_RIVALS))
    return (Slip(i, i + 1, text, w / total) for text, w in best.most_common(_MOST_RIVALS))


class ChineseSlips(Slips):
    space = ""
    counted_sentences = 40_000

    def kinds(self) -> dict[str, Noiser]:
        return super().kinds() | {
            "character": self._character,
            "homophone": self._homophone,
            "near-word": self._near_word,
            "clipped": self._clipped,
            "moved": self._moved,
        }

    def split(self, sentence: str) -> Words:
        jieba.setLogLevel(logging.WARNING)
        return [word for word in jieba.cut(sentence, HMM=False) if word.strip()]

    def may_be_code(self, word: str, after_article: bool) -> bool:
        return word.isascii() and word.isalpha()

    @cached_property
    def _characters(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for word, count in self.counts.items():
            counts.update(dict.fromkeys(word, count))
        return counts

    @cached_property
    def _alike(self) -> dict[str, str]:
        alike: dict[str, str] = defaultdict(str)
        for character, *groups in (line.split("\t") for line in self.lists):
            alike[character] += "".join(groups).replace(character, "")
        return alike

    @cached_property
    def _related(self) -> dict[str, list[str]]:
        """Words of two characters, by their sound and by each character in its place."""
        related = defaultdict(list)
        for word, count in self.counts.items():
            if len(word) == 2 and count > 2 and not word.isascii():
                for key in (" ".join(lazy_pinyin(word)), f"{word[0]}_", f"_{word[1]}"):
                    related[key].append(word)
        return related

    def _rivals(self, word: str, *keys: str) -> dict[str, int]:
        return {w: self.counts[w] for key in keys for w in self._related.get(key, ()) if w != word}

    def _character(self, words: Words) -> Iterable[Slip]:
        for i, word in enumerate(words):
            for at, own in enumerate("" if word in self.function_words else word):
                others = self._alike.get(own, "")
                texts = {word[:at] + c + word[at + 1 :]: self._characters[c] for c in others}
                yield from _likeliest(i, texts)

    def _homophone(self, words: Words) -> Iterable[Slip]:
        for i, word in enumerate(words):
            if len(word) == 2:
                yield from _likeliest(i, self._rivals(word, " ".join(lazy_pinyin(word))))

    def _near_word(self, words: Words) -> Iterable[Slip]:
        """A word that shares a character with the right one: 发生 for 产生."""
        for i, word in enumerate(words):
            if len(word) == 2 and word.isalpha():
                yield from _likeliest(i, self._rivals(word, f"{word[0]}_", f"_{word[1]}"))

    def _clipped(self, words: Words) -> Iterable[Slip]:
        """Half a word, or its characters the wrong way round."""
        for i, word in enumerate(words):
            if len(word) == 2 and word.isalpha() and not word.isascii():
                yield from (Slip(i, i + 1, text) for text in word)
                yield Slip(i, i + 1, word[::-1], 0.5)

    def _moved(self, words: Words) -> Iterable[Slip]:
        """An adverb on the wrong side of its neighbour, or a phrase after its verb."""
        for i, word in enumerate(words):
            if word in _ADVERBS:
                cuts = [(i - 1, i, i + 1), (i, i + 1, i + 2)]
            else:
                cuts = [(i, i + 2, i + 3), (i, i + 2, i + 4)] if word in _PREPOSITIONS else []
            for start, middle, end in cuts:
                text = "".join([*words[middle:end], *words[start:middle]])
                if start >= 0 and end <= len(words) and text.isalpha():
                    yield Slip(start, end, text)
