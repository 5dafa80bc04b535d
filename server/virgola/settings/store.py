"""One place where the writer's decisions are kept: a project, or the user's own folder."""

import hashlib
import json
import os
import re
import tomllib
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from platformdirs import user_config_path

from virgola.errors import StorageError
from virgola.files import cache_folder, write_atomically
from virgola.settings.schema import FORMAT
from virgola.text.characters import plain

CONFIG, PYPROJECT, DATA = "virgola.toml", "pyproject.toml", ".virgola"
WORDS, IGNORES = "words.txt", "ignores.json"

_WORDS_HEADER = f"# Virgola word list, format {FORMAT}. One word a line.\n"
_LOCK_SECONDS = 10

T = TypeVar("T")


class Ignore(NamedTuple):
    rule: str
    text: str
    context: str


def word_key(word: str) -> str:
    """A listed word is accepted in any letter case, and as a possessive."""
    return plain(unicodedata.normalize("NFC", word)).strip().lower().removesuffix("'s")


def check_format(version: object) -> None:
    if version != FORMAT:
        raise ValueError(f"its format is {version!r}, and this release reads {FORMAT}")


def _parse_words(text: str) -> frozenset[str]:
    if header := re.match(r"#.*format (\d+)", text):
        check_format(int(header[1]))
    return frozenset(word_key(line) for line in text.splitlines() if not line.startswith("#")) - {
        ""
    }


def _parse_ignores(text: str) -> frozenset[Ignore]:
    if not text.strip():
        return frozenset()
    try:
        table = json.loads(text)
        check_format(table["format"])
        return frozenset(
            Ignore(*(str(entry[key]) for key in Ignore._fields)) for entry in table["ignores"]
        )
    except (LookupError, TypeError) as error:
        raise ValueError(f"it is not a list of ignores ({error})") from error


_parsed = lru_cache(maxsize=32)(lambda parse, text: parse(text))


def _content(path: Path) -> str:
    return path.read_bytes().decode("utf-8-sig") if path.is_file() else ""


def read_stored(path: Path, parse: Callable[[str], T]) -> T:
    """The file is read afresh every time, so that a change to it takes effect at once."""
    try:
        value: T = _parsed(parse, _content(path))
    except (OSError, ValueError, RecursionError) as error:
        raise StorageError(f"{path} cannot be read: {error}") from error
    return value


def update_stored(path: Path, change: Callable[[str], str]) -> None:
    """Read, change and replace under a lock. A file that cannot be read is left as it is."""
    from filelock import FileLock  # Slow to import, and most runs store nothing.

    lock = cache_folder() / "locks" / hashlib.sha256(bytes(path.resolve())).hexdigest()[:16]
    try:
        for folder in (lock.parent, path.parent):
            folder.mkdir(parents=True, exist_ok=True)
        with FileLock(lock, timeout=_LOCK_SECONDS):
            old = _content(path)
            new = change(old.replace("\r\n", "\n"))
            write_atomically(path, (new.replace("\n", "\r\n") if "\r\n" in old else new).encode())
    except (OSError, ValueError) as error:
        raise StorageError(f"{path} was not changed: {error}") from error


def _tool_table(pyproject: dict[str, Any]) -> object:
    tools = pyproject.get("tool")
    return tools.get("virgola") if isinstance(tools, dict) else None


def has_tool_table(pyproject: Path) -> bool:
    """True also of a file that names the table and is broken, so that the fault is reported."""
    try:
        return _tool_table(read_stored(pyproject, tomllib.loads)) is not None
    except StorageError:
        return os.access(pyproject, os.R_OK) and b"tool.virgola" in pyproject.read_bytes()


@dataclass(frozen=True)
class Store:
    config: Path
    data: Path
    """The folder of the word list and the ignores."""
    root: Path | None = None
    """A project's folder. A project may come from anyone, so nothing is written outside it."""

    @staticmethod
    def of_user() -> "Store":
        chosen = os.environ.get("VIRGOLA_CONFIG_DIR")
        folder = Path(chosen).absolute() if chosen else user_config_path("virgola", appauthor=False)
        return Store(folder / CONFIG, folder)

    @staticmethod
    def of_project(root: Path) -> "Store":
        shared = not (root / CONFIG).is_file() and has_tool_table(root / PYPROJECT)
        return Store(root / (PYPROJECT if shared else CONFIG), root / DATA, root)

    def settings(self) -> object:
        table = read_stored(self.config, tomllib.loads)
        return _tool_table(table) if self.config.name == PYPROJECT else table

    def words(self) -> frozenset[str]:
        return read_stored(self.data / WORDS, _parse_words)

    def ignores(self) -> frozenset[Ignore]:
        return read_stored(self.data / IGNORES, _parse_ignores)

    def _update(self, path: Path, change: Callable[[str], str]) -> None:
        if self.root and not path.resolve().is_relative_to(self.root.resolve()):
            raise StorageError(
                f"{path} is a link to a file outside the project, so it was not changed"
            )
        update_stored(path, change)

    def add_word(self, word: str) -> None:
        self.add_words([word])

    def add_words(self, words: Sequence[str]) -> None:
        def change(text: str) -> str:
            listed = _parse_words(text)
            new = {word_key(word): " ".join(word.split()) for word in words}
            lines = [word for key, word in new.items() if key not in listed]
            old = (text or _WORDS_HEADER).removesuffix("\n")
            return "\n".join([old, *lines, ""]) if lines else text

        self._update(self.data / WORDS, change)

    def add_ignore(self, ignore: Ignore) -> None:
        def change(text: str) -> str:
            if ignore in _parse_ignores(text):
                return text
            table: Any = json.loads(text) if text.strip() else {"format": FORMAT, "ignores": []}
            table["ignores"].append(ignore._asdict())
            return json.dumps(table, indent=2, ensure_ascii=False) + "\n"

        self._update(self.data / IGNORES, change)

    def disable_rule(self, rule: str) -> None:
        import tomlkit  # Slow to import, and most runs store nothing.

        def change(text: str) -> str:
            document: Any = tomlkit.parse(text)
            table = document["tool"]["virgola"] if self.config.name == PYPROJECT else document
            if not isinstance(table, dict) or not isinstance(table.get("disable", []), list):
                raise ValueError("`disable` is not a list")
            check_format(table.setdefault("format", FORMAT))
            if rule not in table.setdefault("disable", []):
                table["disable"].append(rule)
            return tomlkit.dumps(document)

        self._update(self.config, change)
