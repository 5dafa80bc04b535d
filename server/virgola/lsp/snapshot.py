"""One version of an open document. Background work gets one of these, and it never changes."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from virgola.lsp.convert import path_of
from virgola.prose.formats import PLAIN, Format, find_format
from virgola.text.positions import Encoding, LineIndex

_DATA_SUFFIXES = {".csv", ".dat", ".jsonl", ".key", ".lock", ".log", ".map", ".pem", ".tsv"}


@dataclass(frozen=True, eq=False)
class Snapshot:
    uri: str
    language_id: str
    version: int
    text: str
    encoding: Encoding
    focus: int = 0
    """Where the latest edit was."""

    @cached_property
    def lines(self) -> LineIndex:
        return LineIndex(self.text, self.encoding)

    @property
    def path(self) -> Path | None:
        return path_of(self.uri)

    @property
    def format(self) -> Format | None:
        """None for logs and data, which editors call plain text for want of a better name."""
        if self.path and self.path.suffix.lower() in _DATA_SUFFIXES:
            return None
        return find_format(self.path, self.language_id) or PLAIN
