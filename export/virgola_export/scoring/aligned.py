"""Find the corrections between two sentences by aligning their tokens or characters."""

from collections.abc import Sequence
from pathlib import Path

import regex
from rapidfuzz.distance import Levenshtein

from virgola.text.edits import Edit, Span, apply_edits
from virgola_export.data.corpora import corpus_format, read_m2, read_rows
from virgola_export.scoring.counts import Correction, Item, Scorer

_TOKEN = regex.compile(r"\w+(?:['’](?=\w))?|\S")
_CHARACTER = regex.compile(r"\S")


def _runs(source: Sequence[str], target: Sequence[str]) -> list[list[int]]:
    """Each stretch that differs: its start and end in the source, then in the target.

    Two stretches are one if together they only reorder what they span.
    """
    runs: list[list[int]] = []
    for kind, i, j, k, m in Levenshtein.opcodes(source, target).as_list():
        if kind != "equal" and runs and runs[-1][1] == i:
            runs[-1][1::2] = j, m
        elif kind != "equal":
            runs.append([i, j, k, m])
    merged: list[list[int]] = []
    for run in runs:
        i, _, k, _ = merged[-1] if merged else run
        if merged and sorted(source[i : run[1]]) == sorted(target[k : run[3]]):
            merged[-1][1::2] = run[1::2]
        else:
            merged.append(run)
    return merged


class AlignedScorer(Scorer):
    def __init__(self, by_character: bool) -> None:
        self._unit = _CHARACTER if by_character else _TOKEN

    def _corrections(self, text: str, corrected: str) -> set[Correction]:
        source, target = self._unit.findall(text), self._unit.findall(corrected)
        found = set()
        for i, j, k, m in _runs(source, target):
            word_for_word = self._unit is _TOKEN and j - i == m - k
            if word_for_word and sorted(source[i:j]) != sorted(target[k:m]):
                found |= {(at, at + 1, target[at - i + k]) for at in range(i, j)}
            else:
                found.add((i, j, " ".join(target[k:m])))
        return found

    def _item(self, text: str, references: list[set[Correction]]) -> Item:
        return Item(text, [Span(*unit.span()) for unit in self._unit.finditer(text)], references)

    def read(self, path: Path) -> list[Item]:
        """An M2 file gives its own edits. Those of a TSV file are found as the model's are."""
        if corpus_format(path) == "m2":
            space = " " * (self._unit is _TOKEN)
            return [
                self._item(
                    space.join(s.tokens), [{e[:3] for e in edits} for edits in s.annotations]
                )
                for s in read_m2(path)
            ]
        return [
            self._item(text, [self._corrections(text, target) for target in targets])
            for text, *targets in read_rows(path)
        ]

    def hypothesis(self, item: Item, edits: Sequence[Edit]) -> set[Correction]:
        return self._corrections(item.text, apply_edits(item.text, edits))
