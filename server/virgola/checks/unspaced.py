"""Edits in Chinese and Japanese, where no space marks a word: their extent and kind."""

import regex

from virgola.checks.language import Language
from virgola.text.edits import Edit, Span

_FARTHEST_MOVE = 12
_LONGEST_WORD = 2
_LONGEST_ENDING = 5
_MARKS = "，、。；：？！"
_FULL_WIDTH = str.maketrans(",;:?!", "，；：？！", " ")
_HIRAGANA = regex.compile(r"\p{Hiragana}*")


def as_written(decoded: str) -> str:
    """Tokens come with spaces, WordPiece's `##` and narrow marks."""
    return decoded.replace("##", "").translate(_FULL_WIDTH)


def fitted(edit: Edit, sentence: str) -> Edit:
    """The edit without the space before it, and without what it leaves as it is."""
    old = edit.span.of(sentence)
    start = edit.end - len(old.lstrip())
    return Edit(start, edit.end, as_written(edit.text)).trimmed(sentence)


def belong_together(first: Edit, second: Edit, sentence: str) -> bool:
    """Whether two edits touch, or are the two halves of a move."""
    gone, come = [e.span.of(sentence) for e in (first, second)], [second.text, first.text]
    moved = any(text and text == other for text, other in zip(gone, come, strict=True))
    return second.start - first.end <= (_FARTHEST_MOVE if moved else 0)


def underline(edit: Edit, sentence: str) -> Span:
    """The characters that go or, at a blank position, the one before it."""
    if edit.start < edit.end:
        return edit.span
    start = max(len(sentence[: edit.start].rstrip()) - 1, 0)
    return Span(start, start + 1)


def kind_of(edit: Edit, sentence: str, language: Language) -> str:
    old, new = edit.span.of(sentence), edit.text
    if not (old + new).strip(_MARKS):
        if not old and edit.end == len(sentence):
            return "final-stop"
        return "punctuation" if (old + new).strip("，、") else "optional-comma"
    if sorted(old) == sorted(new):
        return "word-order"
    if not new and (sentence.endswith(old, 0, edit.start) or sentence.startswith(old, edit.end)):
        return "repeated-word"
    if {old, new} - {""} <= language.words.particles:
        return "particle"
    if _HIRAGANA.fullmatch(old + new) and max(len(old), len(new)) <= _LONGEST_ENDING:
        return "word-form"
    if max(len(old), len(new)) > _LONGEST_WORD:
        return "rewording"
    return "wrong-word" if old and new else "extra-word" if old else "missing-word"
