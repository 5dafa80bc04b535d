"""Check each input in turn. One that cannot be checked is named, and the others go on."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from virgola.cli.sources import BOM, STDIN, find_files, read_text
from virgola.cli.terminal import Progress, complain
from virgola.engine.checker import Checker, own_models
from virgola.engine.findings import collect
from virgola.engine.includes import follow
from virgola.errors import InputError, ModelError
from virgola.prose.formats import PLAIN, Format
from virgola.settings.profile import find_project, load_profile
from virgola.text.findings import Finding

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Checked:
    path: Path
    name: str
    bom: str
    text: str
    """Without the byte order mark, which no editor counts as a column."""
    findings: list[Finding]
    format: Format = PLAIN
    left_out: Counter[str] = field(default_factory=Counter)
    """How many sentences were not checked because of their language, for each reason."""


def _is_excluded(path: Path) -> bool:
    return load_profile(find_project(path.parent)).excludes(path)


class Run:
    def __init__(
        self, arguments: Sequence[str], stdin_name: Path | None, models: Sequence[Path]
    ) -> None:
        self._models = own_models(models)
        self._paths, self._stdin_name = find_files(arguments), stdin_name or Path("<stdin>")
        self._told: set[str] = set()
        self.failures: list[tuple[str, str]] = []
        """The name of each input that could not be checked or written, and why."""
        self._reach = follow(
            [path for path in self._paths if path != STDIN], read_text, _is_excluded
        )

    def add_included(self) -> None:
        """Check the files that the given ones include too, and name those that cannot be."""
        self._paths += self._reach.added
        for holder, message, is_fault in self._reach.gaps:
            if is_fault:
                self.fail(holder.as_posix(), message)
            else:
                complain(f"{holder.as_posix()}: {message}")

    def name_included(self) -> None:
        """For `fix`, which changes only the paths that it was given."""
        for path, holder in self._reach.added.items():
            complain(
                f"{path.as_posix()}: left as it is, though {holder.as_posix()} includes it. "
                "Name it to fix it"
            )
        for holder, message, _ in self._reach.gaps:
            complain(f"{holder.as_posix()}: {message}")

    def fail(self, name: str, reason: str) -> None:
        self.failures.append((name, reason))
        complain(f"{name}: {reason}")

    def __iter__(self) -> Iterator[Checked]:
        with closing(Progress()) as progress:
            checker = Checker(progress.report, self._models)
            for number, path in enumerate(self._paths):
                name = self._stdin_name if path == STDIN else path

                def show(share: float, name: Path = name, number: int = number) -> None:
                    progress.show(
                        f"Checking {name.name[:32]:<32}", (number + share) / len(self._paths)
                    )

                try:
                    yield self._check(checker, path, name, show)
                except InputError as error:
                    self.fail(name.as_posix(), str(error))
                except ModelError:
                    raise
                except Exception as error:
                    log.info("checking %s failed", name, exc_info=True)
                    self.fail(name.as_posix(), f"Virgola failed on it ({error!r}). -v shows where")

    def _check(
        self, checker: Checker, path: Path, name: Path, show: Callable[[float], None]
    ) -> Checked:
        profile = load_profile(find_project(name.parent))
        stored = read_text(path)
        text = stored.removeprefix(BOM)
        findings, problems = list[Finding](), list(profile.problems)
        format, left_out = self._reach.format(name) or PLAIN, Counter[str]()
        if not profile.excludes(name):
            checker.use(profile.settings)
            format = format.using(profile.settings.latex)
            document = checker.read(text, format, profile.settings.language)
            left_out = document.left_out
            findings, problems = collect(
                document, checker.results(document.sentences, show), profile
            )
        for problem in problems:
            if problem not in self._told:
                self._told.add(problem)
                complain(problem)
        bom = stored[: len(stored) - len(text)]
        return Checked(path, name.as_posix(), bom, text, findings, format, left_out)
