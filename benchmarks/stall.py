"""Time an edit while another language's download stalls, and a quick fix during a long check."""

import argparse
import socket
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from random import Random

from lsp_client import Client, Json
from peers import VIRGOLA
from texts import WRONG, document, insert_word, sentences
from virgola.checks.language import MODELS, load_language
from virgola.engine.models import ModelKey
from virgola.inference.sessions import Hardware
from virgola.inference.store import prepared
from virgola.settings.schema import Settings

_EDITS, _FIXES = 30, 50
_WORDS, _LONG_WORDS = 1_000, 50_000
_PAUSE_SECONDS = 0.1


def edits(client: Client, uri: str, random: Random) -> list[float]:
    times = []
    for _ in range(_EDITS):
        client.pause(_PAUSE_SECONDS)
        began, since = time.perf_counter(), len(client.received)
        insert_word(client, uri, "en", random)
        client.pushed(uri, since)
        times.append(1000 * (time.perf_counter() - began))
    return times


def published(client: Client, uri: str) -> list[list[Json]]:
    sent = client.sent("textDocument/publishDiagnostics")
    return [params["diagnostics"] for params in sent if params["uri"] == uri]


def quick_fixes(client: Client, text: str) -> list[float]:
    """In the long document itself, for a finding that was reported early."""
    uri, times = client.open("long.md", f"I did not recieve it.\n\n{text}"), []
    early = client.wait_for(lambda message: (message.get("params") or {}).get("uri") == uri)
    for _ in range(_FIXES):
        time.sleep(_PAUSE_SECONDS / 2)
        began = time.perf_counter()
        if not client.actions(uri, early["params"]["diagnostics"][:1]):
            raise SystemExit("there was no quick fix")
        times.append(1000 * (time.perf_counter() - began))
    if any(
        p["uri"] == uri and "version" in p for p in client.sent("textDocument/publishDiagnostics")
    ):
        raise SystemExit("the long document was checked too soon")
    return times


def show(label: str, times: list[float]) -> None:
    print(f"{label:<40} median {statistics.median(times):6.1f} ms, slowest {max(times):6.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    source, random = sentences(parser.parse_args().data, "en"), Random(0)
    key = ModelKey.of(load_language(MODELS / "en"), Settings().edition, Hardware())
    english = prepared(key.folder, key.hardware.precision())
    # The hub takes each connection and never answers.
    with tempfile.TemporaryDirectory() as name, socket.create_server(("127.0.0.1", 0)) as hub:
        root = Path(name)
        (root / "models").mkdir()
        (root / "models" / english.name).symlink_to(english)
        variables = dict.fromkeys(("VIRGOLA_CACHE_DIR", "HF_HOME", "HF_HUB_CACHE"), name) | {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}",
            "HF_HUB_OFFLINE": "0",
            "no_proxy": "127.0.0.1",
        }
        client = replace(VIRGOLA, environment=variables).start(root, "en")
        client.pushed(uri := client.open("a.md", document(source, "en", _WORDS)))
        show("An edit", edits(client, uri, random))
        chinese = client.open("zh.md", WRONG["zh"])
        hub.settimeout(60)
        with hub.accept()[0]:
            show("An edit while a download is stalled", edits(client, uri, random))
            if "being set up" not in published(client, chinese)[-1][0]["message"]:
                raise SystemExit("the download gave up too soon")
        show(
            "A quick fix during a long check",
            quick_fixes(client, document(source, "en", _LONG_WORDS)),
        )
        client.close()


if __name__ == "__main__":
    main()
