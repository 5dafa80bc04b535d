"""A language's word lists. `virgola-export dictionary` writes them."""

from collections import defaultdict
from functools import cached_property
from pathlib import Path

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

WORDS, TERMS, DIALECTS, IRREGULAR = "words.txt", "terms.txt", "dialects.tsv", "irregular.tsv"
JARGON = "jargon.txt"
"""Further terms that no corpus supplied, with any white space between them."""

WORD = regex.compile(r"[\pL\pN\pM]+(?:'\pL+)*")
_CLITIC = regex.compile(r"'(?:s|d|ll|re|ve)$")


def cased_like(model: str, word: str) -> str:
    if model.isupper() and len(model) > 1:
        return word.upper()
    return word[:1].upper() + word[1:] if model[:1].isupper() else word


def stems(word: str, endings: frozenset[str]) -> set[str]:
    """What the word could be without one of the endings: run for runned, parse for parsable."""
    bare = {word.removesuffix(ending) for ending in endings} - {word}
    return bare | {s[:-1] for s in bare if len(s) > 3 and s[-1] == s[-2]} | {f"{s}e" for s in bare}


class Dictionary:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # The file is sorted, so a common word comes after its namesake with a capital, and wins.
        self._words = {word.lower(): word for word in self._lines(WORDS)}
        self._terms = frozenset(self._lines(TERMS)).union(*map(str.split, self._lines(JARGON)))

    def _lines(self, name: str) -> list[str]:
        return (self._folder / name).read_text(encoding="utf-8").splitlines()

    def lists(self, word: str) -> bool:
        """Whether this is an ordinary word, which could be suggested."""
        return _CLITIC.sub("", word.lower()) in self._words

    def knows(self, word: str) -> bool:
        """Whether this is an ordinary word or a technical term, in any letter case."""
        return self.lists(word) or _CLITIC.sub("", word.lower()) in self._terms

    @cached_property
    def _by_length(self) -> dict[int, list[str]]:
        words = defaultdict(list)
        for word in self._words:
            words[len(word)].append(word)
        return dict(words)

    def near(self, word: str, distance: int, limit: int) -> list[str]:
        """The closest words, in their own letter case."""
        found = []
        for length in range(len(word) - distance, len(word) + distance + 1):
            words = self._by_length.get(length, [])
            found += process.extract(
                word, words, scorer=OSA.distance, score_cutoff=distance, limit=None
            )
        found.sort(key=lambda match: (match[1], match[0][0] != word[0], match[0]))
        return [self._words[match[0]] for match in found[:limit]]

    @cached_property
    def dialects(self) -> dict[str, dict[str, str]]:
        """For each dialect, the spellings that it does not use, and its own for them."""
        (first, second), *pairs = (line.split("\t") for line in self._lines(DIALECTS))
        into_first = {b: a for a, b in pairs}
        return {first: into_first, second: {a: b for b, a in into_first.items()}}

    @cached_property
    def irregular(self) -> dict[str, frozenset[str]]:
        """Each form of an irregular word, with all its forms."""
        families: dict[str, frozenset[str]] = {}
        for forms in (line.split("\t") for line in self._lines(IRREGULAR)):
            families |= {form: families.get(form, frozenset()).union(forms) for form in forms}
        return families
