"""Write a file's fixes, or show them as a patch."""

import difflib
import errno
import os
import re
import shutil
from pathlib import Path
from typing import BinaryIO

from virgola.files import write_atomically

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_ODD = re.compile(r'["\\\x00-\x1f\x7f-\x9f\ud800-\udfff]| $')


def _header(name: str) -> str:
    """As git writes it: a tab ends a name with spaces, and odd bytes are escaped in quotes."""
    if not _ODD.search(name):
        return name + "\t" * (" " in name)
    escaped = _ODD.sub(lambda odd: "".join(f"\\{byte:03o}" for byte in os.fsencode(odd[0])), name)
    return f'"{escaped}"'


def unified_diff(name: str, old: str, new: str) -> str:
    names = _header(f"a/{name}"), _header(f"b/{name}")
    lines = difflib.unified_diff(_LINE.findall(old), _LINE.findall(new), *names)
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def rewrite(path: Path, old: str, new: str) -> None:
    """Raises OSError, and leaves the file alone, if it cannot be replaced without a loss."""
    if not path.is_file():
        raise OSError(errno.EINVAL, "it is not a regular file")
    if not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, "it is read-only")
    if path.read_bytes() != old.encode():
        raise OSError(errno.EBUSY, "it changed while it was being checked")
    if path.stat().st_nlink == 1:
        write_atomically(path, new.encode())
        return
    # Replacing would part the file from its other names, so it is overwritten in one write, with
    # a copy of the old text beside it until that is on the disk.
    backup = path.with_name(f"{path.name}.virgola-backup")
    with backup.open("xb") as copy:
        shutil.copymode(path, backup)
        copy.write(old.encode())
        copy.flush()
        os.fsync(copy.fileno())
    with path.open("r+b") as file:
        try:
            _overwrite(file, new.encode())
        except BaseException:
            _overwrite(file, old.encode())
            raise
    backup.unlink()


def _overwrite(file: BinaryIO, content: bytes) -> None:
    file.seek(0)
    file.write(content)
    file.truncate()
    os.fsync(file.fileno())
