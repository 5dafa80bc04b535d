"""Replace files so that a reader, or a crash, finds the old content or the new and nothing else."""

import os
import shutil
import uuid
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    """Write through symbolic links, and keep the file's permissions, owner and attributes."""
    path = path.resolve()
    partial = path.with_name(f".virgola-{uuid.uuid4().hex}.tmp")
    try:
        with partial.open("xb") as file:
            if path.exists():
                _copy_owner(path, partial)
                shutil.copystat(path, partial)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _copy_owner(source: Path, target: Path) -> None:
    old, new = source.stat(), target.stat()
    if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
        shutil.chown(target, old.st_uid, old.st_gid)
