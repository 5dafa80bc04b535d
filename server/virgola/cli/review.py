"""One file under check. It keeps what the models said, so that its fixed text is checked fast."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence

from virgola.engine.checker import Begun, Checker, Results
from virgola.engine.document import Document
from virgola.engine.findings import collect
from virgola.engine.locating import source_edits
from virgola.engine.outcome import Outcome
from virgola.engine.scheduler import URGENT
from virgola.prose.formats import Format
from virgola.settings.profile import Profile
from virgola.text.edits import Edit, Span
from virgola.text.findings import Finding

_MOST_ASIDES = 50
"""How many sentences of footnotes may stand inside another sentence."""


class Review:
    """The check begins at once. An `earlier` review's work is taken over, if it still holds."""

    def __init__(
        self,
        checker: Checker,
        profile: Profile,
        format: Format,
        text: str,
        thorough: bool = False,
        earlier: "Review | None" = None,
    ) -> None:
        self.profile, self._checker, self._format = profile, checker, format
        self._thorough, self._results = thorough, Results()
        self.document: Document
        self._begun: Begun
        if earlier and earlier._is_of(profile, format, text):
            self.document, self._begun = earlier.document, earlier._begun
        else:
            self.document, self._begun = self._begin(text)

    def _is_of(self, profile: Profile, format: Format, text: str) -> bool:
        own = self.profile.settings, self._format, self.document.source
        return own == (profile.settings, format, text)

    def _begin(self, text: str, rank: float = 0) -> tuple[Document, Begun]:
        self._checker.use(self.profile.settings)
        document = self._checker.read(text, self._format, self.profile.settings.language)
        new = [sentence for sentence in document.sentences if sentence.passage not in self._results]
        return document, self._checker.begin(new, self._thorough, rank)

    def close(self) -> None:
        """Drop the batches that have not begun."""
        self._begun.cancel()

    def outcome(self, advance: Callable[[float], object]) -> Outcome:
        """`advance` is told what share of the work is done."""
        self._results |= self._begun.results(advance)
        return collect(self.document, self._results, self.profile)

    def outcome_of(self, fixed: str) -> Outcome:
        """What a later run would report, if the file held this text."""
        document, begun = self._begin(fixed, URGENT)
        self._results |= begun.results()
        return collect(document, self._results, self.profile)

    def sentences_of(self, findings: Iterable[Finding]) -> dict[Span, Span]:
        """For the span of each finding, that of the innermost sentence which holds it."""
        spans = sorted(sentence.span for sentence in self.document.sentences)

        def around(span: Span) -> Span:
            last = bisect_right(spans, span.start, key=lambda sentence: sentence.start)
            before = reversed(spans[max(last - _MOST_ASIDES, 0) : last])
            return next((sentence for sentence in before if span.end <= sentence.end), span)

        return {finding.span: around(finding.span) for finding in findings}

    def replacing(self, finding: Finding, text: str) -> Sequence[Edit] | None:
        """The edits that write the text for the flagged words. None if markup would break."""
        for sentence in reversed(self.document.sentences_at(finding.span)):
            start, end = (bisect_left(sentence.prose.starts, offset) for offset in finding.span)
            if sentence.typed[start:end] == finding.text:
                edit = Edit(start, end, text)
                return source_edits(edit, sentence, self.document) if text != finding.text else ()
        return None
