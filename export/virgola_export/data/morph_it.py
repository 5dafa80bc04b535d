"""Morph-it! (Zanchetta and Baroni 2005), a lexicon of Italian word forms, as spaCy packages it."""

import gzip
import json
from functools import cache
from importlib.resources import files

PARTS = ("adj", "adp", "adv", "aux", "det", "noun", "num", "other", "pron", "verb")


def _mended(word: str) -> str:
    """The package holds UTF-8 that was read as Latin-1: "cittÃ " for "città"."""
    return word.encode("latin-1").decode() if "Ã" in word else word


@cache
def lemmas(part: str) -> dict[str, str]:
    """The lemma of each form of one part of speech."""
    path = files("spacy_lookups_data") / "data" / f"it_lemma_lookup_{part}.json.gz"
    table: dict[str, str] = json.loads(gzip.decompress(path.read_bytes()))
    return {_mended(form): _mended(lemma) for form, lemma in table.items()}
