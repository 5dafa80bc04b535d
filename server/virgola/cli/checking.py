"""Check each input in turn. One that cannot be checked is named, and the others go on."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from virgola.cli.ahead import Ahead
from virgola.cli.changes import Changes
from virgola.cli.options import Options
from virgola.cli.review import Review
from virgola.cli.sources import BOM, STDIN, find_files, read_text
from virgola.cli.terminal import Progress, complain
from virgola.engine.checker import Checker, own_models
from virgola.engine.includes import follow
from virgola.engine.patterns import Cover
from virgola.errors import InputError, ModelError, StorageError
from virgola.prose.formats import PLAIN, Format
from virgola.settings.baseline import Baseline, is_baseline
from virgola.settings.profile import Profile
from virgola.text.edits import Span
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
    sentences: Mapping[Span, Span] = field(default_factory=dict)

    def sentence_of(self, finding: Finding) -> Span:
        return self.sentences.get(finding.span, finding.span)


class Run:
    def __init__(
        self,
        arguments: Sequence[str],
        stdin_name: Path | None,
        models: Sequence[Path],
        options: Options = Options(),  # noqa: B008 (it is frozen)
    ) -> None:
        self._models, self._options = own_models(models), options
        self._stdin_name = stdin_name or Path("<stdin>")
        self._told: set[str] = set()
        self._changes = None
        if options.changed is not None:
            self._changes = Changes(options.changed, map(Path, arguments))
        given = find_files(arguments, options.profile_in)
        self.paths = list(filter(self._is_wanted, given))
        self.progress = Progress()
        self.failures: list[tuple[str, str]] = []
        """The name of each input that could not be checked or written, and why."""
        self._reach = follow(
            [path for path in given if path != STDIN],
            read_text,
            lambda path: options.profile(path).excludes(path),
        )

    def _is_wanted(self, path: Path) -> bool:
        return not self._changes or self._changes.includes(path)

    def name_of(self, path: Path) -> Path:
        return self._stdin_name if path == STDIN else path

    def add_included(self) -> None:
        """Check the files that the given ones include too, and name those that cannot be."""
        self.paths += filter(self._is_wanted, self._reach.added)
        for holder, message, is_fault in self._reach.gaps:
            if is_fault and self._is_wanted(holder):
                self.fail(holder.as_posix(), message)
            else:
                complain(f"{holder.as_posix()}: {message}")

    def name_included(self) -> None:
        """For `fix`, which changes only the paths that it was given."""
        for path in filter(self._is_wanted, self._reach.added):
            complain(
                f"{path.as_posix()}: left as it is, though {self._reach.added[path].as_posix()} "
                "includes it. Name it to fix it"
            )
        for holder, message, _ in self._reach.gaps:
            complain(f"{holder.as_posix()}: {message}")

    def fail(self, name: str, reason: str) -> None:
        self.failures.append((name, reason))
        complain(f"{name}: {reason}")

    def _tell(self, problems: Iterable[str]) -> None:
        for problem in problems:
            if problem not in self._told:
                self._told.add(problem)
                complain(problem)

    @contextmanager
    def guarding(self, name: str) -> Iterator[None]:
        """A fault of this input is named. One that would meet every input ends the run."""
        try:
            yield
        except InputError as error:
            self.fail(name, str(error))
        except (ModelError, StorageError):
            raise
        except Exception as error:
            log.info("checking %s failed", name, exc_info=True)
            self.fail(name, f"Virgola failed on it ({error!r}). -v shows where")

    def __iter__(self) -> Iterator[Checked]:
        return (file for file, _ in self.reviews())

    def reviews(self) -> Iterator[tuple[Checked, Review | None]]:
        """Each file with its review, which one that is excluded does not have."""
        with closing(self.progress) as progress, ExitStack() as stack:
            checker = Checker(progress.report, self._models, cached=not self._options.no_cache)
            ahead = stack.enter_context(closing(Ahead(self.paths, partial(self._foresee, checker))))
            for number, path in enumerate(self.paths):
                name = self.name_of(path)
                progress.begin(name.name, number, len(self.paths))
                with self.guarding(name.as_posix()):
                    yield self._check(checker, number, name, progress, ahead)

    def _review(
        self, checker: Checker, profile: Profile, name: Path, text: str, earlier: Review | None
    ) -> Review:
        format = (self._reach.format(name) or PLAIN).using(profile.settings.latex)
        return Review(checker, profile, format, text, self._options.thorough, earlier)

    def _foresee(self, checker: Checker, path: Path) -> Review | None:
        profile, text = self._options.profile(path), read_text(path).removeprefix(BOM)
        if profile.excludes(path) or is_baseline(text):
            return None
        return self._review(checker, profile, path, text, None)

    def _check(
        self, checker: Checker, number: int, name: Path, progress: Progress, ahead: Ahead
    ) -> tuple[Checked, Review | None]:
        earlier = ahead.take(path := self.paths[number])
        profile = self._options.profile(name)
        self._tell(profile.problems)
        stored = read_text(path)
        text = stored.removeprefix(BOM)
        bom = stored[: len(stored) - len(text)]
        if profile.baseline:
            Baseline(profile.baseline).entries()  # Without it, every old finding would fail.
        if profile.excludes(name) or is_baseline(text):
            return Checked(path, name.as_posix(), bom, text, []), None
        with closing(self._review(checker, profile, name, text, earlier)) as review:
            ahead.begin_after(number)
            findings, problems = review.outcome(progress.advance)
        self._tell(problems)
        sentences, left_out = review.sentences_of(findings), review.document.left_out
        if self._changes and findings:
            lines = Cover(self._changes.spans(path, text))
            findings = [finding for finding in findings if lines.hides(sentences[finding.span])]
        format = review.document.format
        file = Checked(path, name.as_posix(), bom, text, findings, format, left_out, sentences)
        return file, review
