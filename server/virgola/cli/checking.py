"""Check each input in turn. One that cannot be checked is named, and the others go on."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from virgola.cli.sources import BOM, STDIN, find_files, read_text
from virgola.cli.terminal import Progress, complain
from virgola.engine.checker import Checker, own_models
from virgola.engine.findings import collect
from virgola.errors import InputError, ModelError
from virgola.prose.formats import PLAIN, find_format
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


class Run:
    def __init__(
        self, arguments: Sequence[str], stdin_name: Path | None, models: Sequence[Path]
    ) -> None:
        self._models = own_models(models)
        self._paths, self._stdin_name = find_files(arguments), stdin_name or Path("<stdin>")
        self._told: set[str] = set()
        self.failures: list[tuple[str, str]] = []
        """The name of each input that could not be checked or written, and why."""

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
        if not profile.excludes(name):
            checker.use(profile.settings)
            document = checker.read(text, find_format(name) or PLAIN, profile.settings.language)
            findings, problems = collect(
                document, checker.results(document.sentences, show), profile
            )
        for problem in problems:
            if problem not in self._told:
                self._told.add(problem)
                complain(problem)
        return Checked(path, name.as_posix(), stored[: len(stored) - len(text)], text, findings)
