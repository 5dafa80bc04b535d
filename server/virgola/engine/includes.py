"""Follow the includes of the files that were given, so that a thesis is checked whole."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from virgola.errors import InputError
from virgola.prose.declared import declarations
from virgola.prose.formats import PLAIN, Format, find_format
from virgola.prose.includes import WITH_INCLUDES, Include, attributes_of, includes
from virgola.prose.latex_definitions import definitions_in
from virgola.prose.limits import MAX_INCLUDES, MAX_NESTING, check_size
from virgola.settings.profile import find_project
from virgola.text.characters import printable
from virgola.text.positions import LineIndex

_OUTSIDE = "which is outside the project, and is not checked"
_COMPUTED = "whose name Virgola cannot work out, and which is not checked"


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


class Gap(NamedTuple):
    """An include that was not followed."""

    holder: Path
    message: str
    is_fault: bool
    """False if the document may well be sound, and only Virgola cannot follow it there."""


@dataclass
class Reach:
    added: dict[Path, Path] = field(default_factory=dict)
    """Each included file that was not given, and the file that includes it."""
    gaps: list[Gap] = field(default_factory=list)
    formats: dict[Path, Format] = field(default_factory=dict)

    def format(self, path: Path) -> Format | None:
        """With the language and the macros of the document that the file is a part of."""
        return self.formats.get(_real(path)) or find_format(path)


class _Part(NamedTuple):
    path: Path
    format: Format
    folders: tuple[Path, ...]
    """Those of the files that lead to it, the main file's first."""
    base: Path
    """Where LaTeX looks first: beside the main file, or beside the last imported one."""


def _includes(source: str, format: Format, attributes: dict[str, str]) -> list[Include]:
    """A file that is past a limit is named when it is checked."""
    with suppress(InputError):
        return includes(source, format, attributes)
    return []


def _candidates(include: Include, part: _Part, root: Path) -> Iterator[Path]:
    """Formats other than LaTeX look beside the including file first."""
    name, here = include.name, part.path.parent
    is_latex = part.format.module == "latex"
    inside = _real(here).relative_to(root).parts if _real(here).is_relative_to(root) else ()
    # A chapter that is checked alone, or a path that starts at the project's top.
    above = [here.joinpath(*[".."] * up) for up in range(1, len(inside) + 1)]
    names = [f"{name}.tex", name] if is_latex else [name]
    names += [name.lstrip("/")] * name.startswith("/")
    for folder in dict.fromkeys(
        [part.base if is_latex else here, here, *part.folders[::-1], *above]
    ):
        yield from (Path(os.path.normpath(folder / name)) for name in names)


class _Walk:
    def __init__(
        self,
        given: Sequence[Path],
        read: Callable[[Path], str],
        is_excluded: Callable[[Path], bool],
    ) -> None:
        self._is_excluded = is_excluded
        self._read, self._given = read, {*map(_real, given)}
        self._room = MAX_INCLUDES
        self.reach = Reach()

    def source(self, path: Path) -> str:
        """A file that cannot be read is named when it is checked."""
        with suppress(InputError):
            if path.is_file():  # A pipe can be read only once.
                check_size(len(source := self._read(path)))
                return source
        return ""

    def _find(self, include: Include, part: _Part, root: Path) -> Path | str:
        """The file, or else why not."""
        outside = "://" in include.name
        for path in _candidates(include, part, root) if "\0" not in include.name else ():
            if os.path.isfile(path):  # noqa: PTH113 (this one never raises)
                if _real(path).is_relative_to(root) or _real(path) in self._given:
                    return path
                outside = True
        if outside:
            return _OUTSIDE
        is_computed = any(sign in include.name for sign in "\\{")
        return _COMPUTED if is_computed else "which does not exist"

    def _parts(
        self, part: _Part, source: str, root: Path, known: dict[str, str]
    ) -> Iterator[_Part]:
        declared, lines = declarations(source, part.format), LineIndex(source)
        first = {i.name: i for i in reversed(_includes(source, part.format, known))}
        for number, include in enumerate(sorted(first.values())):
            found = self._find(include, part, root)
            if len(part.folders) > MAX_NESTING:
                found = f"which is nested deeper than the limit of {MAX_NESTING} levels"
            elif self._room <= 0 or number >= MAX_INCLUDES:
                found = f"which is past the limit of {MAX_INCLUDES:,} included files"
            if isinstance(found, str):
                if not (
                    include.optional or self._is_excluded(next(_candidates(include, part, root)))
                ):
                    line, name = lines.position(include.at)[0] + 1, printable(include.name)
                    message, is_fault = (
                        f"line {line} includes {name}, {found}",
                        found not in (_OUTSIDE, _COMPUTED),
                    )
                    self.reach.gaps.append(Gap(part.path, message, is_fault))
                if "limit" in found:
                    return
            elif _real(found) not in self.reach.formats and not self._is_excluded(found):
                own = find_format(found)
                format = part.format if own in (None, PLAIN) else own or PLAIN
                before = [d.languages for d in declared if d.start <= include.at and d.languages]
                format = replace(format, languages=before[-1] if before else part.format.languages)
                self._room -= 1
                self.reach.formats[_real(found)] = format
                if _real(found) not in self._given:
                    self.reach.added[found] = part.path
                base = found.parent if include.imported else part.base
                yield _Part(found, format, (*part.folders, found.parent), base)

    def document(self, main: Path, format: Format) -> None:
        project = find_project(main.parent)
        root = _real((project and project.root) or main.parent)
        self._room, self.reach.formats[_real(main)] = MAX_INCLUDES, format
        waiting, paths = [_Part(main, format, (main.parent,), main.parent)], []
        preamble, languages, attributes = [], tuple[str, ...](), dict[str, str]()
        while waiting:
            part = waiting.pop()
            paths.append(_real(part.path))
            source = self.source(part.path)
            attributes |= attributes_of(source)
            if part.format.module == "latex":
                preamble.append(definitions_in(source))
                if "\\usepackage" in source and (declared := declarations(source, part.format)):
                    languages = languages or declared[0].languages
            waiting += reversed(list(self._parts(part, source, root, attributes)))
        shared = "".join(preamble) if len(paths) > 1 else ""
        for path in paths:
            own = self.reach.formats[path]
            inherited = own.languages or (languages if len(paths) > 1 else ())
            self.reach.formats[path] = replace(own, languages=inherited, preamble=shared)


def follow(
    given: Sequence[Path], read: Callable[[Path], str], is_excluded: Callable[[Path], bool]
) -> Reach:
    """Each file is taken once, and only from inside the project of the file that was given."""
    walk = _Walk(given, read, is_excluded)
    formats = {
        p: f
        for p in given
        if (f := find_format(p)) and f.module in WITH_INCLUDES and not is_excluded(p)
    }
    named = {
        Path(include.name).stem
        for path, format in formats.items()
        for include in _includes(walk.source(path), format, {})
    }
    # A main file goes before its chapters, which take their language from it.
    for path in sorted(formats, key=lambda path: (path.stem in named, len(path.parts))):
        if _real(path) not in walk.reach.formats:
            walk.document(path, formats[path])
    return walk.reach
