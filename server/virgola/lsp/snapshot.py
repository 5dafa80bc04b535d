"""One version of an open document. Background work gets one of these, and it never changes."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from virgola.lsp.uris import is_cell, path_of
from virgola.prose.formats import PLAIN, Format, find_format
from virgola.text.edits import Edit, Span, apply_edits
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
    edited: Span | None = None
    """What that edit wrote, if there has been one."""
    notebook: str | None = None
    """The URI of the notebook, if the editor has said that this is a cell of one."""

    def after(self, edit: Edit) -> "Snapshot":
        text, written = apply_edits(self.text, [edit]), edit.start + len(edit.text)
        return replace(self, text=text, focus=edit.start, edited=Span(edit.start, written))

    @property
    def is_cell(self) -> bool:
        return self.notebook is not None or is_cell(self.uri)

    @cached_property
    def lines(self) -> LineIndex:
        return LineIndex(self.text, self.encoding)

    @property
    def path(self) -> Path | None:
        """For a cell, its notebook's."""
        return path_of(self.notebook or self.uri)

    @property
    def format(self) -> Format | None:
        """None for logs and data, which editors call plain text for want of a better name."""
        if self.is_cell:
            return find_format(None, self.language_id)
        if self.path and self.path.suffix.lower() in _DATA_SUFFIXES:
            return None
        return find_format(self.path, self.language_id) or PLAIN
