"""One version of an open document. Background work gets one of these, and it never changes."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from virgola.lsp.convert import path_of
from virgola.prose.formats import PLAIN, Format, find_format
from virgola.text.positions import Encoding, LineIndex


@dataclass(frozen=True, eq=False)
class Snapshot:
    uri: str
    language_id: str
    version: int
    text: str
    encoding: Encoding

    @cached_property
    def lines(self) -> LineIndex:
        return LineIndex(self.text, self.encoding)

    @property
    def path(self) -> Path | None:
        return path_of(self.uri)

    @property
    def format(self) -> Format:
        return find_format(self.path, self.language_id) or PLAIN
