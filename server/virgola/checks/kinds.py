"""Name the kind of error that an edit mends."""

from collections import Counter
from itertools import permutations
from os.path import commonprefix

import regex
from rapidfuzz.distance import OSA

from virgola.checks.dictionary import stems
from virgola.checks.language import Language
from virgola.text.characters import unaccented
from virgola.text.edits import Edit

_NOT_WORD = regex.compile(r"[^\pL\pN' -]")


def _words(text: str, language: Language) -> list[str]:
    return language.word.findall(text.lower())


def difference(old: str, new: str, language: Language) -> tuple[list[str], list[str]]:
    """The words that go, and the words that come."""
    before, after = Counter(_words(old, language)), Counter(_words(new, language))
    return list((before - after).elements()), list((after - before).elements())


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _same_word(a: str, b: str, language: Language) -> bool:
    endings = language.spelling.regular_endings | language.words.gerund_endings
    inflected = ({a} | stems(a, endings)) & ({b} | stems(b, endings))
    derived = len(commonprefix([a, b])) >= max(3, min(len(a), len(b)) - 3)
    return bool(inflected) or derived or b in language.dictionary.irregular.get(a, ())


def agreeing_forms(word: str, language: Language) -> set[str]:
    """What the word would be with another number, gender or person. Some of them are no words."""
    return {
        word.removesuffix(own) + other
        for endings in language.words.agreement_endings
        for own, other in permutations(endings.split("/"), 2)
        if word.endswith(own)
    }


def _is_past(word: str, language: Language) -> bool:
    return word.endswith((*language.words.past_endings,)) or word in language.words.past


def _changes_tense(words: set[str], before: list[str], language: Language) -> bool:
    """Whether one of two forms is past and the other present, with no auxiliary to govern it."""
    classes = language.words
    past = [word for word in words if _is_past(word, language)]
    governed = any(word in classes.auxiliaries or "'" in word for word in before[-2:])
    return (
        len(past) == 1
        and not governed
        and not any(word.endswith((*classes.gerund_endings,)) for word in words)
    )


def _surface_kind(edit: Edit, sentence: str) -> str:
    """The kind of an edit that leaves the letters as they are."""
    old, new = edit.span.of(sentence), edit.text
    if old.lower() == new.lower():
        return "capitalization"
    if old.replace(",", "") == new.replace(",", ""):
        return "optional-comma"
    if _NOT_WORD.findall(old) != _NOT_WORD.findall(new):
        closes = edit.end == len(sentence) and new[:-1] == old
        return "final-stop" if closes else "punctuation"
    if old.count("'") or new.count("'"):
        return "apostrophe"
    return "optional-hyphen" if "-" in old + new else "spacing"


def kind_of(edit: Edit, sentence: str, language: Language) -> str:
    """The rule that an edit of whole words is reported under."""
    old, classes = edit.span.of(sentence), language.words
    if letters(old) == letters(edit.text):
        return _surface_kind(edit, sentence)
    if letters(unaccented(old)) == letters(unaccented(edit.text)):
        return "accent"
    gone, come = difference(old, edit.text, language)
    changed = {*gone, *come}
    neighbours = (
        _words(sentence[: edit.start], language)[-len(gone) :],
        _words(sentence[edit.end :], language)[: len(gone)],
    )
    if not changed:
        return "word-order"
    if not come and gone in neighbours:
        return "repeated-word"
    if changed <= classes.articles:
        return "article"
    if len(gone) == len(come) == 1 and any(changed <= group for group in classes.agreement):
        return "agreement"
    if changed <= classes.prepositions - {"to"} or (
        gone and come and changed <= classes.prepositions
    ):
        return "preposition"
    if not gone or not come:
        if len(changed - classes.closed) > (not gone):
            return "rewording"
        return "extra-word" if gone else "missing-word"
    if len(gone) == len(come) == 1:
        short, long = sorted([*gone, *come], key=len)
        if long in agreeing_forms(short, language) and short not in classes.closed:
            return "agreement"
        related = _same_word(short, long, language) or changed <= classes.auxiliaries
        if related and _changes_tense(changed, _words(sentence[: edit.start], language), language):
            return "tense"
        if changed & classes.closed and long not in language.dictionary.irregular.get(short, ()):
            close = changed <= classes.closed or OSA.distance(short, long) <= 2
            return "wrong-word" if close else "rewording"
        if _same_word(short, long, language):
            return "word-form"
        return "wrong-word" if OSA.distance(short, long) <= 2 else "rewording"
    content = [[word for word in words if word not in classes.closed] for words in (gone, come)]
    if len(content[0]) == len(content[1]) and all(
        _same_word(a, b, language) for a, b in zip(*content, strict=True)
    ):
        return "word-form" if content[0] else "wrong-word"
    return "rewording"


def keeping_tense(edits: list[Edit], sentence: str, language: Language) -> list[Edit]:
    """Offer "he goes" before "he went" for "he go", unless another verb is in the past."""
    rules = [kind_of(edit, sentence, language) for edit in edits]
    in_past = any(_is_past(word, language) for word in _words(sentence, language))
    if rules[0] != "tense" or "agreement" not in rules or in_past:
        return edits
    return [*dict.fromkeys([edits[rules.index("agreement")], *edits])]
