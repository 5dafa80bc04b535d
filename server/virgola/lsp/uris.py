"""The file that a URI names. Clients spell one file in several ways, above all on Windows."""

import re
from pathlib import Path, PurePath, PureWindowsPath
from urllib.parse import unquote, urlsplit

CELL = "vscode-notebook-cell"
"""The scheme of a notebook's cell in VS Code, whose path is the notebook's."""

_DRIVE = re.compile(r"/([A-Za-z]:.*)", re.DOTALL)
_Native = type(PurePath())


def pure_path_of(uri: str, kind: type[PurePath] = _Native) -> PurePath | None:
    """None for a document that is no file. `kind` is the system's kind of path."""
    try:
        scheme, host, path, *_ = urlsplit(uri)
    except ValueError:
        return None
    path = unquote(path, errors="surrogateescape")
    if scheme not in ("file", CELL) or not path.startswith("/") or "\0" in path:
        return None
    # A cell's host names the remote machine that the server itself runs on.
    if scheme != CELL and host.lower() not in ("", "localhost"):
        return kind(f"//{unquote(host)}{path}")
    drive = _DRIVE.fullmatch(path) if kind is PureWindowsPath else None
    return kind(drive[1] if drive else path)


def path_of(uri: str) -> Path | None:
    path = pure_path_of(uri)
    return Path(path) if path else None


def is_cell(uri: str) -> bool:
    return uri.startswith(f"{CELL}:")


def same_document(first: str, second: str, kind: type[PurePath] = _Native) -> bool:
    """Whatever is escaped and, on Windows, in any letter case."""
    if unquote(first) == unquote(second):
        return True
    path = None if is_cell(first) or is_cell(second) else pure_path_of(first, kind)
    return path is not None and path == pure_path_of(second, kind)
