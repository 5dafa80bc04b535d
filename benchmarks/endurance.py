"""Watch a real server's memory over thousands of edits, and then its CPU time while idle."""

import argparse
import tempfile
from pathlib import Path
from random import Random

import psutil

from peers import VIRGOLA
from texts import document, insert_word, sentences

_WORDS = 1_000
_IDLE_SECONDS = 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--edits", type=int, default=6_000)
    arguments, random = parser.parse_args(), Random(0)
    source = sentences(arguments.data, "en")
    with tempfile.TemporaryDirectory() as root:
        client = VIRGOLA.start(Path(root), "en")
        uri = client.open("document.md", document(source, "en", _WORDS), "markdown")
        for edit in range(1, arguments.edits + 1):
            client.received.clear()
            if edit % 100:
                insert_word(client, uri, "en", random)
            else:  # Or else the sentences would grow without end.
                client.edit(uri, 0, len(client.texts[uri]), document(source, "en", _WORDS))
            client.pushed(uri)
            if edit % 500 == 0:
                print(f"{edit:>6} edits: {client.megabytes():.1f} MB", flush=True)
        server = psutil.Process(client.process.pid)
        before = sum(server.cpu_times())
        client.pause(_IDLE_SECONDS)
        print(f"{_IDLE_SECONDS} s idle: {sum(server.cpu_times()) - before:.2f} s of CPU")
        client.close()


if __name__ == "__main__":
    main()
