"""What the flags say, beyond which files to read."""

from argparse import Namespace
from dataclasses import dataclass, fields
from pathlib import Path

from virgola.settings.profile import Profile, find_project, load_profile


@dataclass(frozen=True)
class Options:
    """Each field is the flag of that name. A command that lacks the flag gets the default."""

    @staticmethod
    def of(arguments: Namespace) -> "Options":
        names = {field.name for field in fields(Options)}
        return Options(**{name: value for name, value in vars(arguments).items() if name in names})

    def profile(self, path: Path) -> Profile:
        """The writer's decisions about this file, with the flags over them."""
        return load_profile(find_project(path.parent), path=path)
