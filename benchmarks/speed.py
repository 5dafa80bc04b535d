"""Time Virgola, its last release, LTeX+ and Harper through one LSP client. Print the ratios."""

import argparse
import compileall
import operator
import os
import re
import statistics
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import NamedTuple

from peers import PEERS, RELEASE, VIRGOLA, Peer, install_release
from rerun import first_and_second
from texts import WRONG, document, insert_word, sentences

_CPU = Path("/proc/cpuinfo")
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
            places = [languages.index(code) + 0.22 * (row - 1.5) for code in found]
            bars = axes.barh(places, [f[i] for f in found.values()], 0.2, label=name)
            axes.bar_label(bars, fmt="%.1f" if i < 2 else "%.0f", padding=2, fontsize=8)
        axes.set_yticks(range(len(languages)), languages)
        axes.set(title=title, xticks=[], xmargin=0.2, frame_on=False)
        axes.invert_yaxis()
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    figure.savefig(path, dpi=110)


def show(label: str, figures: Iterable[float]) -> None:
    print(f"{label:<36}", *(f"{figure:20.2f}" for figure in figures), flush=True)


def medians(rows: Iterable[Iterable[float]]) -> list[float]:
    return [statistics.median(column) for column in zip(*rows, strict=True)]


def compare(
    peers: list[Peer], language: str, data: Path, words: int, runs: int
) -> dict[str, Figures]:
    """The checkers take turns, and a ratio is taken within a run, as the load may drift."""
    rows: dict[str, list[Figures]] = {peer.name: [] for peer in peers}
    for peer in peers * runs:
        with tempfile.TemporaryDirectory() as root:
            rows[peer.name].append(measure(peer, language, data, words, Path(root)))
    for name, own in rows.items():
        show(f"{language} {words:>7}  {name}", medians(own))
        if name != VIRGOLA.name and VIRGOLA.name in rows:
            pairs = zip(own, rows[VIRGOLA.name], strict=True)
            ratios = medians(map(operator.truediv, *pair) for pair in pairs)
            show(f"{language} {words:>7}  {name} / Virgola", ratios)
    return {name: Figures(*medians(own)) for name, own in rows.items()}


def vector_instructions() -> str:
    """Those that speed up int8 products, as Linux names them."""
    flags = re.findall(r"\b(?:avx2|avx512f|\w+_vnni|amx_int8|asimddp|i8mm)\b", _CPU.read_text())
    return ", ".join(sorted(set(flags)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("words", type=int, nargs="*", default=[10_000])
    parser.add_argument("--languages", choices=WRONG, nargs="+", default=["en"])
    parser.add_argument("--only", choices=PEERS, nargs="+", default=list(PEERS))
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument(
        "--rerun", type=int, default=100_000, metavar="WORDS", help="for the cache. 0 skips it"
    )
    parser.add_argument("--chart", type=Path, help="draw the figures of the last size here")
    arguments = parser.parse_args()
    chosen, folders = [PEERS[name] for name in arguments.only], [Path(__file__).parents[1]]
    if RELEASE in chosen:
        folders.append(install_release(arguments.languages))
    for folder in folders:  # An installed package has its bytecode, which a checkout may lack.
        compileall.compile_dir(folder / "server", quiet=1)
    results: dict[str, dict[str, Figures]] = {}
    print(f"{os.cpu_count()} cores with {vector_instructions()}. Medians of {arguments.runs} runs.")
    print(" " * 36, *(f"{title:>20}" for title in TITLES))
    for words, language in ((w, code) for w in arguments.words for code in arguments.languages):
        peers = [peer for peer in chosen if language in peer.settings]
        for name, found in compare(peers, language, arguments.data, words, arguments.runs).items():
            results.setdefault(name, {})[language] = found
    if arguments.chart:
        draw(results, arguments.chart)
    if arguments.rerun:
        print(" " * 36, *(f"{title:>20}" for title in ("First check, s", "Second, s", "Ratio")))
        times = (first_and_second(arguments.data, arguments.rerun) for _ in range(arguments.runs))
        show(f"en {arguments.rerun:>7}  Virgola", medians((a, b, a / b) for a, b in times))


if __name__ == "__main__":
    main()
