"""Time Virgola, LTeX+ and Harper through the same LSP client, and print the ratios."""

import argparse
import compileall
import statistics
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import NamedTuple

from peers import LTEX, PEERS, VIRGOLA, Peer
from texts import WRONG, document, insert_word, sentences

_EDITS = 60
_WARM_UP_WORDS = 1_000
_PAUSE_SECONDS = 0.1
TITLES = ("First diagnostic, s", "Document, s", "One edit, ms", "Memory, MB")


class Figures(NamedTuple):
    first: float
    document: float
    edit: float
    memory: float


def measure(peer: Peer, language: str, data: Path, words: int, root: Path) -> Figures:
    source = sentences(data, language)
    warm_up, text = (document(source, language, size) for size in (_WARM_UP_WORDS, words))

    def opened(name: str, content: str) -> tuple[str, float]:
        began, since = time.perf_counter(), len(client.received)
        uri = client.open(name, content, "markdown")
        peer.diagnostics(client, uri, since)
        return uri, time.perf_counter() - began

    began = time.perf_counter()
    client = peer.start(root, language)
    opened("first.md", WRONG[language])
    first = time.perf_counter() - began
    opened("warm-up.md", warm_up)
    uri, whole = opened("document.md", text)
    random, edits = Random(0), []
    for _ in range(_EDITS):
        client.pause(_PAUSE_SECONDS)
        began, since = time.perf_counter(), len(client.received)
        insert_word(client, uri, language, random)
        peer.diagnostics(client, uri, since)
        edits.append(1000 * (time.perf_counter() - began))
    memory = client.megabytes()
    client.close()
    return Figures(first, whole, statistics.median(edits), memory)


def draw(results: dict[str, dict[str, Figures]], path: Path) -> None:
    """`results` has each checker's figures for each language."""
    from matplotlib.figure import Figure

    languages = list(results[VIRGOLA.name])
    figure = Figure(figsize=(11, 3.4), layout="constrained")
    for i, (axes, title) in enumerate(zip(figure.subplots(1, len(TITLES)), TITLES, strict=True)):
        for row, (name, found) in enumerate(results.items()):
            places = [languages.index(code) + 0.28 * (row - 1) for code in found]
            bars = axes.barh(places, [f[i] for f in found.values()], 0.26, label=name)
            axes.bar_label(bars, fmt="%.1f" if i < 2 else "%.0f", padding=2, fontsize=8)
        axes.set_yticks(range(len(languages)), languages)
        axes.set(title=title, xticks=[], xmargin=0.2, frame_on=False)
        axes.invert_yaxis()
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    figure.savefig(path, dpi=110)


def show(label: str, figures: Iterable[float]) -> None:
    print(f"{label:<28}", *(f"{figure:20.2f}" for figure in figures), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("words", type=int, nargs="*", default=[10_000])
    parser.add_argument("--languages", choices=WRONG, nargs="+", default=["en"])
    parser.add_argument("--only", choices=PEERS, nargs="+", default=list(PEERS))
    parser.add_argument("--chart", type=Path, help="draw the figures of the last size here")
    arguments = parser.parse_args()
    # An installed package has its bytecode, which a checkout may lack.
    compileall.compile_dir(Path(__file__).parents[1] / "server", quiet=1)
    results: dict[str, dict[str, Figures]] = {}
    print(" " * 28, *(f"{title:>20}" for title in TITLES))
    for words, language in ((w, code) for w in arguments.words for code in arguments.languages):
        rows = {}
        for peer in (PEERS[name] for name in arguments.only if language in PEERS[name].settings):
            with tempfile.TemporaryDirectory() as root:
                rows[peer.name] = measure(peer, language, arguments.data, words, Path(root))
            results.setdefault(peer.name, {})[language] = rows[peer.name]
            show(f"{language} {words:>7}  {peer.name}", rows[peer.name])
        if {LTEX.name, VIRGOLA.name} <= rows.keys():
            pairs = zip(rows[LTEX.name], rows[VIRGOLA.name], strict=True)
            show(f"{language} {words:>7}  LTeX+ / Virgola", (a / b for a, b in pairs))
    if arguments.chart:
        draw(results, arguments.chart)


if __name__ == "__main__":
    main()
