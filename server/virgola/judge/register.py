"""Vetoes for text that need not be whole sentences: headings, lists, comments and chat."""

import regex

from virgola.judge.case import Case
from virgola.prose.blocks import Role

_NOT_IN_TERSE_TEXT = {"capitalization", "missing-word", "optional-comma", "punctuation"}
_CLIPPED = {Role.ITEM, Role.CELL, Role.COMMENT}
_SHORT_CLAUSE, _SHORT_CLAUSES = 3, 7
_GLOSS = regex.compile(r", (?:that is(?: to say)?,|i\.e\.|e\.g\.|namely|cioè|ossia|ovvero)")
_AND_ASIDE = regex.compile(r"(?r), (?:and|or) [^,;:]+, \Z")
_CLAUSE_START = regex.compile(r"(?r)[^,;:]*\Z")


def fragment(case: Case) -> bool:
    """The model asks of a fragment, or of a piece, what it asks of a sentence."""
    rule, sentence = case.rule, case.sentence
    if (case.at_start and sentence.cut[0]) or (case.at_end and sentence.cut[1]):
        return True
    if sentence.terse and (rule in _NOT_IN_TERSE_TEXT or (case.adds and rule != "spacing")):
        return True
    if case.at_start and not sentence.opens and (rule == "capitalization" or case.adds):
        return True
    if case.at_end and rule in ("final-stop", "punctuation", "optional-comma"):
        # A colon or a comma there leads on to a list, a listing or a letter's text.
        return not sentence.closes or case.text[-1] in ":,;：，、；"
    return False


def comment_article(case: Case) -> bool:
    return case.surroundings.is_code and case.rule == "article" and case.adds


def no_subject(case: Case) -> bool:
    """ "Does not take a lock" and "Returns the size" are about something that goes unnamed."""
    classes, (gone, come) = case.language.words, case.words
    if not (case.at_start and classes.subjects) or case.text.endswith("?"):
        return False
    clipped = case.sentence.block.role in _CLIPPED
    if not gone:
        return clipped and bool(come)
    following = case.language.word.findall(case.after.lower())[:1]
    is_verb = gone[0] in classes.auxiliaries or {*following} & (
        classes.articles | classes.negations
    )
    inflects = case.rule in ("agreement", "word-form", "tense") and gone[0] not in classes.subjects
    return inflects and bool(is_verb or (clipped and gone[0] not in classes.closed))


def gloss(case: Case) -> bool:
    """In "it glows, that is, it gives off light", the second clause only restates the first."""
    return case.rule == "comma-splice" and bool(_GLOSS.match(case.text, case.edit.start))


def aside(case: Case) -> bool:
    """In "the key, and its value, are kept", the aside may count toward the subject or not."""
    return case.rule == "agreement" and bool(_AND_ASIDE.search(case.before))


def short_clauses(case: Case) -> bool:
    """ "Sounds good, see you then" is how people chat."""
    if not case.old.startswith(",") or case.rule not in ("comma-splice", "punctuation"):
        return False
    if case.sentence.block.role in _CLIPPED and len(case.text.split()) <= _SHORT_CLAUSES:
        return True
    subjects = case.language.words.subjects
    first = case.language.word.findall(_CLAUSE_START.findall(case.before)[0].lower())
    second = case.language.word.findall(case.text[case.edit.start :].lower())[:1]
    named = [subjects & {word.partition("'")[0] for word in some} for some in (first, second)]
    return bool(subjects) and len(first) <= _SHORT_CLAUSE and not any(named)
