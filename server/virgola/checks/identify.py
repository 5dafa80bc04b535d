"""Tell which language a text is in, though it has errors. Any other language is left alone."""

from collections.abc import Mapping
from functools import lru_cache

import regex

from virgola.checks.language import Language
from virgola.inference.guesser import likeliest_language
from virgola.text.characters import HAN, KANA, OTHER_SCRIPT

FOREIGN = "foreign"
UNDECIDED_HAN = "han"
"""Chinese characters alone, with nothing to say whether they are Chinese or Japanese."""

_ENOUGH_WORDS = 3
"""Fewer words than this say little about their language."""
_ENOUGH_CHARACTERS = 5
_HAN_WITHOUT_KANA = 16
"""Japanese hardly ever runs to so many."""
_SAMPLE = 1_000

_LATIN_WORD = regex.compile(r"\p{Latin}+(?:'\p{Latin}+)*")
_HAN, _KANA = regex.compile(f"[{HAN}]"), regex.compile(f"[{KANA}]")
_OTHER_SCRIPT = regex.compile(OTHER_SCRIPT)
_CANTONESE = frozenset("嘅咗喺哋唔嘢冇啲佢嚟")


def _telling(text: str, language: Language) -> list[str]:
    """Names are unknown in any language, and most short strings are some abbreviation."""
    closed = language.words.closed
    words = [w for w in language.word.findall(text) if w.islower() and (len(w) > 2 or w in closed)]
    return [word for word in words if "a" <= word[0] <= "z" or _LATIN_WORD.match(word)]


def _listed_share(text: str, language: Language) -> float:
    words = _telling(text, language)
    return sum(map(language.dictionary.lists, words)) / len(words) if words else 0.0


def _by_characters(han: list[str], kana: int) -> str:
    if kana * 10 > len(han):
        return "ja" if kana + len(han) >= _ENOUGH_CHARACTERS else UNDECIDED_HAN
    if sum(character in _CANTONESE for character in han) * 20 > len(han):
        return FOREIGN
    # What Japanese has no character for is Chinese.
    chinese = len("".join(han).encode("shift_jis", "ignore")) < 2 * len(han)
    enough = _ENOUGH_CHARACTERS if chinese else _HAN_WITHOUT_KANA
    return "zh" if len(han) >= enough else UNDECIDED_HAN


class Identifier:
    def __init__(self, languages: Mapping[str, Language]) -> None:
        self._english = languages["en"]
        self._spaced = [language for language in languages.values() if language.spaced]
        # Articles, prepositions and the like. Some, such as "per", are in two languages.
        others = {w for own in self._spaced if own is not self._english for w in own.words.closed}
        self._only_english = self._english.words.closed - others
        self._never_english = others - self._english.words.closed
        self._identify = lru_cache(maxsize=8192)(self._work_out)

    def identify(self, text: str) -> str | None:
        """A language's code, FOREIGN or UNDECIDED_HAN. None if the text is too short to tell."""
        return self._identify(text[:_SAMPLE])

    def _work_out(self, text: str) -> str | None:
        if not text.isascii():
            han, kana = _HAN.findall(text), len(_KANA.findall(text))
            words, others = (len(p.findall(text)) for p in (_LATIN_WORD, _OTHER_SCRIPT))
            if others > max(words, len(han) + kana):
                return FOREIGN
            # A quoted term must not turn an English sentence, nor English terms a Chinese one.
            if len(han) + kana > 1.5 * len(_telling(text, self._english)) + words / 2:
                return _by_characters(han, kana)
        return self._by_words(text)

    def _by_words(self, text: str) -> str | None:
        english = self._english
        telling = _telling(text, english)
        if len(telling) < _ENOUGH_WORDS:
            return None
        own = sum(len(word) > 2 for word in telling if word in self._only_english)
        if own * 4 >= len(telling):
            return english.code
        known = sum(map(english.dictionary.knows, telling)) / len(telling)
        others = sum(map(self._never_english.__contains__, english.word.findall(text.lower())))
        if known >= 0.8 and others <= own + 1:
            return english.code
        guess = likeliest_language(text)
        for language in sorted(self._spaced, key=lambda language: language.code != guess):
            if _listed_share(text, language) >= (0.25 if language.code == guess else 0.9):
                return language.code
        return FOREIGN

    def guess(self, text: str) -> str:
        """For a whole document that is too short to tell: English, unless another fits better."""
        text = text[:_SAMPLE].lower()

        def fit(language: Language) -> int:
            words = language.word.findall(text)
            if language is not self._english and language.words.closed.isdisjoint(words):
                return 0  # Not worth loading its dictionary for.
            return sum(len(word) for word in words if language.dictionary.lists(word))

        return max([self._english, *self._spaced], key=fit).code

    def could_be(self, text: str, language: Language) -> bool:
        """Whether to believe a writer who says that the text is in this language."""
        found = self.identify(text)
        if not language.spaced:
            return found in ("zh", "ja", UNDECIDED_HAN)
        return found in (None, language.code) or _listed_share(text[:_SAMPLE], language) >= 0.5
