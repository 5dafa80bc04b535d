"""Replay the slips of real pairs on other sentences, so that each teaches many times."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from random import Random

from rapidfuzz.distance import OSA

from virgola.errors import InputError
from virgola_export.data.corpora import Pair
from virgola_export.data.slips.common import Slips, spans_of

_LONGEST = 4
_FREQUENT = 1 / 1500
"""So frequent a word is replayed with its neighbour, unless the slip is a lookalike of it."""
_AGAIN = 0.2
"""The chance that a slip is used where it comes to rest in the very sentence that it came from."""
_TRIES = 6


def _patterns(pair: Pair, slips: Slips, frequent: float) -> Iterator[Pair]:
    """Each stretch of words that differs, as it was written and as it should be."""
    words = [[*map(str, slips.split(text))] for text in pair]
    wrong, right = (spans_of(*each) for each in zip(words, pair, strict=True))
    for kind, i, j, k, m in SequenceMatcher(None, words[0], words[1], False).get_opcodes():
        if kind == "equal" or max(j - i, m - k) > _LONGEST or {".", "。"} & {*words[1][k:m]}:
            continue
        old, new = "".join(words[0][i:j]), "".join(words[1][k:m])
        alike = len(new) > 2 and OSA.distance(old, new) <= len(new) // 2
        alone = i < j and (alike or any(slips.counts[word] < frequent for word in words[1][k:m]))
        for left, more in [(0, 0)] if alone else [(1, 0), (0, 1)]:
            if min(i, k) >= left and j + more <= len(wrong) and m + more <= len(right):
                yield Pair(
                    pair.source[wrong[i - left].start : wrong[j + more - 1].end],
                    pair.target[right[k - left].start : right[m + more - 1].end],
                )


class Replay:
    """Draws the slip first and then a sentence for it, so that a rare word gets its turn."""

    def __init__(self, pairs: Iterable[Pair], sentences: Sequence[str], slips: Slips) -> None:
        self._slips, self._text = slips, "\n".join(["", *sentences, ""])
        self._originals = dict.fromkeys(pairs)
        frequent = _FREQUENT * slips.counts.total()
        counts = Counter(p for pair in self._originals for p in _patterns(pair, slips, frequent))
        if not counts:
            raise InputError("there is no slip to replay in the files that `replays` names")
        self._absent: set[str] = set()
        self._patterns = [*counts]
        self._odds = [*accumulate(count**0.7 for count in counts.values())]

    def _around(self, phrase: str, random: Random) -> tuple[str, str] | None:
        """What stands before and after these very words in some sentence."""
        text = self._text
        at = random.randrange(len(text))
        for _ in range(_TRIES * (phrase not in self._absent)):
            if (at := text.find(phrase, at + 1)) < 0 and (at := text.find(phrase)) < 0:
                self._absent.add(phrase)
                break
            start, end = text.rindex("\n", 0, at) + 1, text.index("\n", at)
            spans = spans_of(self._slips.split(text[start:end]), text[start:end])
            opens = any(start + span.start == at for span in spans)
            if opens and any(start + span.end == at + len(phrase) for span in spans):
                return text[start:at], text[at + len(phrase) : end]
        return None

    def pair(self, errors: float, random: Random) -> Pair:
        """With the chance `errors` a slip, and otherwise a sound use of either of its sides."""
        while True:
            [(wrong, right)] = random.choices(self._patterns, cum_weights=self._odds)
            if random.random() >= errors:
                wrong = right = random.choice((wrong, wrong, right))
            if around := self._around(right, random):
                pair = Pair(wrong.join(around), right.join(around))
                if pair not in self._originals or random.random() < _AGAIN:
                    return pair
