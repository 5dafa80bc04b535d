"""The kinds of noise. Each lists the errors that could be made in a sentence's words."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from functools import cache
from itertools import pairwise
from random import Random
from typing import NamedTuple

from lemminflect import getAllInflections, getAllLemmas

from virgola.checks.dictionary import cased_like
from virgola.text.characters import UNKNOWN
from virgola_export.data.corpora import Pair
from virgola_export.recipe import NoiseRecipe

WORD = re.compile(r"\w+(?:'\w+)?|[^\w\s]")
_COMMON = 20
"""A word seen this often in clean text is one that a slip of the finger can land on."""


class Slip(NamedTuple):
    """Write `text` in place of the words from `start` to `end`."""

    start: int
    end: int
    text: str
    weight: float = 1.0


Words = list[str]
Noiser = Callable[[Words], Iterable[Slip]]


@cache
def _other_forms(word: str, part_of_speech: str) -> list[str]:
    lemmas = getAllLemmas(word, part_of_speech).get(part_of_speech, ())
    tables = [getAllInflections(lemma, part_of_speech) for lemma in lemmas]
    return sorted({forms[0] for table in tables for forms in table.values()} - {word})


@cache
def _present_forms(word: str) -> set[str]:
    tables = (
        getAllInflections(lemma, "VERB") for lemma in getAllLemmas(word, "VERB").get("VERB", ())
    )
    return {table[tag][0] for table in tables for tag in ("VBZ", "VBP") if tag in table}


def _count_confusions(pairs: Iterable[Pair]) -> dict[tuple[str, ...], list[tuple[str, float]]]:
    """For each correct phrase of one or two words: what was written for it, and at what rate."""
    written: Counter[tuple[tuple[str, ...], str]] = Counter()
    seen: Counter[tuple[str, ...]] = Counter()
    for pair in pairs:
        wrong, right = WORD.findall(pair.source), WORD.findall(pair.target)
        seen.update([*zip(right), *pairwise(right)])
        for kind, i, j, k, m in SequenceMatcher(None, wrong, right, False).get_opcodes():
            if kind == "delete" and k:  # An extra word is counted with the word before it.
                i, k = i - 1, k - 1
            if kind != "equal" and j - i <= 2 and 0 < m - k <= 2 and "." not in right[k:m]:
                written[tuple(right[k:m]), " ".join(wrong[i:j]).replace(" ,", ",")] += 1
    confusions = defaultdict(list)
    for (phrase, text), count in written.items():
        if count > 1:
            confusions[phrase].append((text, count / (seen[phrase] + 20)))
    return confusions


class Slips:
    """`counts` are those of the words in clean text."""

    def __init__(self, recipe: NoiseRecipe, pairs: Iterable[Pair], counts: Counter[str]) -> None:
        self._confusions = _count_confusions(pairs)
        self._counts = counts
        self._common = sorted(
            w for w, n in self._counts.items() if n >= _COMMON and w.isalpha() and w.islower()
        )
        self._near: dict[str, list[str]] = defaultdict(list)
        for word in self._common:
            for key in self._shortened(word):
                self._near[key].append(word)
        self._function_words = set(recipe.function_words.split())
        self._governors = {pos: set(words.split()) for pos, words in recipe.governors.items()}
        self._confusables: dict[str, list[str]] = defaultdict(list)
        for words in (entry.split("/") for entry in recipe.confusables):
            for word in words:
                self._confusables[word] += [other for other in words if other != word]
        self.kinds: dict[str, Noiser] = {
            "counted": self._counted,
            "confusable": self._confusable,
            "verb-form": lambda words: self._inflected(words, "VERB"),
            "noun-number": lambda words: self._inflected(words, "NOUN"),
            "governed": self._governed,
            "verb-agreement": self._verb_agreement,
            "typo": self._typo,
            "dropped": self._dropped,
            "doubled": self._doubled,
            "swapped": self._swapped,
            "case": self._case,
            "apostrophe": self._apostrophe,
            "paper": self._paper,
        }

    def _counted(self, words: Words) -> Iterable[Slip]:
        for start in range(len(words)):
            for end in range(start + 1, min(start + 2, len(words)) + 1):
                for text, rate in self._confusions.get(tuple(words[start:end]), ()):
                    # Commas are so often left out that they would crowd out every other error.
                    yield Slip(start, end, text, rate * (0.3 if words[start] == "," else 1))

    def _confusable(self, words: Words) -> Iterable[Slip]:
        for i, word in enumerate(words):
            others = self._confusables.get(word.lower(), [])
            weight = (self._counts[word.lower()] + 300) ** -0.5
            for other in others:
                yield Slip(i, i + 1, cased_like(word, other), weight / len(others))

    def _inflected(self, words: Words, part_of_speech: str) -> Iterable[Slip]:
        for i, word in enumerate(words):
            forms = _other_forms(word, part_of_speech) if word.islower() else []
            for form in forms:
                if self._counts[form] > 1:
                    yield Slip(i, i + 1, form, 1 / len(forms))

    def _governed(self, words: Words) -> Iterable[Slip]:
        """Another form of a word whose form the word before it settles: "has go", "these dog"."""
        for part_of_speech, governors in self._governors.items():
            for slip in self._inflected(words, part_of_speech):
                if slip.start and words[slip.start - 1].lower() in governors:
                    yield slip

    def _verb_agreement(self, words: Words) -> Iterable[Slip]:
        """Add or drop the third person's ending, on words that are mostly used as verbs."""
        counts = self._counts
        for i, word in enumerate(words[1:], 1):
            before = words[i - 1].lower()
            if (
                any(before in governors for governors in self._governors.values())
                or before == "the"
            ):
                continue
            forms = _other_forms(word, "VERB") if word.islower() else []
            present = [f for f in (word, *forms) if f in _present_forms(word)] if forms else []
            verbal = sum(counts[form] for form in forms if form not in present)
            if (
                len(present) == 2
                and present[0] == word
                and verbal * 2 > sum(map(counts.__getitem__, present))
            ):
                yield Slip(i, i + 1, present[1])

    @staticmethod
    def _shortened(word: str) -> list[str]:
        return [word, *(word[:i] + word[i + 1 :] for i in range(len(word)))]

    def _typo(self, words: Words) -> Iterable[Slip]:
        for i, word in enumerate(words):
            if word.islower() and len(word) > 1:
                near = {w for key in self._shortened(word) for w in self._near.get(key, ())}
                others = sorted(w for w in near if w != word and w[0] == word[0] and len(w) > 1)
                yield from (Slip(i, i + 1, other, 1 / len(others)) for other in others)

    def _dropped(self, words: Words) -> Iterable[Slip]:
        return (Slip(i, i + 1, "") for i, word in enumerate(words) if word in self._function_words)

    def _doubled(self, words: Words) -> Iterable[Slip]:
        for i, word in enumerate(words):
            if word.isalpha():
                weight = 4 if word in self._function_words else 1
                yield Slip(i, i + 1, f"{word} {word.lower() if i == 0 else word}", weight)

    def _swapped(self, words: Words) -> Iterable[Slip]:
        for i in range(1, len(words) - 1):
            if (words[i] + words[i + 1]).isalpha():
                yield Slip(i, i + 2, f"{words[i + 1]} {words[i]}")

    def _case(self, words: Words) -> Iterable[Slip]:
        for i, word in enumerate(words):
            if word.istitle() and (i == 0 or word == "I" or not self._counts[word.lower()]):
                yield Slip(i, i + 1, word.lower())

    def _apostrophe(self, words: Words) -> Iterable[Slip]:
        for i, word in enumerate(words):
            if "'" in word[1:]:
                yield Slip(i, i + 1, word.replace("'", ""), 10)
            elif word.endswith("s") and word[:-1] in _other_forms(word, "NOUN"):
                yield Slip(i, i + 1, f"{word[:-1]}'s")

    def _paper(self, words: Words) -> Iterable[Slip]:
        """Section 4 of the paper: delete a word, insert an unknown one, or substitute one."""
        random = Random(" ".join(words))
        for i, word in enumerate(words):
            for text in ("", f"{UNKNOWN} {word}", UNKNOWN, random.choice(self._common or [""])):
                yield Slip(i, i + 1, text)
