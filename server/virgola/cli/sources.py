"""Find the files that the arguments name, and read them."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

from pathspec import GitIgnoreSpec

from virgola.errors import InputError
from virgola.prose.formats import NOT_PROSE, find_format
from virgola.prose.limits import MAX_CHARACTERS, check_size
from virgola.settings.profile import Profile, find_project, load_profile

STDIN = Path("-")
BOM = "\ufeff"

_MAX_BYTES = 4 * MAX_CHARACTERS
_ALWAYS_SKIPPED = {"node_modules", "site-packages", "__pycache__"}
_NOT_HIDDEN = {".github"}

Rules = list[tuple[Path, GitIgnoreSpec]]


def _rules_in(folder: Path) -> Rules:
    files = (
        path for path in (folder / ".git/info/exclude", folder / ".gitignore") if path.is_file()
    )
    return [
        (folder, GitIgnoreSpec.from_lines(f.read_text("utf-8-sig", "replace").splitlines()))
        for f in files
    ]


def _rules_above(folder: Path) -> Rules:
    """Those of the folders between this one and the top of its repository."""
    for depth, top in enumerate([folder, *folder.parents]):
        if (top / ".git").exists():
            return [
                rule for parent in reversed(folder.parents[:depth]) for rule in _rules_in(parent)
            ]
    return []


def _git_ignores(path: Path, rules: Rules) -> bool:
    """As in git, the deepest file that says anything about the path decides."""
    slash = "/" * path.is_dir()
    verdicts = (
        spec.check_file(path.relative_to(base).as_posix() + slash).include
        for base, spec in reversed(rules)
    )
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _walk(
    folder: Path, resolved: Path, rules: Rules, profile_in: Callable[[Path], Profile]
) -> Iterator[Path]:
    """Links are not followed, so a walk stays inside its folder."""
    try:
        rules, entries = rules + _rules_in(resolved), sorted(folder.iterdir())
    except OSError:
        yield folder  # Reading it will give the message.
        return
    profile = profile_in(folder)
    for entry in entries:
        hidden = entry.name.startswith(".") and entry.name not in _NOT_HIDDEN
        if hidden or entry.is_symlink() or entry.name in _ALWAYS_SKIPPED:
            continue
        if not _git_ignores(resolved / entry.name, rules) and not profile.excludes(entry):
            if entry.is_dir():
                yield from _walk(entry, resolved / entry.name, rules, profile_in)
            elif entry.is_file() and find_format(entry) not in (None, NOT_PROSE):
                yield entry


def find_files(
    arguments: Sequence[str],
    profile_in: Callable[[Path], Profile] = lambda folder: load_profile(find_project(folder)),
) -> list[Path]:
    found: list[Path] = []
    for path in map(Path, arguments):
        if path != STDIN and os.path.isdir(path):  # noqa: PTH112 (this one never raises)
            found += _walk(path, path.resolve(), _rules_above(path.resolve()), profile_in)
        else:
            found.append(path)
    return list(dict.fromkeys(found))


def read_text(path: Path) -> str:
    """The text as it is stored, with its byte order mark and its line endings."""
    try:
        with nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as file:
            content = file.read(_MAX_BYTES + 1)
        check_size((len(content) + 3) // 4)
        return content.decode()
    except OSError as error:
        raise InputError(error.strerror or str(error)) from error
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"it is binary, or text that is not UTF-8 (byte 0x{content[error.start]:02x} on line "
            f"{line}). If it is text, save it as UTF-8"
        ) from error
