"""A baseline: the findings that a project had when it began to check, and does not fail for."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from urllib.parse import quote, unquote

from virgola.errors import StorageError
from virgola.settings.profile import find_project
from virgola.settings.store import Ignore, check_format, read_stored, update_stored
from virgola.text.findings import Finding

_HEADER = "# Virgola baseline, format 1. Each line is a file, a rule, its words and their context."
_FIRST_LINE = re.compile(r"# Virgola baseline, format (\d+)")
_ESCAPED = re.compile(r"[%\x00-\x1f\ud800-\udfff]|^#")

Entries = Mapping[Ignore, Counter[str]]
"""For a finding, how many times each file has it."""


def _key(finding: Finding) -> Ignore:
    """Without spaces at the ends, which editors and hooks would trim from the file."""
    return Ignore(finding.rule, finding.text.strip(), finding.context.strip())


def is_baseline(text: str) -> bool:
    return bool(_FIRST_LINE.match(text))


def _parse(text: str) -> Entries:
    first, *lines = text.replace("\r\n", "\n").split("\n")
    if not (header := _FIRST_LINE.match(first)):
        raise ValueError("it is not a baseline: its first line lacks “# Virgola baseline”")
    check_format(int(header[1]))
    entries = defaultdict[Ignore, Counter[str]](Counter)
    for number, line in enumerate(lines, 2):
        if line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
            raise ValueError(f"line {number} is the mark of a merge conflict. Delete the marks")
        if line.strip() and not line.startswith("#"):
            name, *parts = line.split("\t")
            if len(parts) != len(Ignore._fields):
                raise ValueError(f"line {number} is not four fields with tabs between them")
            entries[Ignore(*parts)][unquote(name, errors="surrogateescape")] += 1
    return dict(entries)


def _line(name: str, key: Ignore) -> str:
    escaped = _ESCAPED.sub(lambda found: quote(found[0], errors="surrogateescape"), name)
    return "\t".join([escaped, *key])


class Baseline:
    def __init__(self, path: Path) -> None:
        self.path = path
        project = find_project(path.parent)
        self._root = Path(os.path.realpath((project and project.root) or path.parent))

    def _name(self, file: Path) -> str:
        return Path(os.path.relpath(os.path.realpath(file), self._root)).as_posix()

    def _is_gone(self, name: str) -> bool:
        return not os.path.lexists(self._root / name)

    def entries(self) -> Entries:
        """Raises StorageError if the file is missing or broken."""
        if not os.path.isfile(self.path):  # noqa: PTH113 (this one never raises)
            raise StorageError(
                f"the baseline {self.path} is not there. "
                "`virgola check --write-baseline FILE` makes one"
            )
        return read_stored(self.path, _parse)

    def check_writable(self) -> None:
        """Raises StorageError if `record` would have to overwrite something else."""
        if os.path.isdir(self.path):  # noqa: PTH112
            raise StorageError(f"{self.path} is a folder. --write-baseline takes a file's name")
        if read_stored(self.path, str.strip):
            self.entries()

    def only_new(self, findings: Iterable[Finding], file: Path) -> list[Finding]:
        """An entry excuses one finding, in its file or, once that is renamed, in any other."""
        entries, name, seen, new = self.entries(), self._name(file), Counter[Ignore](), []
        for finding in findings:
            files = entries.get(key := _key(finding), Counter())
            seen[key] += 1
            if seen[key] > (files[name] or sum(n for f, n in files.items() if self._is_gone(f))):
                new.append(finding)
        return new

    def record(
        self, found: Mapping[Path, Iterable[Finding]], was_run: Callable[[str], bool]
    ) -> None:
        """The entries of files and rules that were not checked stay, while those files exist."""
        fresh = {self._name(file): findings for file, findings in found.items()}

        def change(text: str) -> str:
            lines = [_line(name, _key(f)) for name, findings in fresh.items() for f in findings]
            for key, files in _parse(text).items() if text.strip() else ():
                for name in files.elements():
                    if not (self._is_gone(name) or (name in fresh and was_run(key.rule))):
                        lines.append(_line(name, key))
            return "\n".join([_HEADER, *sorted(lines), ""])

        update_stored(self.path, change)
