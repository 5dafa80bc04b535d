"""A language's word lists. `virgola-export dictionary` writes them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import regex
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

WORDS, TERMS, DIALECTS, IRREGULAR = "words.txt", "terms.txt", "dialects.tsv", "irregular.tsv"
JARGON = "jargon.txt"
"""Further terms that no corpus supplied, with any white space between them."""
HOMOPHONES = "homophones.txt"

WORD = regex.compile(r"[\pL\pN\pM]+(?:'\pL+)*")

_NO_HASH = -1
"""Python never gives this one."""
_REMEMBERED = 8192


def cased_like(model: str, word: str) -> str:
    if model.isupper() and len(model) > 1:
        return word.upper()
    return word[:1].upper() + word[1:] if model[:1].isupper() else word


def stems(word: str, endings: frozenset[str]) -> set[str]:
    """What the word could be without one of the endings: run for runned, parse for parsable."""
    bare = {word.removesuffix(ending) for ending in endings} - {word}
    return bare | {s[:-1] for s in bare if len(s) > 3 and s[-1] == s[-2]} | {f"{s}e" for s in bare}


def _letter_sets(words: str, length: int) -> NDArray[np.uint32]:
    """For words of one length that are run together, a bit for each letter that they hold."""
    codes = np.frombuffer(words.encode("utf-32-le"), np.uint32).reshape(-1, length)
    return np.asarray(np.bitwise_or.reduce(np.uint32(1) << codes % 32, axis=1))


class _Index:
    """The last line that has each word. It keeps their hashes, in a tenth of a dict's memory."""

    def __init__(self, words: Sequence[str]) -> None:
        hashes = np.fromiter(map(hash, words), np.int64, len(words))
        order = hashes.argsort().astype(np.int32)
        firsts = np.flatnonzero(np.diff(hashes[order], prepend=_NO_HASH))
        self._hashes = hashes[order[firsts]].data
        self.lines = np.maximum.reduceat(order, firsts, dtype=np.int32).data

    def get(self, word: str) -> int | None:
        at = bisect_left(self._hashes, wanted := hash(word))
        return self.lines[at] if at < len(self.lines) and self._hashes[at] == wanted else None


class Dictionary:
    def __init__(self, folder: Path, attached: Iterable[tuple[str, str]] = ()) -> None:
        self._folder = folder
        self._attached = [(regex.compile(pattern), ending) for pattern, ending in attached]
        self._listed = self._text(WORDS).removesuffix("\n")
        codes = np.frombuffer(f"\n{self._listed}\n".encode("utf-32-le"), np.uint32)
        self._starts = np.flatnonzero(codes == ord("\n")).astype(np.int32).data
        # A common word comes after its namesake with a capital, and wins.
        self._words = _Index(self._listed.lower().split("\n") if self._listed else [])
        self._holds = lru_cache(_REMEMBERED)(self._look_up)

    def _text(self, name: str) -> str:
        """A language has only the lists that it needs."""
        path = self._folder / name
        return path.read_text(encoding="utf-8") if path.exists() else ""

    def _lines(self, name: str) -> list[str]:
        return self._text(name).splitlines()

    def _word_on(self, line: int) -> str:
        return self._listed[self._starts[line] : self._starts[line + 1] - 1]

    @cached_property
    def _terms(self) -> _Index:
        return _Index(self._lines(TERMS) + self._text(JARGON).split())

    def _look_up(self, words: _Index, word: str) -> bool:
        word = word.lower()
        return words.get(word) is not None or any(
            words.get(pattern.sub(ending, word)) is not None for pattern, ending in self._attached
        )

    def lists(self, word: str) -> bool:
        """Whether this is an ordinary word, which could be suggested."""
        return self._holds(self._words, word)

    def knows(self, word: str) -> bool:
        """Whether this is an ordinary word or a technical term, in any letter case."""
        return self._holds(self._words, word) or self._holds(self._terms, word)

    def is_name(self, word: str) -> bool:
        """Whether the list has it with a capital alone."""
        line = self._words.get(word.lower())
        return line is not None and not self._word_on(line).islower()

    def line(self, word: str) -> int:
        """Where the list has it, which is its rank if the list is in order of frequency."""
        line = self._words.get(word.lower())
        return len(self._words.lines) if line is None else line

    @cached_property
    def _by_length(self) -> dict[int, tuple[str, NDArray[np.uint32]]]:
        """The words in lower case and run together, and their letters."""
        words = defaultdict(list)
        for word in self._listed.lower().split("\n"):
            words[len(word)].append(word)
        joined = {length: "".join(some) for length, some in words.items() if length}
        return {length: (some, _letter_sets(some, length)) for length, some in joined.items()}

    def near(self, word: str, distance: int, limit: int) -> list[str]:
        """The closest words, in their own letter case."""
        [own], rivals = _letter_sets(word, len(word)), []
        for length, (words, letters) in self._by_length.items():
            if abs(length - len(word)) <= distance:
                # One edit brings in at most one new letter, and loses at most one.
                apart = np.bitwise_count([letters & ~own, own & ~letters]).max(0)
                starts = np.flatnonzero(apart <= distance) * length
                rivals += [words[start : start + length] for start in starts.tolist()]
        found = process.extract(
            word, rivals, scorer=OSA.distance, score_cutoff=distance, limit=None
        )
        ranked = sorted({(edits, near[0] != word[0], self.line(near)) for near, edits, _ in found})
        return [self._word_on(line) for *_, line in ranked[:limit]]

    @cached_property
    def dialects(self) -> dict[str, dict[str, str]]:
        """For each dialect, the spellings that it does not use, and its own for them."""
        if not (lines := self._lines(DIALECTS)):
            return {}
        (first, second), *pairs = (line.split("\t") for line in lines)
        into_first = {b: a for a, b in pairs}
        return {first: into_first, second: {a: b for b, a in into_first.items()}}

    @cached_property
    def homophones(self) -> dict[str, list[str]]:
        """Each word or character, with all that are read like it, the commonest first."""
        return {word: group for group in map(str.split, self._lines(HOMOPHONES)) for word in group}

    @cached_property
    def irregular(self) -> dict[str, frozenset[str]]:
        """Each form of an irregular word, with all its forms."""
        families: dict[str, frozenset[str]] = {}
        for forms in (line.split("\t") for line in self._lines(IRREGULAR)):
            families |= {form: families.get(form, frozenset()).union(forms) for form in forms}
        return families
