"""Vetoes that keep the writer's words: their terms, their word list and their dialect."""

import regex

from virgola.checks.dictionary import stems
from virgola.checks.kinds import letters
from virgola.checks.spelling import slip_cost
from virgola.judge.case import Case
from virgola.settings.store import word_key
from virgola.text.chinese import simplified
from virgola.text.edits import apply_edits

_HABIT_COST, _LONG_HABIT_COST, _LONG = 0.5, 0.8, 7
"""A doubled or swapped letter, or a vowel of a long word, is a slip that a writer repeats."""
_SHORTEST_STEM = 4
_SURNAME = regex.compile(r" \p{Lu}\p{Ll}")


def rare_word(case: Case) -> bool:
    """The model knows too little of such a word to change it, and must not coin one."""
    language = case.language
    if not language.spaced:
        return False
    gone = case.words[0] if letters(case.old) != letters(case.edit.text) else []
    words, dictionary = [*gone, *language.word.findall(case.edit.text)], language.dictionary
    if case.rule == "agreement" and any(map(dictionary.lists, words)):  # A word's rarer form.
        return not all(map(dictionary.knows, words))
    return not all(map(dictionary.lists, words))


def dialect(case: Case) -> bool:
    gone, come = case.words
    tables = case.language.dictionary.dialects.values() if gone else ()
    return any(table.get(word) in come for table in tables for word in gone)


def regional(case: Case) -> bool:
    return case.surroundings.is_regional(case.suggestion, case.sentence)


def by_ear(case: Case) -> bool:
    forms = {sound.other for sound in case.language.sounds if sound.confidence is None}
    return all(case.words) and {*case.words[0], *case.words[1]} <= forms


def _family(word: str, case: Case) -> set[str]:
    facts = case.language.spelling
    found = {word} | stems(word, facts.inflections or facts.regular_endings)
    return {stem for stem in found if len(stem) >= _SHORTEST_STEM} | {word}


def own_word(case: Case) -> bool:
    own, language = case.surroundings.own_words, case.language
    if not own:
        return False
    if not language.spaced:
        edited = apply_edits(case.text, [case.edit])
        return any(
            case.text.count(word) > edited.count(word) for word in {*own, *map(simplified, own)}
        )
    old, new = ({*map(word_key, language.word.findall(t))} for t in (case.old, case.edit.text))
    if case.rule == "spelling":
        family = _family(word_key(case.old), case)
        start = case.old[: _SHORTEST_STEM - 1].lower()
        if any(family & _family(word, case) for word in own if word.startswith(start)):
            return True
    return bool((old if case.rule == "capitalization" else old - new) & own)


def identifier(case: Case) -> bool:
    return case.rule in ("spelling", "dialect") and case.surroundings.is_name(case.old)


def other_name(case: Case) -> bool:
    """Daniele is no slip for Daniel, though Amercia is one for America."""
    old, new, facts = case.old, case.edit.text, case.language.spelling
    if not old[0].isupper():
        return False
    is_name = case.language.dictionary.is_name(new)
    if (is_name or " " in new) and _SURNAME.match(case.after) and new not in facts.common_names:
        return True
    if not is_name:
        return False
    return (
        new not in facts.common_names and slip_cost(old.lower(), new.lower(), facts) > _HABIT_COST
    )


def clipped(case: Case) -> bool:
    """As in "kickin' it" and "rock'n roll"."""
    is_cut = case.old.endswith("in") and case.after.startswith("'")
    return is_cut or case.old.endswith("'n")


def term(case: Case) -> bool:
    """A slip happens once, unless it is a habit. A term recurs, and so do its inflections."""
    word, around = case.old.lower(), case.surroundings
    if around.capitalises(word) > 1 and case.edit.text not in case.language.spelling.common_names:
        return True
    cost = slip_cost(word, case.edit.text.lower(), case.language.spelling)
    if cost <= (_LONG_HABIT_COST if len(word) >= _LONG else _HABIT_COST) + 1e-6:
        return False
    knows = case.language.dictionary.knows
    kin = {stem.removesuffix("s") for stem in _family(word, case) if not knows(stem)} - {word}
    return around.uses_word(word) > 1 or any(around.uses_word(s) > 1 for s in kin)
