"""What is never done to a writer's text, however sure the models are."""

from collections.abc import Callable, Container
from typing import NamedTuple

from virgola.checks.suggestion import Proposer
from virgola.judge import meaning, register, vocabulary
from virgola.judge.case import Case

_MODEL, _GRAMMAR, _ALL = {Proposer.MODEL}, {Proposer.MODEL, Proposer.SPLICE}, {*Proposer}


class Veto(NamedTuple):
    name: str
    reason: str
    holds: Callable[[Case], bool]
    against: Container[Proposer]


VETOES = (
    Veto("symbols", "digits, brackets, quotes and scripts stay", meaning.symbols, _MODEL),
    Veto("number", "it would change a number", meaning.number, _MODEL),
    Veto("negation", "it would add or remove a negation", meaning.negation, _MODEL),
    Veto("name", "it would change a name", meaning.name, _MODEL),
    Veto("title", "the link before it names one page", meaning.title, _MODEL),
    Veto("abbreviation", "this belongs to an abbreviation", meaning.abbreviation, _ALL),
    Veto("mention", "the words are quoted, or mentioned as words", meaning.mention, _ALL),
    Veto("possessive", "what it owns may be understood", meaning.possessive, _MODEL),
    Veto("beside-code", "it depends on how the code is read", meaning.beside_code, _MODEL),
    Veto("spaced-comma", "only the space is too much", meaning.spaced_comma, _MODEL),
    Veto("rare-word", "a word is not in the dictionary", vocabulary.rare_word, _MODEL),
    Veto("dialect", "both spellings are right", vocabulary.dialect, _MODEL),
    Veto("regional", "this is right in Traditional Chinese", vocabulary.regional, _ALL),
    Veto("by-ear", "the next word's sound decides this", vocabulary.by_ear, _MODEL),
    Veto("own-word", "the word is in your list", vocabulary.own_word, _ALL),
    Veto("identifier", "the file uses the word in code or a link", vocabulary.identifier, _ALL),
    Veto("other-name", "it may be another name", vocabulary.other_name, {Proposer.SPELLING}),
    Veto("term", "the word recurs, so it is a term", vocabulary.term, {Proposer.SPELLING}),
    Veto("clipped", "the apostrophe marks speech", vocabulary.clipped, {Proposer.SPELLING}),
    Veto("fragment", "this is not a whole sentence", register.fragment, _GRAMMAR),
    Veto("comment", "comments may leave articles out", register.comment_article, _MODEL),
    Veto("no-subject", "such text may leave its subject out", register.no_subject, _MODEL),
    Veto("short-clauses", "a comma may join them", register.short_clauses, _GRAMMAR),
    Veto("aside", "the aside may be part of the subject", register.aside, _MODEL),
    Veto("gloss", "the comma leads to an explanation", register.gloss, _GRAMMAR),
)


def veto_of(case: Case) -> Veto | None:
    return next(
        (v for v in VETOES if case.suggestion.proposer in v.against and v.holds(case)), None
    )
