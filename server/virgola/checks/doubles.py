"""A word or two written twice. POL-Pc often passes it, or mends the grammar around both copies."""

from collections.abc import Iterator, Sequence

import regex

from virgola.checks.language import Language
from virgola.checks.suggestion import Proposer, Suggestion
from virgola.text.edits import Edit, Span

_TWICE = regex.compile(
    r"(?<![\w'./@#-])(\pL\p{Ll}*(?: \p{Ll}+)??) (?=\p{Ll})((?i:\1))(?![\w'/@(-]|\.\w)"
)
_LEAST, _SPREAD = 0.7, 0.29
"""Any double is likely. It takes POL-Pc's doubt to make it sure: "the type type" may be meant."""
_OF_A_PHRASE = 0.5


def _doubles(language: Language, text: str) -> Iterator[regex.Match[str]]:
    for match in _TWICE.finditer(text) if language.words.doubled else ():
        words, classes = match[2].split(), language.words
        is_name = not match[1].islower() and (match.start() or words[0] not in classes.closed)
        is_meant = is_name or "_".join(words) in classes.doubled
        if not is_meant and all(map(language.dictionary.lists, words)):
            yield match


def _least_doubt(language: Language, words: list[str]) -> float:
    """A phrase is said again on purpose oftener than a word: "day after day after day"."""
    if {*words} <= language.words.closed:
        return 0.0
    return _OF_A_PHRASE if words[1:] else language.words.emphatic_below


def with_doubles(language: Language, text: str, found: Sequence[Suggestion]) -> list[Suggestion]:
    """Dropping the second copy takes the place of any other repair of either."""
    kept = list(found)
    for match in _doubles(language, text):
        span = Span(*match.span())
        others = [own for own in kept if own.span.overlaps(span)]
        doubt = max((own.doubt for own in others), default=0.0)
        if doubt >= _least_doubt(language, match[2].split()):
            edits, confidence = (Edit(match.end(1), span.end, ""),), _LEAST + _SPREAD * doubt**4
            kept = [own for own in kept if own not in others]
            kept.append(
                Suggestion("repeated-word", span, confidence, edits, doubt, Proposer.DOUBLE)
            )
    return kept
