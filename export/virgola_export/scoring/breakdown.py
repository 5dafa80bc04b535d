"""A score by type of error, and the misses and false alarms behind it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from virgola.text.characters import printable
from virgola_export.scoring.counts import Correction, Counts, Item, Match, Scorer

_CONTEXT = 6


def _marked(item: Item, correction: Correction) -> str:
    (start, end, text), words = correction, item.words
    before, after = words[max(start - _CONTEXT, 0) : start], words[end : end + _CONTEXT]
    return printable(" ".join([*before, f"[{' '.join(words[start:end])} > {text}]", *after]))


def breakdown(
    scorer: Scorer, items: Sequence[Item], matches: Sequence[Match], listed: bool
) -> Iterator[str]:
    """A line for each type, those with the most errors first. If `listed`, each error before."""
    by_type = defaultdict[str, Counts](Counts)
    for item, (found, wanted) in zip(items, matches, strict=True):
        for correction in sorted(found | wanted):
            kind = scorer.error_type(item, correction)
            counts = Match({correction} & found, {correction} & wanted).counts
            by_type[kind] += counts
            if listed and not counts.right:
                outcome = "missed" if counts.missed else "false alarm"
                yield f"{outcome}\t{kind}\t{_marked(item, correction)}"
    for kind, counts in sorted(by_type.items(), key=lambda row: -row[1].wrong - row[1].missed):
        yield f"  {kind:<12}{counts}"
