"""Place a sentence's suggestion in the document's source, as a finding with its fixes."""

from collections.abc import Sequence
from dataclasses import replace

from virgola.checks.suggestion import Suggestion
from virgola.engine.document import Document
from virgola.engine.wording import worded
from virgola.prose.blocks import Anchor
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


def is_regional(suggestion: Suggestion, sentence: Sentence, document: Document) -> bool:
    """Whether it only takes Traditional Chinese for a slip in the mainland's Chinese."""
    return sentence.traditional and document.hand.is_regional(suggestion.edits[0], sentence.typed)


def source_edits(edit: Edit, sentence: Sentence, document: Document) -> Sequence[Edit] | None:
    """For an edit of the sentence as it was typed. None if markup or a link would break."""
    edit, block = _as_typed(edit, sentence, document.apostrophe), sentence.block
    if block.anchor is Anchor.HEADING:
        return document.anchors.place(block, edit.shifted(sentence.within.start))
    placed = place(sentence.prose, edit, document.source)
    return block.refit(document.source, placed) if placed and block.refit else placed


def located(
    suggestion: Suggestion, sentence: Sentence, document: Document, profile: Profile
) -> Finding:
    text = sentence.typed
    if sentence.traditional:
        written = (document.hand.edit(edit, text) for edit in suggestion.edits)
        suggestion = replace(suggestion, edits=tuple(written))
    language = document.languages[sentence.language]
    message, titles = worded(suggestion, text, language, profile.settings.messages)
    if sentence.traditional:
        message, *titles = map(document.hand.message, [message, *titles])
    return placed_as(suggestion, message, titles, sentence, document)


def placed_as(
    suggestion: Suggestion,
    message: str,
    titles: Sequence[str],
    sentence: Sentence,
    document: Document,
) -> Finding:
    """With its words already chosen, and its edits, if any, in the writer's own characters."""
    rule, span, text = suggestion.rule, suggestion.span, sentence.typed
    fixes = []
    for title, edit in zip(titles, suggestion.edits, strict=True):
        if edits := source_edits(edit, sentence, document):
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
