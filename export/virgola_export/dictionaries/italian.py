"""Write the Italian word lists, from Morph-it!, wordfreq and the open clean text."""

import re
from collections import Counter
from pathlib import Path

from wordfreq import get_frequency_dict, top_n_list

from virgola.checks.dictionary import TERMS, WORDS
from virgola.checks.language import MODELS, load_language
from virgola.text.characters import unaccented
from virgola_export.data.corpora import read_lines, read_pairs
from virgola_export.data.morph_it import PARTS, lemmas
from virgola_export.data.own import FOLDER
from virgola_export.data.terms import open_files

_WORD = re.compile(r"[a-zàèéìòù]+'?")
_TERM_FROM = 2
_FREQUENT = 4e-7
_LONGEST_SHORT_WORD = 4
_ENGLISH_WORDS = 20_000
"""Italian borrows English words freely, above all in technical text."""

# What Morph-it! lacks, and what it has that is no longer thought right.
_MISSING = """
perché poiché affinché finché purché giacché sicché né sé però città po quest' quell' un' l' m' t'
s' v' n' cos' com' dov' quand' tutt' nessun' qualcun' ciascun' sant' bell' grand' mezz' vent' trent'
"""
_OBSOLETE = (
    "cioé potè dovè perchè poichè benchè finchè nonchè affinchè giacchè pò sù quì quà fà stà"
)


def _skeleton(word: str) -> str:
    """The word without what writers most often get wrong: accents, doubling, a silent h or i."""
    return re.sub(r"(.)\1+", r"\1", re.sub(r"(?<=[cgn])i(?=[aeou])|^h", "", unaccented(word)))


def write_dictionary(data: Path, folder: Path) -> None:
    """Forms that are in use can be suggested, the commonest first. The rest are only accepted."""
    frequencies = get_frequency_dict("it", "large")
    counts: Counter[str] = Counter()
    texts = [line for path in open_files("it/clean_*/train.*", data) for line in read_lines(path)]
    texts += [
        pair.target for path in sorted(FOLDER.glob("it/*.slips")) for pair in read_pairs(path)
    ]
    counts.update(re.findall(r"\b[a-zàèéìòù]+\b(?!['’])", "\n".join(texts)))
    forms = {form for part in PARTS for form in lemmas(part) if _WORD.fullmatch(form)}
    forms = (forms | {*_MISSING.split()}) - {*_OBSOLETE.split()}

    def frequency(word: str) -> float:
        return max(frequencies.get(word.rstrip("'"), 0.0), counts[word] / counts.total())

    used = sorted(filter(frequency, forms), key=lambda word: (-frequency(word), word))
    phrases = load_language(MODELS / "it").spelling.run_together
    skeletons = {_skeleton(word) for word in [*forms, *(re.sub("[ ']", "", p) for p in phrases)]}
    further = {word for word, count in counts.items() if count >= _TERM_FROM}
    frequent = [word for word, share in frequencies.items() if share >= _FREQUENT]
    further |= {
        word
        for word in frequent + top_n_list("en", _ENGLISH_WORDS)
        if len(word) > _LONGEST_SHORT_WORD and _WORD.fullmatch(word)
    }
    terms = forms.difference(used) | {w for w in further if _skeleton(w) not in skeletons}
    for name, lines in {WORDS: used, TERMS: sorted(terms)}.items():
        (folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
