"""Judge repairs of comma splices against a sentence's correction."""

from collections.abc import Sequence

import regex
from rapidfuzz.distance import Levenshtein

from virgola.checks.language import Joiners
from virgola.text.characters import unaccented
from virgola.text.edits import Edit

_TOKEN = regex.compile(r"\w+|\S")
_STRONG_MARKS = (".", ";", ":")


def spliced_commas(source: str, target: str) -> set[int]:
    """The commas inside a sentence that its correction turns into a stronger mark."""
    old, new = list(_TOKEN.finditer(source)), _TOKEN.findall(target.lower())
    changes = Levenshtein.editops([token[0].lower() for token in old], new)
    replaced = ((change.src_pos, change.dest_pos) for change in changes if change.tag == "replace")
    return {
        old[i].start()
        for i, j in replaced
        if old[i][0] == "," and new[j] in _STRONG_MARKS and i + 2 < len(old)
    }


def is_repaired(commas: set[int], edits: Sequence[Edit], joiners: Joiners) -> bool:
    """Whether each of these commas, and no other, gives way to a mark or gains a conjunction."""
    allowed = {*map(unaccented, joiners.marks | joiners.conjunctions)}
    chosen = (_TOKEN.findall(unaccented(edit.text.removeprefix(",")))[0] for edit in edits)
    return {edit.start for edit in edits} == commas and allowed.issuperset(chosen)
