"""The kinds of noise that need no knowledge of a language."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from random import Random
from typing import NamedTuple

from virgola.checks.dictionary import cased_like
from virgola.text.characters import UNKNOWN
from virgola.text.edits import Span
from virgola_export.data.corpora import Pair
from virgola_export.recipe import NoiseRecipe

_COMMON = 20
"""A word seen this often in clean text is one that a slip of the finger can land on."""


class Slip(NamedTuple):
    """Write `text` in place of the words from `start` to `end`."""

    start: int
    end: int
    text: str
    weight: float = 1.0


Words = Sequence[str]
Noiser = Callable[[Words], Iterable[Slip]]


def spans_of(words: Words, sentence: str) -> list[Span]:
    spans, end = [], 0
    for word in words:
        start = sentence.index(word, end)
        spans.append(Span(start, end := start + len(word)))
    return spans


def _shortened(word: str) -> list[str]:
    return [word, *(word[:i] + word[i + 1 :] for i in range(len(word)))]


class Slips:
    space = " "
    """What stands between words."""
    word = re.compile(r"\w+(?:'\w+)?|[^\w\s]")
    counted_sentences: int | None = None
    """How many clean sentences to count words in, where finding words is slow."""

    def __init__(
        self,
        recipe: NoiseRecipe,
        pairs: Iterable[Pair],
        clean: Sequence[str],
        lists: Iterable[str] = (),
    ) -> None:
        """`lists` are the lines of the recipe's confusion files."""
        self.recipe, self.lists = recipe, list(lists)
        self._confusions = self._count_confusions(pairs if "counted" in recipe.weights else ())
        every = max(len(clean) // (self.counted_sentences or len(clean) or 1), 1)
        self.counts = Counter(str(w) for sentence in clean[::every] for w in self.split(sentence))
        self._common = sorted(
            w for w, n in self.counts.items() if n >= _COMMON and w.isalpha() and w == w.lower()
        )
        self._near: dict[str, list[str]] = defaultdict(list)
        for word in self._common:
            for key in _shortened(word):
                self._near[key].append(word)
        self.function_words = set(recipe.function_words.split())
        self._confusables: dict[str, list[str]] = defaultdict(list)
        for words in (entry.split("/") for entry in recipe.confusables):
            for word in words:
                self._confusables[word] += [other for other in words if other != word]

    def kinds(self) -> dict[str, Noiser]:
        return {
            "counted": self._counted,
            "confusable": self._confusable,
            "typo": self._typo,
            "dropped": self._dropped,
            "doubled": self._doubled,
            "swapped": self._swapped,
            "case": self._case,
            "paper": self._paper,
        }

    def split(self, sentence: str) -> Words:
        return self.word.findall(sentence)

    def may_be_code(self, word: str, after_article: bool) -> bool:
        """Whether inline code could stand in this word's place."""
        return len(word) > 2 and word.isalnum() and word.lower() not in self.function_words

    def _count_confusions(
        self, pairs: Iterable[Pair]
    ) -> dict[tuple[str, ...], list[tuple[str, float]]]:
        """For each correct phrase of one or two words: what was written for it, and how often."""
        written: Counter[tuple[tuple[str, ...], str]] = Counter()
        seen: Counter[tuple[str, ...]] = Counter()
        for pair in pairs:
            wrong, right = ([*map(str, self.split(text))] for text in pair)
            seen.update([*zip(right), *pairwise(right)])
            for kind, i, j, k, m in SequenceMatcher(None, wrong, right, False).get_opcodes():
                if kind == "delete" and k:  # An extra word is counted with the word before it.
                    i, k = i - 1, k - 1
                short = j - i <= 2 and 0 < m - k <= 2
                if kind != "equal" and short and not {".", "。"} & {*right[k:m]}:
                    written[tuple(right[k:m]), self.space.join(wrong[i:j]).replace(" ,", ",")] += 1
        confusions = defaultdict(list)
        for (phrase, text), count in written.items():
            if count > 1:
                confusions[phrase].append((text, count / (seen[phrase] + 20)))
        return confusions

    def _counted(self, words: Words) -> Iterable[Slip]:
        for start in range(len(words)):
            for end in range(start + 1, min(start + 2, len(words)) + 1):
                for text, rate in self._confusions.get(tuple(words[start:end]), ()):
                    # Commas are so often left out that they would crowd out every other error.
                    yield Slip(start, end, text, rate * (0.3 if words[start] in ",，、" else 1))

    def _confusable(self, words: Words) -> Iterable[Slip]:
        for i, word in enumerate(words):
            others = self._confusables.get(word.lower(), [])
            weight = (self.counts[word.lower()] + 300) ** -0.5
            for other in others:
                yield Slip(i, i + 1, cased_like(word, other), weight / len(others))

    def _typo(self, words: Words) -> Iterable[Slip]:
        for i, word in enumerate(words):
            if word.islower() and len(word) > 1:
                near = {w for key in _shortened(word) for w in self._near.get(key, ())}
                others = sorted(w for w in near if w != word and w[0] == word[0] and len(w) > 1)
                yield from (Slip(i, i + 1, other, 1 / len(others)) for other in others)

    def _dropped(self, words: Words) -> Iterable[Slip]:
        return (Slip(i, i + 1, "") for i, word in enumerate(words) if word in self.function_words)

    def _doubled(self, words: Words) -> Iterable[Slip]:
        for i, word in enumerate(words):
            if word.isalpha():
                weight = 4 if word in self.function_words else 1
                yield Slip(i, i + 1, self.space.join([word, word if i else word.lower()]), weight)

    def _swapped(self, words: Words) -> Iterable[Slip]:
        for i in range(1, len(words) - 1):
            if (words[i] + words[i + 1]).isalpha():
                yield Slip(i, i + 2, self.space.join([words[i + 1], words[i]]))

    def _case(self, words: Words) -> Iterable[Slip]:
        for i, word in enumerate(words):
            if word.istitle() and (i == 0 or word == "I" or not self.counts[word.lower()]):
                yield Slip(i, i + 1, word.lower())

    def _paper(self, words: Words) -> Iterable[Slip]:
        """Section 4 of the paper: delete a word, insert an unknown one, or substitute one."""
        random = Random(" ".join(words))
        for i, word in enumerate(words):
            inserted = self.space.join([UNKNOWN, word])
            for text in ("", inserted, UNKNOWN, random.choice(self._common or [""])):
                yield Slip(i, i + 1, text)
