"""Each corpus's credit and terms, from which the model card and the edition's check derive."""

import tomllib
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from virgola.errors import InputError

TERMS = "terms.toml"
"""Beside this file for the corpora that we know, and in a data folder for any others."""


@dataclass(frozen=True)
class Terms:
    credit: str = "Not recorded"
    licence: str = "Not stated"
    open: bool = False
    """Whether the licence allows commercial use."""


def terms_of(name: str, data: Path) -> Terms:
    """`name` is a file as a recipe would name it."""
    for path in filter(Path.is_file, (Path(__file__).with_name(TERMS), data / TERMS)):
        try:
            for pattern, entry in tomllib.loads(path.read_text(encoding="utf-8-sig")).items():
                if fnmatch(name, pattern):
                    return Terms(**entry)
        except (tomllib.TOMLDecodeError, TypeError) as error:
            raise InputError(f"{path}: {error}") from error
    return Terms()


def open_files(pattern: str, data: Path) -> list[Path]:
    """The files of the data folder that match, and whose terms allow commercial use."""
    found = sorted(data.glob(pattern))
    return [path for path in found if terms_of(path.relative_to(data).as_posix(), data).open]
