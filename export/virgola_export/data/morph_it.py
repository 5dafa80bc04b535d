"""Morph-it! (Zanchetta and Baroni 2005), a lexicon of Italian word forms, as spaCy packages it."""

import gzip
import json
from functools import cache
from importlib.resources import files

PARTS = ("adj", "adp", "adv", "aux", "det", "noun", "num", "other", "pron", "verb")


@cache
def lemmas(part: str) -> dict[str, str]:
    """The lemma of each form of one part of speech."""
    path = files("spacy_lookups_data") / "data" / f"it_lemma_lookup_{part}.json.gz"
    return json.loads(gzip.decompress(path.read_bytes()))
