"""One word in two spellings: color and colour, dataset and data set, サーバ and サーバー."""

import re
import sys
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import regex

from virgola.checks.dictionary import cased_like
from virgola.checks.language import Language
from virgola.engine.document import Document
from virgola.engine.house.remark import Remark
from virgola.engine.house.usage import Usage, usage
from virgola.prose.sentences import Sentence
from virgola.text.edits import Span

_WORD = re.compile(r"\w+")
_KATAKANA = re.compile("[ァ-ヺ][ァ-ヺー]{2,}")
_LOOSE_KANA = str.maketrans("ァィゥェォ", "アイウエオ", "ー")
_LONG_KATAKANA = 5
"""Shorter words can differ in one long vowel and be two words, as ビル and ビール are."""
_SHORTEST_HALF = 3
_NAME = regex.compile(r"(?<=[\pL\pN].*)\p{Lu}|\w+\p{Lu}|\p{Lu}\w*+[ -]\p{Lu}")
_SIDE_BY_SIDE = regex.compile(r"\W*+(?:\p{Latin}{1,8}+|\w{1,3})?\W*+")
_JOINED = ""


class _Use(NamedTuple):
    sentence: Sentence
    span: Span
    family: str
    """What its spellings and its inflections share."""
    style: str
    forms: Mapping[str, str]
    """How each style writes it, where that is not the style's name itself."""


@lru_cache(maxsize=4096)
def _words(text: str) -> tuple[str, ...]:
    return tuple(map(sys.intern, _WORD.findall(text.lower())))


@lru_cache(maxsize=4096)
def _joins(text: str) -> "array[int]":
    """The hash of each word run together with the next, in the singular."""
    return array("q", (hash((a + b).removesuffix("s")) for a, b in pairwise(_words(text))))


def _stem(word: str, facts: Usage) -> str:
    return next((word.removesuffix(end) for end in facts.endings if word.endswith(end)), word)


def _holding(sentences: Iterable[Sentence], words: set[str]) -> Iterator[Sentence]:
    return (s for s in sentences if words and not words.isdisjoint(_words(s.text)))


def _dialect_uses(
    sentences: Sequence[Sentence], vocabulary: set[str], language: Language
) -> Iterator[_Use]:
    dialects, facts = language.dictionary.dialects, usage(language.code)
    forms: dict[str, dict[str, str]] = {}
    for (name, own), (other, _) in zip(dialects.items(), reversed(dialects.items()), strict=True):
        forms |= {word: {name: own[word], other: word} for word in vocabulary & own.keys()}
    styles = {word: next(s for s, form in by.items() if form == word) for word, by in forms.items()}
    families = {word: _stem(forms[word][min(dialects)], facts) for word in forms}
    counts = Counter(family for family, _ in {(families[word], styles[word]) for word in forms})
    mixed = {word for word in forms if counts[families[word]] > 1} - facts.distinct
    for sentence in _holding(sentences, mixed):
        for found in _WORD.finditer(sentence.text):
            if (word := found[0].lower()) in mixed:
                cased = {style: cased_like(found[0], form) for style, form in forms[word].items()}
                yield _Use(sentence, Span(*found.span()), families[word], styles[word], cased)


def _is_apart(text: str, head: re.Match[str], tail: re.Match[str], facts: Usage) -> bool:
    """Whether the two words are one compound, and not neighbours by chance."""
    between, compounds = text[head.end() : tail.start()], facts.compounds
    if between not in tuple(compounds.separators) or not tail[0].islower():
        return False
    if text[: head.start()].endswith(("-", "'", "/")) or text.startswith(("-", "/"), tail.end()):
        return False
    after = text[tail.end() :].split(" ", 2)
    return between != " " or not (
        min(len(head[0]), len(tail[0])) < _SHORTEST_HALF
        or head[0].lower() in compounds.phrase_heads
        or tail[0] in compounds.phrase_tails
        or (len(after) > 1 and not after[0] and after[1] in compounds.objects)
    )


@lru_cache(maxsize=1024)
def _parted(text: str, code: str) -> list[tuple[Span, str]]:
    """Each pair of words that could be one compound, and the first of them."""
    return [
        (Span(head.start(), tail.end()), head[0])
        for head, tail in pairwise(_WORD.finditer(text))
        if (head[0] + tail[0]).isalpha() and len(tail[0]) > 1
        if _is_apart(text, head, tail, usage(code))
    ]


def _is_word(joined: str, language: Language, document: Document) -> bool:
    """Run together, two words may also be the name of a setting or a function."""
    forms, dictionary = (joined, joined.removesuffix("s")), language.dictionary
    if any(map(dictionary.lists, forms)):
        return True
    return any(map(dictionary.knows, forms)) and document.names.isdisjoint(forms)


def _compound_uses(
    sentences: Sequence[Sentence], vocabulary: set[str], language: Language, document: Document
) -> Iterator[_Use]:
    facts = usage(language.code)
    singulars = {word.removesuffix("s") for word in vocabulary} - facts.distinct
    hashes, heads = set(map(hash, singulars)), dict[str, str]()
    for sentence in sentences:
        if hashes.isdisjoint(_joins(text := sentence.text)):
            continue
        for span, head in _parted(text, language.code):
            between, whole = text[span.start + len(head)], head + span.of(text)[len(head) + 1 :]
            if (family := whole.lower().removesuffix("s")) in singulars:
                heads[family] = head
                yield _Use(sentence, span, family, between, {_JOINED: whole})
    for sentence in _holding(sentences, {family + end for family in heads for end in ("", "s")}):
        for word in _WORD.finditer(sentence.text):
            family = word[0].lower().removesuffix("s")
            if family in heads and _is_word(word[0].lower(), language, document):
                halves = word[0][: len(heads[family])], word[0][len(heads[family]) :]
                forms = {between: between.join(halves) for between in facts.compounds.separators}
                yield _Use(sentence, Span(*word.span()), family, _JOINED, forms)


def _katakana_uses(sentences: Sequence[Sentence], facts: Usage) -> Iterator[_Use]:
    for sentence in sentences:
        for word in _KATAKANA.finditer(sentence.text):
            loose = word[0].translate(_LOOSE_KANA)
            family = loose if len(loose) >= _LONG_KATAKANA else word[0].removesuffix("ー")
            if len(family) >= _SHORTEST_HALF and family not in facts.distinct:
                yield _Use(sentence, Span(*word.span()), family, word[0], {})


def _is_own_choice(use: _Use) -> bool:
    """A name or a quotation keeps its owner's spelling."""
    text, start = use.sentence.text, use.span.start
    is_quoted = text.count('"', 0, start) % 2 or text.count("「", 0, start) > text.count(
        "」", 0, start
    )
    return not (is_quoted or _NAME.match(text, start))


def _are_compared(first: _Use, second: _Use) -> bool:
    """As in "color or colour", where the spellings are the subject."""
    between = first.sentence.text[first.span.end : second.span.start]
    together = first.sentence is second.sentence and first.style != second.style
    return together and bool(_SIDE_BY_SIDE.fullmatch(between))


def _rarer(all_uses: Iterable[_Use]) -> Iterator[Remark]:
    """In a tie, the spelling in one word stands, or else the one that comes first."""
    families = defaultdict[str, list[_Use]](list)
    for use in all_uses:
        families[use.family].append(use)
    for uses in families.values():
        if len({use.style for use in uses}) < 2:
            continue
        uses.sort(key=lambda use: (use.sentence.span.start, use.span))
        if any(_are_compared(*pair) for pair in pairwise(uses)):
            continue
        own = list(filter(_is_own_choice, uses))
        counts = Counter(use.style for use in own)
        ranks = {style: (count, style == _JOINED) for style, count in counts.items()}
        usual = max(ranks, key=ranks.__getitem__, default=_JOINED)
        for use in own:
            # "command line" has no form "command-line": each is right in its place.
            if use.style != usual and (new := use.forms.get(usual) if use.forms else usual):
                reason = "rarer" if counts[use.style] < counts[usual] else "tie"
                yield Remark(use.sentence, use.span, reason, new)


def variants(
    sentences: Sequence[Sentence], language: Language, document: Document, any_dialect: bool
) -> Iterator[Remark]:
    """`sentences` are all those of the language. A chosen dialect has a rule of its own."""
    facts = usage(language.code)
    if not language.spaced:
        yield from _rarer(_katakana_uses(sentences, facts))
        return
    vocabulary = set(chain.from_iterable(_words(sentence.text) for sentence in sentences))
    yield from _rarer(_compound_uses(sentences, vocabulary, language, document))
    if any_dialect:
        yield from _rarer(_dialect_uses(sentences, vocabulary, language))
