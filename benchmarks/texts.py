"""Documents for the benchmarks, from the clean development files of a data folder."""

import gzip
from collections.abc import Iterator
from pathlib import Path
from random import Random

from lsp_client import Client

WRONG = {
    "en": "She have two bicycles.",
    "it": "Ieri ho visto un'uomo con la sua amici.",
    "zh": "他跑的很快，我们都追不上他他。",
    "ja": "私は毎日日本語をを勉強します。",
}
_INSERTED = {"en": " also", "it": " anche", "zh": "也", "ja": "も"}
_UNSPACED = ("zh", "ja")


def sentences(data: Path, language: str) -> Iterator[str]:
    """Each of them once, in a fixed random order."""
    files = sorted(data.glob(f"{language}/clean_*/dev.txt.gz"))
    text = "\n".join(gzip.decompress(path.read_bytes()).decode() for path in files)
    distinct = list(dict.fromkeys(filter(None, text.split("\n"))))
    Random(0).shuffle(distinct)
    yield from distinct
    raise SystemExit(f"{data} has too little text in {language}/clean_*/dev.txt.gz")


def document(source: Iterator[str], language: str, words: float) -> str:
    """Markdown paragraphs of five sentences. Two Chinese or Japanese characters make a word."""
    parts: list[str] = []
    spaced = language not in _UNSPACED
    while words > 0:
        parts.append(next(source) + (" " * spaced if (len(parts) + 1) % 5 else "\n\n"))
        words -= len(parts[-1].split()) if spaced else len(parts[-1]) / 2
    return "".join(parts)


def insert_word(client: Client, uri: str, language: str, random: Random) -> int:
    """Add a word at a random place, and return the offset after it."""
    text = client.texts[uri]
    at = random.randrange(len(text) * 19 // 20)
    at = at if language in _UNSPACED else text.index(" ", at)
    client.edit(uri, at, at, _INSERTED[language])
    return at + len(_INSERTED[language])
