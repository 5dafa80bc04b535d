"""Everything that the writer has decided about one document, from all the places it is kept."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from virgola.errors import StorageError
from virgola.settings.schema import Settings, overlaid, path_spec
from virgola.settings.store import CONFIG, DATA, PYPROJECT, Ignore, Store, has_tool_table, word_key

T = TypeVar("T")


@dataclass(frozen=True)
class Profile:
    settings: Settings = Settings()  # noqa: RUF009 (it is frozen)
    words: frozenset[str] = frozenset()
    ignores: frozenset[Ignore] = frozenset()
    project: Store | None = None
    problems: tuple[str, ...] = ()
    """What could not be used. The rest holds."""
    path: Path | None = None
    """The document's file, if it has one."""

    @property
    def baseline(self) -> Path | None:
        """The file that the setting names. Outside a project, only a full path names one."""
        if not self.settings.baseline:
            return None
        path = ((self.project and self.project.root) or Path()) / self.settings.baseline
        return path if path.is_absolute() else None

    def excludes(self, path: Path) -> bool:
        return path.absolute() == self.baseline or _matches(
            self.settings.exclude, path, self.project
        )


def _matches(patterns: tuple[str, ...], path: Path, project: Store | None) -> bool:
    """Patterns are relative to the project's folder or, outside a project, to the file's."""
    root = project.root if project else None
    path = Path(os.path.abspath(path))  # noqa: PTH100 (a link is judged by where it stands)
    name = path.relative_to(root) if root and path.is_relative_to(root) else Path(path.name)
    return bool(patterns) and path_spec(patterns).match_file(name.as_posix() + "/" * path.is_dir())


def find_project(folder: Path, workspaces: Sequence[Path] = ()) -> Store | None:
    """The nearest folder with Virgola's files or a repository, or else the editor's workspace."""
    folder = Path(os.path.abspath(folder))  # noqa: PTH100
    upwards = [folder, *folder.parents]
    for root in upwards:
        marked = any(os.path.lexists(root / name) for name in (CONFIG, DATA, ".git"))
        if marked or has_tool_table(root / PYPROJECT):
            return Store.of_project(root)
    return next((Store.of_project(root) for root in upwards if root in workspaces), None)


def load_profile(project: Store | None, editor: object = None, path: Path | None = None) -> Profile:
    """The project overrules the editor, and the editor the user's file, so that CI agrees.

    `path` is the document's file, by which overrides and the baseline apply.
    """
    problems: list[str] = []

    def attempt(read: Callable[[], T], otherwise: T) -> T:
        try:
            return read()
        except StorageError as error:
            problems.append(str(error))
            return otherwise

    stores = [Store.of_user(), *filter(None, [project])]
    layers = [(attempt(store.settings, None), str(store.config)) for store in stores]
    layers.insert(1, (editor, "editor settings"))
    settings = Settings()
    for table, origin in layers:
        settings, objections = overlaid(settings, table, origin)
        problems += objections
    for override in settings.overrides:
        if path and _matches(override.paths, path, project):
            settings, _ = overlaid(settings, override.table, "overrides")
    words, ignores = frozenset(map(word_key, settings.words)), frozenset[Ignore]()
    for store in stores:
        words |= attempt(store.words, frozenset[str]())
        ignores |= attempt(store.ignores, frozenset[Ignore]())
    return Profile(settings, words, ignores, project, tuple(problems), path)
