"""Forms that are wrong in any context, from the table in a language's folder."""

from collections.abc import Iterator
from functools import cache

import regex

from virgola.checks import spaced, unspaced
from virgola.checks.dictionary import cased_like
from virgola.checks.language import Language
from virgola.checks.suggestion import Proposer, Suggestion
from virgola.text.edits import Edit


@cache
def _patterns(language: Language) -> list[regex.Pattern[str]]:
    whole = r"(?<![\w'./@#-])(?:{})(?:(?<![\w'])|(?<=\w')|(?![\w'/@-]|\.\w))"
    return [
        regex.compile(whole.format(f.wrong) if language.spaced else f.wrong) for f in language.forms
    ]


def check_forms(language: Language, sentence: str) -> Iterator[Suggestion]:
    script = spaced if language.spaced else unspaced
    for number, (form, pattern) in enumerate(zip(language.forms, _patterns(language), strict=True)):
        for match in pattern.finditer(sentence):
            right = form.swaps[match[0].lower()] if form.swaps else match.expand(form.right)
            edit = Edit(*match.span(), cased_like(match[0], right))
            span = script.underline(edit, sentence)
            yield Suggestion(form.rule, span, 1.0, (edit,), 1.0, Proposer.FORM, form=number)
