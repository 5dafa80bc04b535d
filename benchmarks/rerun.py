"""Time `virgola check` on a folder twice: with an empty cache of results, and then a full one."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from lsp_client import PROGRAM
from texts import document, sentences
from virgola.files import cache_folder

_WORDS_IN_A_FILE = 2_000


def first_and_second(data: Path, words: int) -> tuple[float, float]:
    source, seconds, reports = sentences(data, "en"), [], []
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        for folder in ("texts", "cache"):
            (root / folder).mkdir()
        for number in range(max(words // _WORDS_IN_A_FILE, 1)):
            text = document(source, "en", min(words, _WORDS_IN_A_FILE))
            (root / f"texts/{number}.md").write_text(text, encoding="utf-8")
        (root / "cache/models").symlink_to(cache_folder() / "models")
        variables = {"VIRGOLA_CACHE_DIR": str(root / "cache"), "VIRGOLA_CONFIG_DIR": name}
        for _ in range(2):
            began = time.perf_counter()
            command = [*PROGRAM, "check", "--format", "json", str(root / "texts")]
            done = subprocess.run(command, stdout=subprocess.PIPE, env=os.environ | variables)
            seconds.append(time.perf_counter() - began)
            reports.append(done.stdout)
            if done.returncode > 1:
                raise SystemExit("the folder could not be checked")
    if reports[0] != reports[1]:
        raise SystemExit("the second run's report differs from the first's")
    return seconds[0], seconds[1]
