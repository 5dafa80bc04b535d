"""Where Virgola keeps its cache, and how it replaces a file."""

import os
import shutil
import uuid
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("VIRGOLA_CACHE_DIR") or user_cache_path("virgola", appauthor=False))


def write_atomically(path: Path, content: bytes) -> None:
    """A reader, or a crash, finds the old content or the new and nothing else.

    This writes through symbolic links, and keeps the permissions, the owner and the attributes.
    """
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
