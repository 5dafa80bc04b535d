"""Time a real server on text from a data folder: opening a document, and editing one sentence.

python benchmarks/speed.py DATA [WORDS ...]
"""

import argparse
import gzip
import statistics
import tempfile
import time
from pathlib import Path
from random import Random

import psutil

from lsp_client import Client

_EDITS = 40


def document(data: Path, words: int) -> str:
    """Markdown paragraphs of five sentences each, from the clean development files."""
    files = sorted(data.glob("en/clean_*/dev.txt.gz"))
    lines = [
        line for path in files for line in gzip.decompress(path.read_bytes()).decode().split("\n")
    ]
    sentences = list(dict.fromkeys(filter(None, lines)))
    Random(0).shuffle(sentences)
    parts: list[str] = []
    while words > 0:
        if not sentences:
            raise SystemExit(f"{data} has too little text in en/clean_*/dev.txt.gz")
        parts.append(sentences.pop() + (" " if (len(parts) + 1) % 5 else "\n\n"))
        words -= len(parts[-1].split())
    return "".join(parts)


def measure(text: str, root: Path) -> str:
    began = time.perf_counter()
    client = Client(root)
    client.pull(client.open("first.md", "She have two bicycles.\n"))
    started = time.perf_counter()
    uri = client.open("document.md", text)
    client.pull(uri)
    opened = time.perf_counter()
    random, edits = Random(0), []
    for _ in range(_EDITS):
        at = client.texts[uri].index(" ", random.randrange(len(text) - 200))
        before = time.perf_counter()
        client.edit(uri, at, at, " also")
        client.pull(uri)
        edits.append(1000 * (time.perf_counter() - before))
    memory = psutil.Process(client.process.pid).memory_info().rss / 1e6
    client.close()
    median, slow = statistics.median(edits), statistics.quantiles(edits, n=10)[-1]
    return (
        f"{len(text.split()):>7} words: first diagnostic {started - began:.1f} s, document "
        f"{opened - started:.1f} s, edit {median:.0f} ms (9th decile {slow:.0f}), "
        f"memory {memory:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("words", type=int, nargs="*", default=[10_000])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as root:
        for words in arguments.words:
            print(measure(document(arguments.data, words), Path(root)), flush=True)


if __name__ == "__main__":
    main()
