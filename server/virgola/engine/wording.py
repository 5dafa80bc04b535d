"""The words of a finding's message and of its fixes' titles, in the reader's language."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from virgola.checks.language import Language
from virgola.checks.suggestion import Suggestion
from virgola.settings.schema import AUTO
from virgola.text.characters import STAND_IN, printable
from virgola.text.edits import Edit, Span
from virgola.text.findings import RULES

_MESSAGES = Path(__file__).with_name("messages")
_ENGLISH = "en"


@cache
def _phrases(code: str) -> dict[str, Any]:
    return tomllib.loads((_MESSAGES / f"{code}.toml").read_text(encoding="utf-8"))


@cache
def _spoken(code: str) -> str:
    """A language of the user's own has its messages in English."""
    return code if (_MESSAGES / f"{code}.toml").exists() else _ENGLISH


def fix_title(rule: str, underlined: Span, edit: Edit, sentence: str, code: str = _ENGLISH) -> str:
    phrases = _phrases(code)

    def title(name: str, *texts: str) -> str:
        shown = (printable(text.replace(STAND_IN, "…")) for text in texts)
        named = (phrases["marks"].get(text) or phrases["quoted"].format(text) for text in shown)
        return str(phrases["titles"][name].format(*named))

    old, new = edit.span.of(sentence).strip(), edit.text.strip()
    if rule == "comma-splice":
        return title("for-comma", new[0]) if new[0] != "," else title("after-comma", new[2:])
    if old == new:
        return title("add-space" if len(edit.text) > edit.end - edit.start else "remove-space")
    if not new:
        return title("remove", old)
    if old:
        return title("change", old, new)
    side = "before" if edit.end <= underlined.start else "after"
    return title(side, new, "".join(underlined.of(sentence).split()[:1]))


def _reasons(suggestion: Suggestion, sentence: str, language: Language, code: str) -> list[str]:
    """What kind of error it is and, if two words were confused, how to tell them apart."""
    if suggestion.form is not None:
        reason = language.forms[suggestion.form].reason
        if code in reason:
            return [reason[code]]
    rule, edit = suggestion.rule, suggestion.edits[0]
    words = {edit.span.of(sentence).lower(), edit.text.lower()}
    lessons = [text for key, text in language.lessons.items() if words <= {*key.split("/")}]
    summary = language.summaries.get(rule, RULES[rule].summary)
    if code != _ENGLISH:
        summary = _phrases(code)["summaries"].get(rule, summary)
    return [summary, *lessons[: len(words) > 1 and code == _spoken(language.code)]]


def worded(
    suggestion: Suggestion, sentence: str, language: Language, messages: str
) -> tuple[str, list[str]]:
    """A suggestion's message, and the title of each of its fixes. `messages` is that setting."""
    code = _spoken(language.code if messages == AUTO else messages)
    rule, span = suggestion.rule, suggestion.span
    titles = [fix_title(rule, span, edit, sentence, code) for edit in suggestion.edits]
    reason, *lessons = _reasons(suggestion, sentence, language, code)
    stop = _phrases(code)["stop"]
    return "".join([reason, stop, titles[0], stop, *lessons]).rstrip(), titles
