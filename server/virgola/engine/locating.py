"""Place a sentence's suggestion in the document's source, as a finding with its fixes."""

from virgola.checks.suggestion import Suggestion
from virgola.engine.document import Document
from virgola.engine.wording import worded
from virgola.prose.placing import place
from virgola.prose.sentences import Sentence
from virgola.settings.profile import Profile
from virgola.text.edits import Edit
from virgola.text.findings import Finding, Fix

_CONTEXT_WORDS = 3


def _as_typed(edit: Edit, sentence: Sentence, apostrophe: str) -> Edit:
    """The edit with the writer's own apostrophes."""
    typed = edit.span.of(sentence.prose.text)
    return edit._replace(
        text=edit.text.replace("'", next((c for c in typed if c in "'’"), apostrophe))
    )


def located(
    suggestion: Suggestion, sentence: Sentence, document: Document, profile: Profile
) -> Finding:
    source, language = document.source, document.languages[sentence.language]
    rule, span, text = suggestion.rule, suggestion.span, sentence.text
    message, titles = worded(suggestion, text, language, profile.settings.messages)
    fixes = []
    for title, edit in zip(titles, suggestion.edits, strict=True):
        placed = place(sentence.prose, _as_typed(edit, sentence, document.apostrophe), source)
        refit = sentence.block.refit
        if edits := refit(source, placed) if placed and refit else placed:
            fixes.append(Fix(title, tuple(edits)))
        elif not fixes:  # A lesser fix must not pass for the best one.
            break
    context = span.of(text).join(span.neighbours(text, _CONTEXT_WORDS))
    where = sentence.prose.source_span(*span)
    return Finding(
        where,
        rule,
        message,
        suggestion.confidence,
        tuple(fixes),
        span.of(text),
        context,
    )
