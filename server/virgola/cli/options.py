"""What the flags say, beyond which files to read."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from virgola.errors import InputError, StorageError
from virgola.settings.baseline import Baseline
from virgola.settings.profile import Profile, find_project, load_profile
from virgola.settings.schema import Settings, instead
from virgola.settings.store import Store
from virgola.text.findings import RULES


@dataclass(frozen=True)
class Options:
    """Each field is the flag of that name. A command that lacks the flag gets the default."""

    config: Path | None = None
    select: Sequence[str] = ()
    disable: Sequence[str] = ()
    sensitivity: str | None = None
    language: str | None = None
    edition: str | None = None
    baseline: Path | None = None
    no_baseline: bool = False
    write_baseline: Path | None = None
    changed: str | None = None
    format: str = "text"
    statistics: bool = False
    diff: bool = False
    interactive: bool = False
    thorough: bool = False
    no_cache: bool = False

    @staticmethod
    def of(arguments: Namespace) -> "Options":
        """Raises a VirgolaError for a flag that cannot be honoured, before anything is checked."""
        names = {field.name for field in fields(Options)}
        given = Options(**{name: value for name, value in vars(arguments).items() if name in names})
        for rule in (*given.select, *given.disable):
            if rule not in RULES:
                raise InputError(f"there is no rule {rule!r}: {instead(rule, RULES)}")
        if given.write_baseline and given.changed is not None:
            raise InputError("--write-baseline records whole files, so it cannot go with --changed")
        if given.config:
            if not given.config.is_file():
                raise StorageError(f"there is no settings file {given.config}")
            Store(given.config, Path()).settings()
        if given.baseline:
            Baseline(given.baseline).entries()
        elif given.write_baseline:
            Baseline(given.write_baseline).check_writable()
        return given

    def runs(self, rule: str) -> bool:
        return rule in (self.select or RULES) and rule not in self.disable

    def _over(self, settings: Settings) -> Settings:
        chosen = {key: getattr(self, key) for key in ("sensitivity", "language", "edition")}
        values: dict[str, Any] = {key: value for key, value in chosen.items() if value}
        if self.baseline or self.no_baseline or self.write_baseline:
            values["baseline"] = str(self.baseline.absolute()) if self.baseline else ""
        # As in ruff, --select starts afresh, and --disable adds to the settings.
        off = (rule for rule in RULES if not self.runs(rule))
        return replace(
            settings, disable=(*(() if self.select else settings.disable), *off), **values
        )

    def profile(self, path: Path) -> Profile:
        """The writer's decisions about this file, with the flags over them."""
        project = find_project(path.parent)
        if self.config:
            project = replace(project or Store.of_project(Path.cwd()), config=self.config)
        profile = load_profile(project, path=path)
        return replace(profile, settings=self._over(profile.settings))

    def profile_in(self, folder: Path) -> Profile:
        """That of a file in the folder which no override names."""
        return self.profile(folder / "<any>")
