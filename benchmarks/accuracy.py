"""Score Virgola, LTeX+ and Harper on English TSV or M2 files, through the same LSP client.

Each sentence is a paragraph of plain text, and every first quick fix is accepted.
"""

import argparse
import tempfile
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from lsp_client import Client, Json
from peers import PEERS, Peer
from virgola.text.edits import Edit
from virgola_export.scoring.counts import total
from virgola_export.scoring.errant_score import ErrantScorer

_PARAGRAPHS = 25
"""LTeX+ checks the whole document again for each quick fix, so documents are kept short."""


def _first_fix(client: Client, uri: str, diagnostic: Json) -> list[Edit]:
    for action in client.actions(uri, [diagnostic], only=None):
        named = [(d["range"], d["message"]) for d in action.get("diagnostics", [])]
        if "edit" in action and (diagnostic["range"], diagnostic["message"]) in named:
            return [Edit(*edit) for edit in client.edits(uri, action)]
    return []


def corrections(peer: Peer, client: Client, texts: Sequence[str]) -> Iterator[list[Edit]]:
    for first in range(0, len(texts), _PARAGRAPHS):
        some, since = texts[first : first + _PARAGRAPHS], len(client.received)
        uri = client.open(f"{len(client.texts)}.txt", "\n\n".join(some), "plaintext")
        found = peer.diagnostics(client, uri, since)
        starts = [0, *accumulate(len(text) + 2 for text in some)]
        edits: list[list[Edit]] = [[] for _ in some]
        done = -1
        for edit in sorted(e for d in found for e in _first_fix(client, uri, d)):
            i = bisect_right(starts, edit.start) - 1
            if edit.start > done and edit.end <= starts[i] + len(some[i]):
                edits[i].append(edit.shifted(-starts[i]))
                done = max(edit.end - 1, edit.start)
        client.notify("textDocument/didClose", {"textDocument": {"uri": uri}})
        yield from edits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use every Nth sentence")
    parser.add_argument("--only", choices=PEERS, nargs="+", default=list(PEERS))
    arguments, scorer = parser.parse_args(), ErrantScorer()
    sets = {path: scorer.read(path)[:: arguments.every] for path in arguments.files}
    for peer in (PEERS[name] for name in arguments.only):
        with tempfile.TemporaryDirectory() as root:
            client = peer.start(Path(root), "en")
            for path, items in sets.items():
                edits = list(corrections(peer, client, [item.text for item in items]))
                counts = total(scorer.compare(items, edits))
                print(f"{peer.name:<8} {path}  {len(items)} sentences:  {counts}", flush=True)
            client.close()


if __name__ == "__main__":
    main()
