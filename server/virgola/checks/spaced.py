"""The extent of an edit where spaces part the words: whole words, so that it can be taken alone."""

import regex

from virgola.checks.dictionary import WORD
from virgola.text.edits import Edit, Span

_FARTHEST_MOVE = 5
_WORD_START = regex.compile(r"(?r)[\w'\ufffc]*+")
_WORD_END = regex.compile(r"[\w\ufffc]*+(?:'\w++)?")
_UNIT = regex.compile(r"[\w\ufffc]++(?:'\w++)*+|\S")


def _whole_words(edit: Edit, sentence: str) -> Edit:
    """Widen an edit that cuts into a word, so that it can be judged and shown."""
    old, start, end = edit.span.of(sentence), edit.start, edit.end
    rest = sentence[end : end + 1]
    if any(regex.match(r"[\w'\ufffc]", text + rest) for text in (old, edit.text)):
        start -= len(_WORD_START.findall(sentence, endpos=start)[0].lstrip("'"))
    last = sentence[edit.start - 1 : edit.start]
    if any(regex.search(r"[\w'\ufffc]$", last + text) for text in (old, edit.text)):
        end += len(_WORD_END.findall(sentence, pos=end)[0])
    return Edit(start, end, sentence[start : edit.start] + edit.text + sentence[edit.end : end])


def _without_shared_space(edit: Edit, sentence: str) -> Edit:
    """A token carries the space before it. At the start of a sentence, that space is not there."""
    if edit.start == 0:
        text = edit.text.lstrip()
        if edit.end == 0:
            return Edit(0, 0, f"{text} ")
        return Edit(0, edit.end + (not text and sentence[edit.end : edit.end + 1] == " "), text)
    if edit.text.startswith(" ") and edit.span.of(sentence).startswith(" "):
        return Edit(edit.start + 1, edit.end, edit.text[1:])
    return edit


def fitted(edit: Edit, sentence: str) -> Edit:
    return _whole_words(_without_shared_space(edit, sentence), sentence)


def belong_together(first: Edit, second: Edit, sentence: str) -> bool:
    """Whether two edits are in one word, or are the two halves of a move."""
    if _whole_words(first, sentence).end > _whole_words(second, sentence).start:
        return True
    gone = [sorted(WORD.findall(edit.span.of(sentence).lower())) for edit in (first, second)]
    come = [sorted(WORD.findall(edit.text.lower())) for edit in (first, second)]
    moved = any(words and words == other for words, other in zip(gone, come[::-1], strict=True))
    return moved and sentence.count(" ", first.end, second.start) <= _FARTHEST_MOVE


def underline(edit: Edit, sentence: str) -> Span:
    """The words that go or, at a blank position, the word that the new text clings to."""
    old = edit.span.of(sentence)
    if old.strip():
        return Span(edit.end - len(old.lstrip()), edit.start + len(old.rstrip()))
    units = [Span(*match.span()) for match in _UNIT.finditer(sentence)]
    before = [unit for unit in units if unit.end <= edit.start][-1:]
    after = [unit for unit in units if unit.start >= edit.end][:1]
    if old or not (before and after):
        return Span((before + after)[0].start, (before + after)[-1].end)
    return after[0] if edit.text.startswith(" ") and after[0].start > edit.end else before[0]
