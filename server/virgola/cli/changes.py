"""Ask git which lines have changed since a revision."""

import os
import re
import subprocess
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path

from virgola.errors import InputError
from virgola.text.edits import Span

_DIFF = ("diff", "--find-renames", "--no-ext-diff", "--no-textconv", "--no-color")
_LINES_ALONE = ("--text", "--unified=0", "--inter-hunk-context=0", "--ignore-cr-at-eol")
_HUNK = re.compile(r"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", re.M)


def _git(folder: Path, *arguments: str, otherwise: str | None = None) -> str:
    command = ["git", "--literal-pathspecs", "-C", str(folder), *arguments]
    try:
        done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    except OSError as error:
        raise InputError(f"--changed needs git, which cannot be run: {error.strerror}") from error
    if not done.returncode:
        return done.stdout.decode(errors="surrogateescape").removesuffix("\n")
    if otherwise is not None:
        return otherwise
    reason = done.stderr.decode(errors="replace").partition("\n")[0].removeprefix("fatal: ")
    raise InputError(f"--changed needs a git repository, and of {folder} git says: {reason}")


class _Repository:
    def __init__(self, top: Path, revision: str) -> None:
        self._top = top
        asked = ("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        if not (commit := _git(top, *asked, otherwise="")):
            raise InputError(
                f"git knows no revision {revision!r} in {top}. A shallow clone has to fetch it"
            )
        # What another branch has gained since this one left it is no change of this one's.
        self._base = _git(top, "merge-base", commit, "HEAD", otherwise=commit)
        self._tracked = {top / name for name in _git(top, "ls-files", "-z").split("\0") if name}
        self._names: dict[Path, list[str]] = {}
        """Of each changed file: its name, after its old one if it was renamed."""
        listed = iter(_git(top, *_DIFF, "--name-status", "-z", self._base, "--").split("\0")[:-1])
        for status in listed:
            names = [next(listed) for _ in range(1 + (status[0] in "RC"))]
            self._names[top / names[-1]] = names

    def _is_new(self, file: Path) -> bool:
        """A submodule is tracked as one entry, and its files are not this repository's."""
        return self._tracked.isdisjoint([file, *file.parents])

    def includes(self, file: Path) -> bool:
        return file in self._names or self._is_new(file)

    def spans(self, file: Path, text: str) -> list[Span]:
        if self._is_new(file):
            return [Span(0, len(text))]
        patch = _git(self._top, *_DIFF, *_LINES_ALONE, self._base, "--", *self._names[file])
        starts, spans = [0, *accumulate(len(line) + 1 for line in text.split("\n"))], []
        for line, count in _HUNK.findall(patch):
            # Where lines were only removed, git names the line before them.
            first = int(line) - (count != "0")
            edges = (min(edge, len(starts) - 1) for edge in (first, first + int(count or 1)))
            spans.append(Span(*(starts[edge] for edge in edges)))
        return spans


class Changes:
    """Commits, staged and unstaged edits, and files that git does not track all count."""

    def __init__(self, revision: str, paths: Iterable[Path]) -> None:
        """Raises InputError for a path outside a repository, or a revision that one lacks."""
        real = (Path(os.path.realpath(path)) for path in paths)
        folders = {next(filter(os.path.isdir, [path, *path.parents])) for path in real}
        tops = {Path(_git(f, "rev-parse", "--show-toplevel")).resolve() for f in sorted(folders)}
        self._repositories = {top: _Repository(top, revision) for top in sorted(tops)}

    def _find(self, path: Path) -> tuple[_Repository | None, Path]:
        file = Path(os.path.realpath(path))
        return next(filter(None, map(self._repositories.get, file.parents)), None), file

    def includes(self, path: Path) -> bool:
        repository, file = self._find(path)
        return bool(repository and repository.includes(file))

    def spans(self, path: Path, text: str) -> list[Span]:
        """The changed lines of a file that `includes` names. A removal is an empty span."""
        repository, file = self._find(path)
        return repository.spans(file, text) if repository else []
