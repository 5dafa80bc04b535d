"""A language's word lists. `virgola-export dictionary` writes them."""

from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cached_property
from pathlib import Path

import numpy as np
import regex
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

WORDS, TERMS, DIALECTS, IRREGULAR = "words.txt", "terms.txt", "dialects.tsv", "irregular.tsv"
JARGON = "jargon.txt"
"""Further terms that no corpus supplied, with any white space between them."""

WORD = regex.compile(r"[\pL\pN\pM]+(?:'\pL+)*")


def cased_like(model: str, word: str) -> str:
    if model.isupper() and len(model) > 1:
        return word.upper()
    return word[:1].upper() + word[1:] if model[:1].isupper() else word


def stems(word: str, endings: frozenset[str]) -> set[str]:
    """What the word could be without one of the endings: run for runned, parse for parsable."""
    bare = {word.removesuffix(ending) for ending in endings} - {word}
    return bare | {s[:-1] for s in bare if len(s) > 3 and s[-1] == s[-2]} | {f"{s}e" for s in bare}


def _letter_sets(words: list[str]) -> NDArray[np.uint32]:
    """For words of one length, a bit for each letter that they hold."""
    codes = np.frombuffer("".join(words).encode("utf-32-le"), np.uint32).reshape(len(words), -1)
    return np.asarray(np.bitwise_or.reduce(np.uint32(1) << codes % 32, axis=1))


class Dictionary:
    def __init__(self, folder: Path, attached: Iterable[tuple[str, str]] = ()) -> None:
        self._folder = folder
        self._attached = [(regex.compile(pattern), ending) for pattern, ending in attached]
        self._lines_of_words = self._lines(WORDS)
        # A common word comes after its namesake with a capital, and wins.
        self._words = {
            word if word.islower() else word.lower(): line  # Most then need no second string.
            for line, word in enumerate(self._lines_of_words)
        }
        self._terms = frozenset(self._lines(TERMS)).union(*map(str.split, self._lines(JARGON)))

    def _lines(self, name: str) -> list[str]:
        """A language has only the lists that it needs."""
        path = self._folder / name
        return path.read_text(encoding="utf-8").splitlines() if path.exists() else []

    def _holds(self, words: Container[str], word: str) -> bool:
        word = word.lower()
        return word in words or any(p.sub(ending, word) in words for p, ending in self._attached)

    def lists(self, word: str) -> bool:
        """Whether this is an ordinary word, which could be suggested."""
        return self._holds(self._words, word)

    def knows(self, word: str) -> bool:
        """Whether this is an ordinary word or a technical term, in any letter case."""
        return self.lists(word) or self._holds(self._terms, word)

    def is_name(self, word: str) -> bool:
        """Whether the list has it with a capital alone."""
        line = self._words.get(word.lower())
        return line is not None and not self._lines_of_words[line].islower()

    def line(self, word: str) -> int:
        """Where the list has it, which is its rank if the list is in order of frequency."""
        return self._words.get(word.lower(), len(self._words))

    @cached_property
    def _by_length(self) -> dict[int, tuple[list[str], NDArray[np.uint32]]]:
        words = defaultdict(list)
        for word in self._words:
            words[len(word)].append(word)
        return {length: (some, _letter_sets(some)) for length, some in words.items() if length}

    def near(self, word: str, distance: int, limit: int) -> list[str]:
        """The closest words, in their own letter case."""
        [own], rivals = _letter_sets([word]), []
        for length, (words, letters) in sorted(self._by_length.items()):
            if abs(length - len(word)) <= distance:
                # One edit brings in at most one new letter, and loses at most one.
                apart = np.bitwise_count([letters & ~own, own & ~letters]).max(0)
                rivals += [words[i] for i in np.flatnonzero(apart <= distance).tolist()]
        found = process.extract(
            word, rivals, scorer=OSA.distance, score_cutoff=distance, limit=None
        )
        found.sort(key=lambda match: (match[1], match[0][0] != word[0], self._words[match[0]]))
        return [self._lines_of_words[self._words[match[0]]] for match in found[:limit]]

    @cached_property
    def dialects(self) -> dict[str, dict[str, str]]:
        """For each dialect, the spellings that it does not use, and its own for them."""
        if not (lines := self._lines(DIALECTS)):
            return {}
        (first, second), *pairs = (line.split("\t") for line in lines)
        into_first = {b: a for a, b in pairs}
        return {first: into_first, second: {a: b for b, a in into_first.items()}}

    @cached_property
    def irregular(self) -> dict[str, frozenset[str]]:
        """Each form of an irregular word, with all its forms."""
        families: dict[str, frozenset[str]] = {}
        for forms in (line.split("\t") for line in self._lines(IRREGULAR)):
            families |= {form: families.get(form, frozenset()).union(forms) for form in forms}
        return families
