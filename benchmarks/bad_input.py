"""Time a real server on extreme input, and see that it checks the next file as usual."""

import tempfile
import time
from pathlib import Path

from lsp_client import Client

INPUTS = {
    "a 20 MB line": "word " * 4_000_000,
    "a 500,000-character word": "a" * 500_000,
    "3,000 commas in a sentence": " ".join(f"we saw {n}," for n in range(3_000)) + " and left.",
    "20,000 nested block quotes": "> " * 20_000 + "It is deep.",
    "20,000 nested quotation marks": "“" * 20_000 + "It is deep." + "”" * 20_000,
    "20,000 nested braces": "{" * 20_000 + "It is deep." + "}" * 20_000,
    "20,000 nested brackets": "[(" * 20_000 + "It is deep." + ")]" * 20_000,
    "NUL bytes": "It is\0 here.\0" * 100,
}
NAMES = ("a.txt", "a.md", "a.tex", "a.rst", "a.html", "a.typ", "a.py", "a.js", "COMMIT_EDITMSG")


def main() -> None:
    with tempfile.TemporaryDirectory() as root:
        client = Client(Path(root))
        for label, text in INPUTS.items():
            seconds, memory, refused = {}, 0.0, 0
            for name in NAMES:
                began = time.perf_counter()
                diagnostics = client.pull(client.open(name, text))
                seconds[name] = time.perf_counter() - began
                memory = max(memory, client.megabytes())
                refused += any(
                    "limit" in d["message"] or "NUL" in d["message"] for d in diagnostics
                )
                if not client.pull(client.open("next.md", "She have two bicycles.")):
                    raise SystemExit(f"the server found nothing after {label} in {name}")
                client.notify(
                    "textDocument/didClose", {"textDocument": {"uri": Path(root, name).as_uri()}}
                )
            slowest = max(seconds, key=seconds.__getitem__)
            print(
                f"{label}: at most {seconds[slowest]:.1f} s ({slowest}) and {memory:.0f} MB; "
                f"refused in {refused} of {len(NAMES)} formats",
                flush=True,
            )
        client.close()


if __name__ == "__main__":
    main()
