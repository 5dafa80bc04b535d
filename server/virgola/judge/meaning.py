"""Vetoes that keep what the writer says: their numbers, negations, names and quotations."""

import unicodedata

import regex

from virgola.checks.kinds import letters
from virgola.judge.case import Case
from virgola.text.characters import HAN, KANA, STAND_IN, is_traditional, plain
from virgola.text.edits import Span, apply_edits

_WRITABLE = {
    True: regex.compile(r"[\p{Latin} ,.;:?!'-]*"),
    False: regex.compile(f"[{HAN}{KANA}，、。；：？！]*"),
}
"""By whether spaces part the words."""
_ABBREVIATION = regex.compile(
    r"(?<![\w.])(?:(?:\pL{1,3}\. ?)+\pL\.|\pL+(?:\.\pL+)+\.?"
    r"|(?<short>\pL{1,6})\.(?=[,;)]| [\p{Ll}\d]))"
)
_QUOTED = regex.compile(
    r"""(?<![A-Za-z\d])(["'])(?=\S)(?<inner>(?:(?!\1).|'(?=\w))+?)\1(?![A-Za-z\d])|[「『](?<inner>[^」』]+)"""
)
_SIC = regex.compile(r"(?i)(?:\W*+\w++){0,4}?\W*?[\[(（]\W*+(?:sic|ママ|原文如此|原文ママ)\b")
_PLURAL_TITLE = regex.compile(r"(?r)\b\p{Lu}\pL+s \Z")
_POINTS = regex.compile(r" ?(?:-+>|=>|→|⇒)")
_MENTIONED_WORDS, _MENTIONED_CHARACTERS = 3, 6
_REACH, _SURELY_SHORT = 16, 4
_LONG_NEGATION = 3


def symbols(case: Case) -> bool:
    changed = case.old + case.edit.text
    if not _WRITABLE[case.language.spaced].fullmatch(changed):
        return True
    if case.language.spaced:
        return False
    widths = {unicodedata.normalize("NFKC", text) for text in (case.old, case.edit.text)}
    foreign = case.language.simplified and any(map(is_traditional, {*case.old} ^ {*case.edit.text}))
    return foreign or len(widths) == 1


def number(case: Case) -> bool:
    numbers, (gone, come) = case.language.words.numbers, case.words
    if case.language.spaced:
        return letters(case.old) != letters(case.edit.text) and bool(({*gone} ^ {*come}) & numbers)
    return any(case.old.count(n) != case.edit.text.count(n) for n in numbers)


def negation(case: Case) -> bool:
    negations = case.language.words.negations
    if case.rule in ("repeated-word", "accent") or letters(case.old) == letters(case.edit.text):
        return False
    if case.language.spaced:
        old, new = (sum(w in negations or w.endswith("n't") for w in some) for some in case.words)
        return old != new
    fixed = apply_edits(case.text, [case.edit])
    gained = {n: fixed.count(n) - case.text.count(n) for n in negations}
    if len(case.edit.text) == 1:  # Most of a long one, such as ません, was then typed.
        gained = {
            n: min(more, 0) if len(n) >= _LONG_NEGATION else more for n, more in gained.items()
        }
    return case.rule != "word-order" and sum(gained.values()) != 0


def name(case: Case) -> bool:
    """A capital inside a sentence marks a name, and a capital alone a letter: "plan A"."""
    words = case.language.word.findall(case.old)[case.at_start :] if case.language.spaced else []
    closed = case.language.words.closed
    return any(
        not word.islower()
        and (word.lower() not in closed or (len(word) == 1 and word not in "IEÈ"))
        for word in words
        if word.lower() in case.words[0] or (len(word) == 1 and word not in case.edit.text)
        if letters(case.old) != letters(case.edit.text) or len(word) == 1
    )


def title(case: Case) -> bool:
    """A link names one page, even in the plural: "Settings lists the keys"."""
    if case.rule != "agreement" or not _PLURAL_TITLE.search(case.before):
        return False
    return case.old.endswith("s") and case.sentence.follows_link(case.edit.start)


def abbreviation(case: Case) -> bool:
    """The block is searched, as the splitter may have taken the full stop for a sentence's end."""
    at, block = case.sentence.within.start, case.sentence.block.prose.text
    start = max(at + case.edit.start - _REACH, 0)
    near = block[start : at + case.edit.end + _REACH]
    edit = Span(at + case.edit.start - start, at + case.edit.end - start)
    for found in _ABBREVIATION.finditer(near):
        if Span(*found.span()).overlaps(edit):
            return True
        if case.rule == "capitalization" and edit.start == found.end() + 1:
            # After an ordinary word, it is a sentence that lacks its capital.
            short = found["short"] or ""
            return len(short) <= _SURELY_SHORT or not case.language.dictionary.lists(short)
    return False


def mention(case: Case) -> bool:
    text, span, classes = case.text, case.suggestion.span, case.language.words
    if _SIC.match(text, span.end) or _POINTS.match(text, span.end):
        return True
    earlier = case.language.word.findall(case.before.lower())[-2:]
    if case.rule == "spelling" and classes.mentions & {*earlier[-1:], "_".join(earlier)}:
        return True
    for quoted in _QUOTED.finditer(plain(text)):
        inner = quoted["inner"]
        short = len(inner.split()) <= _MENTIONED_WORDS
        if not case.language.spaced:
            short = len(inner) <= _MENTIONED_CHARACTERS
        start, end = quoted.span("inner")
        if short and start <= span.start and span.end <= end:
            return True
    return False


def possessive(case: Case) -> bool:
    """In "beside the shipped model's", what is owned goes without saying."""
    if not case.old.endswith("'s") or case.old.lower() in case.language.words.closed:
        return False
    alone = case.at_end or case.after[0] != " " or case.after[1].isupper()
    return alone and "the" in case.before.lower().split()[-3:]


def beside_code(case: Case) -> bool:
    """Only the writer knows how code is pronounced, and whether it is a name or a thing."""
    changed = {*case.words[0], *case.words[1]}
    if changed and changed <= case.language.words.articles:
        return case.after.lstrip(" \"'(").startswith(STAND_IN)
    return case.rule == "capitalization" and case.before.rstrip(" \"'(").endswith(STAND_IN)


def spaced_comma(case: Case) -> bool:
    """The model never saw a space before a comma, and drops the comma with it."""
    around = case.before[-1:] + case.old
    return case.language.spaced and " ," in around and "," not in case.edit.text
