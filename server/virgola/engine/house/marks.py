"""The spaces around a comma, a doubled mark, and half-width punctuation in Chinese or Japanese."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from virgola.checks.language import Language
from virgola.engine.house.remark import Remark
from virgola.engine.house.usage import usage
from virgola.prose.sentences import Sentence
from virgola.text.characters import HAN, KANA, STAND_IN
from virgola.text.edits import Span

_SPACED_COMMA = regex.compile(rf"""(?<=(\w+|[)"{STAND_IN}])) ,(?= [\w("{STAND_IN}])""")
_TIGHT_COMMA = regex.compile(r"(?<=(?:^| )(\pL\p{Ll}+)),(?=(\p{Ll}{2,})(?: |[.?!]?$))")
_ENDS_IN_A_WORD = regex.compile(r"(?r) \p{Ll}{3,}\.\Z")
_DOUBLED_MARK = regex.compile(
    r"(?<=\pL)(?:([、，。])\1(?![、，。])|(?<=\p{Ll}{2})(?:(,),(?= )|(\.)\.$))"
)
_SCRIPT = f"[{HAN}{KANA}]"
_HALF_WIDTH = regex.compile(
    rf"""(?x)
      (?<={_SCRIPT}|[）」』”》]) [,;:?!] (?:\ ?(?={_SCRIPT}|[「『《"])|$)
    | (?<={_SCRIPT}) [,;] \ ?(?=[\w{STAND_IN}])
    | (?<=[\w{STAND_IN}]) , \ ?(?={_SCRIPT})
    | (?<={_SCRIPT}{{2}}) \. $
    | (?<={_SCRIPT}{{6}}) \. \ ?(?={_SCRIPT}{{2}})
    | (?<={_SCRIPT}) [｡､]
    | (?<={_SCRIPT}) \( (?P<aside>{_SCRIPT}++) \)"""
)


def _is_unbroken(sentence: Sentence, start: int, end: int) -> bool:
    """False where markup, such as a footnote's, stands among these characters."""
    prose = sentence.prose
    return all(prose.ends[a] == prose.starts[b] for a, b in pairwise(range(start, end)))


def _is_as_typed(sentence: Sentence, start: int, end: int, source: str) -> bool:
    typed = sentence.prose.source_span(start, end).of(source)
    return _is_unbroken(sentence, start, end) and not typed.strip(" ,")


def spaces_before_commas(
    sentences: Sequence[Sentence], language: Language, source: str
) -> Iterator[Remark]:
    for sentence in sentences:
        for found in _SPACED_COMMA.finditer(sentence.text) if " ," in sentence.text else ():
            is_named = found[1].lower() in language.words.closed  # "Put a , here."
            if not is_named and _is_as_typed(sentence, *found.span(), source):
                word_end = sentence.prose.ends[found.start() - 1]
                if not source[word_end : sentence.prose.starts[found.start()]].strip("*_`}"):
                    yield Remark(sentence, Span(*found.span()), "space-before-comma", ",")


def tight_commas(sentences: Sequence[Sentence], language: Language) -> Iterator[Remark]:
    """Between ordinary words, where no other comma makes a list of fields such as a,b,c."""
    for sentence in sentences:
        for found in _TIGHT_COMMA.finditer(sentence.text):
            are_words = all(map(language.dictionary.lists, found.groups()))
            if are_words and _is_unbroken(sentence, found.start(), found.end() + 1):
                yield Remark(sentence, Span(*found.span()), "space-after-mark", ", ")


def tight_stops(sentences: Sequence[Sentence], language: Language) -> Iterator[Remark]:
    """Only before a small word, as a name in code such as time.Duration has none."""
    for first, second in pairwise(sentences):
        if first.span.end == second.span.start and _ENDS_IN_A_WORD.search(first.text):
            opener, end = second.text.partition(" ")[0], len(first.text)
            if len(opener) > 2 and opener.lower() in language.words.closed:
                yield Remark(first, Span(end - 1, end), "space-after-mark", ". ")


def doubled_marks(sentences: Sequence[Sentence]) -> Iterator[Remark]:
    for sentence in sentences:
        for found in _DOUBLED_MARK.finditer(sentence.typed):
            if _is_unbroken(sentence, *found.span()):
                yield Remark(sentence, Span(*found.span()), "doubled-mark", found[0][0])


def half_width_marks(sentences: Sequence[Sentence], language: Language) -> Iterator[Remark]:
    choices = usage(language.code).full_width
    if not choices:
        return
    whole = "".join(sentence.text for sentence in sentences)
    full = {half: max(marks, key=whole.count) for half, marks in choices.items()}
    for sentence in sentences:
        text, end = sentence.typed, sentence.within.end
        # A sentence is also cut at the dot in a name, such as 约翰.史密斯.
        after = sentence.block.prose.text[end : end + 2] if text.endswith(".") else ""
        for found in _HALF_WIDTH.finditer(text + after.partition(" ")[0]):
            if found.end() <= len(text) and (mark := full.get(found[0][0])):
                new = f"{mark}{found['aside']}{full[')']}" if found["aside"] else mark
                yield Remark(sentence, Span(*found.span()), "half-width", new)
