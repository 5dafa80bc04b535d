"""Spelling: the dictionary proposes words, and the masked language model ranks them in context."""

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import accumulate, islice
from typing import NamedTuple

import regex

from virgola.checks.dictionary import WORD, cased_like, stems
from virgola.checks.language import Language, SpellingFacts
from virgola.checks.suggestion import Proposer, Suggestion
from virgola.inference.model import Model
from virgola.text.characters import unaccented
from virgola.text.edits import Edit, Span

_MOST_PER_SENTENCE = 8
_CANDIDATES = 30
_CONTEXT_WORDS = 8
_NAME_LETTERS, _NAME_COST = 6, 1.0
"""A capitalised word inside a sentence is a name, unless it is this long and this near a word."""
_ALTERNATIVES = 3
_ALTERNATIVE_MARGIN = 2.5
_WORST_FIT = -16.0
_PROPOSED_FROM = 0.35
_TITLE_WORDS = 2
_REGULARISED_COST = 0.5
"""That of a regular ending on an irregular word: "teached" for "taught"."""
_SHORTEST_RUN_TOGETHER = 5
_NAME_BEFORE = regex.compile(r"""(?r)[ "(](?:\p{Lu}\pL+|\p{Lu}\.) \Z""")


class Merit(NamedTuple):
    """How good a candidate is. Each field is a feature of a log-linear ranking."""

    fit: float
    """The log-probability of its first token in the sentence."""
    cost: float
    """How unlike a usual slip it is to write the word for it."""
    several_tokens: float
    rarity: float
    """The logarithm of its first token's id, as ids run from common tokens to rare."""
    rank: float
    """The logarithm of its line in the word list."""
    only_apostrophe: float
    two_words: float
    name: float
    common_name: float = 0.0
    """Whether it is a day, a month or the like, which is seldom any other name."""
    only_accent: float = 0.0
    only_unheard: float = 0.0


class Evidence(NamedTuple):
    """What tells a slip from a name or a term. Each field is a feature of a logistic regression."""

    constant: float
    merit: float
    """That of the best candidate."""
    cost: float
    length: float
    tokens: float
    opening_capital: float
    inner_capital: float
    coined: float
    """Whether the word is built from known parts."""
    before_term: float
    """Whether a technical or foreign word follows it, so that the two may be one term."""
    after_name: float
    quoted: float
    """Whether a quotation mark or a bracket is beside it, as with a foreign word."""
    hyphenated: float
    only_unheard: float = 0.0


def weighed(weights: Mapping[str, float], features: Merit | Evidence) -> float:
    return sum(weight * getattr(features, name) for name, weight in weights.items())


def _extra_costs(word: str, vowels: str) -> list[float]:
    """For each letter, the cost of having it in one word and not in the other."""
    return [
        0.4
        if letter in "' " or letter in word[max(i - 1, 0) : i] + word[i + 1 : i + 2]
        else (0.7 if letter in vowels else 0.9) + 0.5 * (i == 0)
        for i, letter in enumerate(word)
    ]


@lru_cache(maxsize=4096)
def _swap_cost(a: str, b: str, first: bool, vowels: str, alike: frozenset[str]) -> float:
    if not (a + b).isascii() and unaccented(a) == unaccented(b):
        return 0.1
    return (0.7 if {a, b} <= set(vowels) or alike & {a + b, b + a} else 1.2) + 0.5 * first


def slip_cost(typed: str, meant: str, facts: SpellingFacts) -> float:
    """An edit distance in which the commonest slips are cheap."""
    vowels, alike = facts.vowels, facts.alike
    missing = _extra_costs(meant, vowels)
    rows = [[0.0, *accumulate(missing)]]
    for i, (a, extra) in enumerate(zip(typed, _extra_costs(typed, vowels), strict=True)):
        above = rows[i]
        row = [above[0] + extra + 0.1]
        for j, b in enumerate(meant):
            swap = 0.0 if a == b else _swap_cost(a, b, i == 0, vowels, alike)
            cost = min(above[j + 1] + extra + 0.1, row[j] + missing[j], above[j] + swap)
            if i and j and a == meant[j - 1] and b == typed[i - 1]:
                cost = min(cost, rows[i - 1][j - 1] + 0.5)
            row.append(cost)
        rows.append(row)
    return rows[-1][-1]


def _is_coined(word: str, language: Language) -> bool:
    def known(part: str) -> bool:
        return len(part) > 2 and language.dictionary.knows(part)

    return any(map(known, stems(word, language.spelling.suffixes))) or any(
        known(word[i:]) and (word[:i] in language.spelling.prefixes or (i > 3 and known(word[:i])))
        for i in range(2, len(word) - 2)
    )


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, unaccented(text)))


def _candidates(word: str, language: Language) -> dict[str, float]:
    """Words that may have been meant, each with the cost of the slip."""
    dictionary, facts = language.dictionary, language.spelling
    near = dictionary.near(word, 1 + (len(word) > 3) + (len(word) > 7), _CANDIDATES)
    halves = ((word[:i], word[i:]) for i in range(1, len(word)))
    near += [
        f"{a} {b}"
        for a, b in halves
        if all(w in language.words.closed or (len(w) > 2 and dictionary.lists(w)) for w in (a, b))
        and language.words.closed & {a, b}
        and a not in facts.prefixes
        and b not in facts.suffixes
    ]
    costs = {candidate: slip_cost(word, candidate.lower(), facts) for candidate in near}
    costs |= {phrase: 0.0 for phrase in facts.run_together if _letters(phrase) == _letters(word)}
    for stem in sorted(stems(word, facts.regular_endings)):
        for form in sorted(dictionary.irregular.get(stem, ())):
            if stem not in {form} | stems(form, facts.suffixes):
                costs[form] = _REGULARISED_COST
    return costs


def unknown_words(sentence: str, language: Language) -> Iterator[Span]:
    """Acronyms, identifiers and words with digits or foreign letters are never doubted."""
    for match in language.word.finditer(sentence):
        word = match[0].removesuffix("'s")
        native = all(c.isascii() or c in language.spelling.accented for c in word.lower())
        plain = native and word.replace("'", "").isalpha() and word[1:].islower()
        if plain and not language.dictionary.knows(word):
            yield Span(match.start(), match.start() + len(word))


def _opens(sentence: str, span: Span) -> bool:
    """Whether a capital there says nothing: at the start, or in a title that has them all over."""
    if not any(map(str.isalnum, sentence[: span.start])):
        return True
    long = [word for word in sentence.split() if len(word) > 3]
    return len(long) > _TITLE_WORDS and not any(map(str.islower, long)) and sentence[-1].isalpha()


def _often_run_together(words: str, language: Language) -> bool:
    """A listed phrase, or small words such as "to the"."""
    are_small = {*words.split()} <= language.words.closed and len(words) > _SHORTEST_RUN_TOGETHER
    return are_small or words.lower() in language.spelling.run_together


def _at_best(model: Model, language: Language, sentence: str, span: Span) -> dict[str, Merit]:
    """The candidates, as if each fitted the sentence perfectly."""
    word = span.of(sentence)
    is_name = word[0].isupper() and not _opens(sentence, span)
    if is_name and len(word) < _NAME_LETTERS:
        return {}
    found, unheard = {}, language.spelling.unheard
    for listed, cost in _candidates(word.lower(), language).items():
        is_letter = len(listed) == 1 and listed.lower() not in language.words.closed
        if is_letter or (is_name and cost > _NAME_COST):
            continue
        candidate = cased_like(word, listed)
        _, first, *more, _ = model.vocabulary.encode(candidate).ids
        found[candidate] = Merit(
            fit=0.0,
            cost=cost,
            several_tokens=bool(more) and not {" ", "'"} & set(listed),
            rarity=math.log(first + 1000),
            rank=math.log(max(map(language.dictionary.line, listed.split())) + 100),
            only_apostrophe=listed.lower().replace("'", "") == word.lower().replace("'", ""),
            two_words=" " in listed and not _often_run_together(candidate, language),
            name=candidate[0].isupper() != word[0].isupper(),
            common_name=listed in language.spelling.common_names,
            only_accent=not listed.isascii() and unaccented(listed) == unaccented(word.lower()),
            only_unheard=len({regex.sub(unheard, "", w) for w in (listed, word.lower())}) == 1,
        )
    return found


def _fitted(model: Model, found: dict[str, Merit], sentence: str, span: Span) -> dict[str, Merit]:
    chances = model.fill(*span.neighbours(sentence, _CONTEXT_WORDS))

    def fit(candidate: str) -> float:
        openers = [t for part in candidate.split() for t in model.vocabulary.openers(part)]
        return max(float(chances[openers].max()), _WORST_FIT)

    return {candidate: merit._replace(fit=fit(candidate)) for candidate, merit in found.items()}


def merits(model: Model, language: Language, sentence: str, span: Span) -> dict[str, Merit]:
    found = _at_best(model, language, sentence, span)
    return found and _fitted(model, found, sentence, span)


def evidence(model: Model, language: Language, sentence: str, span: Span, best: Merit) -> Evidence:
    word, opens = span.of(sentence), _opens(sentence, span)
    capital = word[0].isupper() and not best.common_name
    following, dictionary = WORD.match(sentence, span.end + 1), language.dictionary
    return Evidence(
        constant=1,
        merit=weighed(language.spelling.merit, best),
        cost=best.cost,
        length=math.log(len(word)),
        tokens=len(model.vocabulary.encode(word).ids),
        opening_capital=capital and opens,
        inner_capital=capital and not opens,
        coined=_is_coined(word.lower(), language),
        before_term=bool(
            following and dictionary.knows(following[0]) and not dictionary.lists(following[0])
        ),
        after_name=bool(_NAME_BEFORE.search(sentence, endpos=span.start)),
        quoted=sentence.endswith(('"', "("), 0, span.start) or sentence.startswith('"', span.end),
        hyphenated="-" in sentence[max(span.start - 1, 0) : span.end + 1],
        only_unheard=best.only_unheard,
    )


def check_spelling(model: Model, language: Language, sentence: str) -> Iterator[Suggestion]:
    def confidence(span: Span, best: Merit) -> float:
        signs = evidence(model, language, sentence, span, best)
        return 1 / (1 + math.exp(-weighed(language.spelling.evidence, signs)))

    for span in islice(unknown_words(sentence, language), _MOST_PER_SENTENCE):
        found = _at_best(model, language, sentence, span)
        # The masked model is slow, so it is not asked about a word that could never be shown.
        if any(confidence(span, merit) >= _PROPOSED_FROM for merit in found.values()):
            found = _fitted(model, found, sentence, span)
            scores = {
                candidate: weighed(language.spelling.merit, merit)
                for candidate, merit in found.items()
            }
            ranked = sorted(scores, key=lambda c: (-scores[c], c))[:_ALTERNATIVES]
            close = (c for c in ranked if scores[c] > scores[ranked[0]] - _ALTERNATIVE_MARGIN)
            edits = tuple(Edit(*span, candidate) for candidate in close)
            doubt = confidence(span, found[ranked[0]])
            share = 1 / sum(math.exp(score - scores[ranked[0]]) for score in scores.values())
            # As for POL-Pc, between the chance of a slip and the chance that this mends it.
            yield Suggestion("spelling", span, doubt * share**0.5, edits, doubt, Proposer.SPELLING)


def check_dialect(language: Language, dialect: str, sentence: str) -> Iterator[Suggestion]:
    """Words spelt as another dialect does. A capital inside a sentence marks a name."""
    spellings = language.dictionary.dialects.get(dialect, {})
    for i, match in enumerate(WORD.finditer(sentence) if spellings else ()):
        word = match[0].removesuffix("'s")
        if (i == 0 or word.islower()) and (own := spellings.get(word.lower())):
            span = Span(match.start(), match.start() + len(word))
            edit = Edit(*span, cased_like(word, own))
            yield Suggestion("dialect", span, 1.0, (edit,), 1.0, Proposer.FORM)
