"""Name a file as the tool that reads a patch or a report expects it."""

import os
from collections.abc import Sequence
from pathlib import Path


def _repository(folder: Path) -> Path | None:
    return next((top for top in [folder, *folder.parents] if os.path.lexists(top / ".git")), None)


def in_repository(name: str) -> str:
    """From the top of the repository, wherever the command was run. Outside one, from here."""
    here, path = Path.cwd(), Path(name)
    file = Path(os.path.realpath(path.parent), path.name)
    tops = (_repository(here), _repository(file.parent), here)
    top = next((top for top in tops if top and file.is_relative_to(top)), None)
    return file.relative_to(top).as_posix() if top else name


def patch_folder(paths: Sequence[Path]) -> Path:
    """Where a patch of these files applies: neither git nor patch follows `..` or a link.

    That is this folder if it holds them all, or else the top of their repository, or else the
    nearest folder above them all.
    """
    here, folders = Path.cwd(), [Path(os.path.realpath(path)).parent for path in paths]
    if all(folder.is_relative_to(here) for folder in folders):
        return here
    folders += [here] * (not all(map(Path.is_absolute, paths)))
    common = Path(os.path.commonpath(folders))
    return _repository(common) or common
