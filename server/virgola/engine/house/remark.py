"""What one of these rules finds in a sentence, and the finding that it becomes."""

from dataclasses import replace
from typing import NamedTuple

from virgola.checks.suggestion import Suggestion
from virgola.engine.document import Document
from virgola.engine.house.usage import usage
from virgola.engine.locating import placed_as
from virgola.prose.sentences import Sentence
from virgola.settings.schema import AUTO
from virgola.text.characters import printable
from virgola.text.edits import Edit, Span
from virgola.text.findings import Finding

_TITLES = {"space-before-comma": "remove-space", "space-after-mark": "add-space"}


class Remark(NamedTuple):
    sentence: Sentence
    span: Span
    """Where it stands in the sentence."""
    reason: str
    """The name of its message."""
    new: str | None = None
    """What to write in its place, where that is known."""
    likely: bool = False

    def finding(self, rule: str, document: Document, messages: str) -> Finding:
        """`messages` is that setting."""
        sentence, span, new = self.sentence, self.span, self.new
        phrases = usage(sentence.language if messages == AUTO else messages).messages

        def said(name: str) -> str:
            phrase = document.hand.message(phrases[name]) if sentence.traditional else phrases[name]
            return printable(phrase.format(old=span.of(sentence.typed), new=new))

        edits = () if new is None else (Edit(*span, new),)
        title = said(_TITLES.get(self.reason, "change"))
        suggestion = Suggestion(rule, span, 1.0, edits)
        found = placed_as(suggestion, said(self.reason), [title] * len(edits), sentence, document)
        return replace(found, likely=self.likely)
