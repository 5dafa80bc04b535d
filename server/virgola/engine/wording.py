"""The words of a finding's message and of its fixes' titles."""

from virgola.checks.language import Language
from virgola.checks.suggestion import Suggestion
from virgola.text.characters import STAND_IN, printable
from virgola.text.edits import Edit, Span
from virgola.text.findings import RULES

_MARKS = {
    ",": "a comma",
    ".": "a full stop",
    ";": "a semicolon",
    ":": "a colon",
    "?": "a question mark",
    "!": "an exclamation mark",
}


def _named(text: str) -> str:
    return _MARKS.get(text) or (
        f"“{printable(text.replace(STAND_IN, '…'))}”" if text else "the space"
    )


def fix_title(rule: str, underlined: Span, edit: Edit, sentence: str) -> str:
    old, new = edit.span.of(sentence).strip(), edit.text.strip()
    if rule == "comma-splice":
        return (
            f"Replace the comma with {_named(new[0])}"
            if new[0] != ","
            else f"Add {_named(new[2:])} after the comma"
        )
    if not new:
        return f"Remove {_named(old)}" if old or not edit.text else "Add a space"
    if old:
        return f"Change {_named(old)} to {_named(new)}"
    side = "before" if edit.end <= underlined.start else "after"
    beside = underlined.of(sentence).split()[0]
    return f"Add {_named(new)} {side} {_named(beside)}"


def message(rule: str, title: str, edit: Edit, sentence: str, language: Language) -> str:
    """What kind of error it is, the change, and how to tell the words apart if that is the slip."""
    words = {edit.span.of(sentence).lower(), edit.text.lower()}
    lessons = [text for key, text in language.lessons.items() if words <= {*key.split("/")}]
    summary = language.summaries.get(rule, RULES[rule].summary)
    return " ".join([f"{summary}. {title}.", *lessons[: len(words) - 1]])


def worded(
    suggestion: Suggestion, sentence: str, language: Language, messages: str
) -> tuple[str, list[str]]:
    """A suggestion's message, and the title of each of its fixes. `messages` is that setting."""
    rule, edits = suggestion.rule, suggestion.edits
    titles = [fix_title(rule, suggestion.span, edit, sentence) for edit in edits]
    return message(rule, titles[0], edits[0], sentence, language), titles
