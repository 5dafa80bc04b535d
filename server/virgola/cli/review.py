"""One file under check. It keeps what the models said, so that its fixed text is checked fast."""

from collections.abc import Callable

from virgola.engine.checker import Checker, Results
from virgola.engine.document import Document
from virgola.engine.findings import collect
from virgola.engine.outcome import Outcome
from virgola.prose.formats import Format
from virgola.settings.profile import Profile


class Review:
    def __init__(self, checker: Checker, profile: Profile, format: Format, text: str) -> None:
        self.profile, self._checker, self._format = profile, checker, format
        self._results = Results()
        checker.use(profile.settings)
        self.document = self._read(text)

    def _read(self, text: str) -> Document:
        return self._checker.read(text, self._format, self.profile.settings.language)

    def _outcome(self, document: Document, advance: Callable[[float], object]) -> Outcome:
        new = [sentence for sentence in document.sentences if sentence.passage not in self._results]
        self._results |= self._checker.results(new, advance)
        return collect(document, self._results, self.profile)

    def outcome(self, advance: Callable[[float], object]) -> Outcome:
        """`advance` is told what share of the work is done."""
        return self._outcome(self.document, advance)

    def outcome_of(self, fixed: str) -> Outcome:
        """What a later run would report, if the file held this text."""
        return self._outcome(self._read(fixed), lambda _: None)
