"""What the models have said of sentences: the latest in memory, and more on the disk.

It holds suggestions and never findings, which depend on the document and the settings too.
"""

import hashlib
import json
import threading
from collections import OrderedDict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import cattrs

import virgola
from virgola.checks.pipeline import Answer
from virgola.engine.models import ModelKey
from virgola.engine.vault import Vault
from virgola.files import cache_folder

RESULTS = "results.sqlite"
_CACHED_SENTENCES = 2048
"""Enough for undoing, and for text that files share. An open document keeps its own answers."""

Answers = dict[str, Answer]
"""By the text of the sentence."""


def _content_hash(paths: Iterable[Path]) -> bytes:
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, paths)):
        with path.open("rb") as file:
            digest.update(bytes(Path(path.name)) + hashlib.file_digest(file, "sha256").digest())
    return digest.digest()


@cache
def _version() -> bytes:
    """The code too, since a checkout changes between one number and the next."""
    return virgola.__version__.encode() + _content_hash(Path(virgola.__file__).parent.rglob("*.py"))


def _fingerprint(key: ModelKey) -> bytes:
    folders = dict.fromkeys([key.language.home, *key.packages])
    return _version() + b"".join(_content_hash(folder.iterdir()) for folder in folders)


class Cache:
    """Any thread may use it. A screened run and a whole one are kept apart, so that what a
    command reports never depends on what was run before it.
    """

    def __init__(self, on_disk: bool = False) -> None:
        self._latest: OrderedDict[tuple[Path, bool, str], Answer] = OrderedDict()
        self._lock = threading.Lock()
        self._vault = Vault(cache_folder() / RESULTS) if on_disk else None
        self._fingerprint = cache(_fingerprint)
        self._converter = cattrs.Converter(unstruct_collection_overrides={frozenset: list})
        self._unwritten: list[tuple[ModelKey, bool, Answers]] = []
        self._writer = ThreadPoolExecutor(1, "cache")

    def _secrets(self, key: ModelKey, screened: bool, texts: Iterable[str]) -> dict[bytes, str]:
        run = self._fingerprint(key) + f"{key.hardware.precision()} {screened:d}".encode()
        return {
            hashlib.sha256(run + text.encode(errors="surrogatepass")).digest(): text
            for text in texts
        }

    def in_memory(self, key: ModelKey, screened: bool, texts: Iterable[str]) -> Answers:
        found = Answers()
        with self._lock:
            for text in texts:
                if answer := self._latest.get(entry := (key.folder, screened, text)):
                    found[text] = answer
                    self._latest.move_to_end(entry)
        return found

    def get(self, key: ModelKey, screened: bool, texts: list[str]) -> Answers:
        """The answers of runs of that very kind."""
        found = self.in_memory(key, screened, texts)
        if self._vault and len(found) < len(texts):
            secrets = self._secrets(key, screened, (text for text in texts if text not in found))
            for secret, value in self._vault.read(secrets).items():
                found[secrets[secret]] = self._converter.structure(json.loads(value), Answer)
        return found

    def best(self, key: ModelKey, texts: list[str]) -> Answers:
        """The whole model's answers where there are any, and otherwise the screened ones."""
        found = self.get(key, True, texts)
        partial = [text for text in texts if text not in found or not found[text].whole]
        return found | self.get(key, False, partial)

    def put(self, key: ModelKey, screened: bool, answers: Answers) -> None:
        """The disk is written on a thread of its own, so that no result waits for it."""
        with self._lock:
            self._latest.update(((key.folder, screened, t), a) for t, a in answers.items())
            while len(self._latest) > _CACHED_SENTENCES:
                self._latest.popitem(last=False)
            if self._vault and answers:
                self._unwritten.append((key, screened, answers))
                self._writer.submit(self._write, self._vault)

    def _write(self, vault: Vault) -> None:
        with self._lock:
            unwritten, self._unwritten = self._unwritten, []
        values = {
            secret: json.dumps(
                self._converter.unstructure(answers[text], Answer),
                separators=(",", ":"),
                default=lambda number: number.item(),  # One of numpy's.
            ).encode()
            for key, screened, answers in unwritten
            for secret, text in self._secrets(key, screened, answers).items()
        }
        if values:
            vault.write(values)

    def flush(self) -> None:
        """Wait until all that was put is on the disk. Python does so itself when it exits."""
        self._writer.submit(int).result()
