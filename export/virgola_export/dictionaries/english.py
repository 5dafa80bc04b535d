"""Write the English word lists, from two Hunspell dictionaries and the open clean text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path

from lemminflect import getAllInflections
from spylls.hunspell import Dictionary

from virgola.checks.dictionary import DIALECTS, IRREGULAR, TERMS, WORDS
from virgola_export.data.corpora import read_lines
from virgola_export.data.terms import open_files

_TERM_FROM = 3
"""An unlisted word that edited text uses this often is a term, unless it is a known misspelling."""

_RARE_WORD = re.compile("[a-z]{6,}")
"""A shorter rare word is more often a slip for a common one than it is meant."""

_AMERICAN_TO_BRITISH = (
    *(
        ("(?<=[iy])z(?=[aei])", "s"),
        ("or", "our"),
        ("or(?!.*or)", "our"),
        ("er(?=s?$|[bfgpw])", "re"),
    ),
    *(
        ("ered$", "red"),
        ("ering$", "ring"),
        ("l(?=ed|ing|er|or|ous|ist)", "ll"),
        ("ll(?=s?$|m|f)", "l"),
    ),
    *(("ense", "ence"), ("og(?=s?$)", "ogue"), ("(?<=[^aeiou])e", "ae"), ("(?<=^an)e", "ae")),
    *(("(?<![aeiou])e", "oe"), ("euver", "oeuvre"), ("ay", "ey"), ("ol", "oul"), ("ow", "ough")),
    *(
        ("sk", "sc"),
        ("num$", "nium"),
        ("elry", "ellery"),
        ("oz", "os"),
        ("paj", "pyj"),
        ("^air", "aero"),
    ),
    *(("ust", "oust"), ("arti", "arte"), ("ic(?=ed|ing)", "is")),
)
_NO_PAIR = {
    "cancelous",
    "costumier",
    "ecus",
    "mantes",
    "maters",
    "patine",
    "performative",
    "snowshed",
}
"""The rewrites turn these into other words, not into their British spellings."""


def _forms(stem: Path) -> tuple[set[str], set[str]]:
    """Every form in a Hunspell dictionary: those that may be suggested, and those that may not."""
    hunspell = Dictionary.from_files(str(stem))
    affixes, forms = hunspell.aff, (set[str](), set[str]())
    for entry in hunspell.dic.words:
        suffixes, prefixes = (
            [
                a
                for flag in entry.flags
                for a in table.get(flag, [])
                if a.cond_regexp.search(entry.stem)
            ]
            for table in (affixes.SFX, affixes.PFX)
        )
        words = {entry.stem, *(entry.stem.removesuffix(s.strip) + s.add for s in suffixes)}
        words |= {p.add + word.removeprefix(p.strip) for p in prefixes for word in words}
        usable = (w for w in words if not w.endswith("'s") and w.replace("'", "").isalpha())
        forms[affixes.NOSUGGEST in entry.flags].update(usable)
    return forms


def _dialect_pairs(american: set[str], british: set[str]) -> Iterator[str]:
    """Words that only one dictionary lists, paired by the usual differences."""
    british_only = british - american
    rewrites = [*combinations(_AMERICAN_TO_BRITISH, 1), *combinations(_AMERICAN_TO_BRITISH, 2)]
    for word in sorted(w for w in american - british if w.islower() and w not in _NO_PAIR):
        for rules in rewrites:
            other = word
            for pattern, new in rules:
                other = re.sub(pattern, new, other, count=1)
            if other in british_only:
                yield f"{word}\t{other}"
                break


def _irregular_families(words: set[str]) -> Iterator[str]:
    for lemma in sorted(word for word in words if word.islower()):
        for part_of_speech in ("NOUN", "VERB", "ADJ"):
            table = getAllInflections(lemma, part_of_speech)
            forms = {form for found in table.values() for form in found if form in words} - {lemma}
            regular = re.compile(f"{re.escape(lemma.rstrip('ey'))}.?(e?s|ed|ing|er|est)")
            if not all(map(regular.fullmatch, forms)):
                yield "\t".join([lemma, *sorted(forms)])


def _terms(data: Path, rare: Iterable[Path], listed: set[str]) -> set[str]:
    counts: Counter[str] = Counter()
    for path in open_files("en/clean_*/train.*", data):
        counts.update(
            re.findall(r"(?<![\w'’-])[A-Za-z][a-z]+(?![\w'’])", "\n".join(read_lines(path)))
        )
    slips = {
        line.split("\t")[0].lower()
        for path in data.glob("en/misspellings/*")
        for line in read_lines(path)
    }
    words = {word for word, count in counts.items() if count >= _TERM_FROM}
    words |= {word for path in rare for word in read_lines(path) if _RARE_WORD.fullmatch(word)}
    return {word.lower() for word in words} - listed - slips


def write_dictionary(
    american: Path, british: Path, rare: Iterable[Path], data: Path, folder: Path
) -> None:
    """`american` and `british` name a pair of .aff and .dic files, without the extension.

    The words in the `rare` lists are accepted, but never suggested.
    """
    (us, us_rude), (gb, gb_rude) = _forms(american), _forms(british)
    terms = _terms(data, rare, {word.lower() for word in us | gb}) | {
        w.lower() for w in us_rude | gb_rude
    }
    files: dict[str, Iterable[str]] = {
        WORDS: sorted(us | gb),
        TERMS: sorted(terms),
        DIALECTS: ["american\tbritish", *_dialect_pairs(us, gb)],
        IRREGULAR: _irregular_families(us | gb),
    }
    for name, lines in files.items():
        (folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
