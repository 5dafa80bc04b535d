"""The words of the drills, gathered from clean text and classed by the company that they keep."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from lemminflect import getAllInflections, getAllLemmas

from virgola_export.data.slips.english import counterpart, parts_of_speech

_WORD = re.compile(r"[\w'-]+|\S")
_DETERMINERS = {"the", "a", "an", "his", "their", "its", "our", "these", "those", "this"}
_PREPOSITIONS = {"of", "about", "at", "on", "with", "for", "from", "in", "to"}
_AFTER_NOUN = {*_PREPOSITIONS, ".", ",", "and", "that", "who", "which", "is", "are", "was", "were"}
_NO_OBJECT = (".", ",", "and", "in", "at", "when", "as")
_BEFORE_VERB = {"to", "will", "would", "can", "could", "not", "he", "she", "they", "we", "who"}
_GENDERS = {"he": "him", "his": "him", "him": "him", "she": "her", "her": "her"}
_UNFIT = set(
    """
    be have do say give put tell think get let make mean become seem born bear lay lie
    lot number majority minority rest half couple percent kind sort type variety range group team
    family government staff committee public crowd band class company party audience population
    people one other data medium total pair portion part set bunch host dozen hundred thousand
    million billion third quarter police council board club army jury crew
    """.split()  # noqa: SIM905
)
"""Verbs that need more than an object, and nouns that may take a verb of either number."""
_COUNTING = {"several", "few", "fewer", "various", "numerous", "multiple", "many", "same", "other"}


class Noun(NamedTuple):
    singular: str
    plural: str


class Verb(NamedTuple):
    base: str
    third: str
    past: str
    participle: str
    gerund: str
    preposition: str = ""

    @property
    def strong(self) -> bool:
        """Whether its past can be taken for its participle, and for nothing else."""
        forms = {self.base, self.past, self.participle}
        return len(forms) == 3 and "ed" not in (self.past[-2:], self.participle[-2:])


@cache
def _noun(word: str) -> Noun | None:
    if singular := counterpart(word, "NOUN", "NNS", "NN"):
        noun = Noun(singular, word)
    elif plural := counterpart(word, "NOUN", "NN", "NNS"):
        noun = Noun(word, plural)
    else:
        return None
    return None if {*noun} & _UNFIT or "ADV" in parts_of_speech(word) else noun


@cache
def _verb(word: str) -> Verb | None:
    lemmas = getAllLemmas(word, "VERB").get("VERB", ())
    lemmas = (word,) if word in lemmas else lemmas
    if len(lemmas) != 1 or lemmas[0] in _UNFIT or "AUX" in parts_of_speech(word):
        return None
    table = getAllInflections(lemmas[0], "VERB")
    table = {"VBN": table.get("VBD", ()), **table}
    forms = [table.get(tag, ()) for tag in ("VB", "VBZ", "VBD", "VBN", "VBG")]
    return Verb(*(form[0] for form in forms)) if all(forms) else None


def _windows(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(["", *words], words, [*words[1:], ""], [*words[2:], "", ""], strict=False)


class Stock:
    """Each list holds a word about as often as the square root of its count."""

    def __init__(self, sentences: Iterable[str]) -> None:
        texts = [_WORD.findall(sentence) for sentence in sentences]
        self._counts = Counter(word for words in texts for word in words)
        self._after: dict[Noun | Verb, Counter[str]] = defaultdict(Counter)
        self._pronouns: dict[str, Counter[str]] = defaultdict(Counter)
        self._surnames: dict[str, set[str]] = defaultdict(set)
        self.adjectives: dict[Noun, list[str]] = defaultdict(list)
        self.objects: dict[str, list[Noun]] = defaultdict(list)
        """By a verb's base form, the nouns seen after it."""
        for words in texts:
            self._read_phrases(words)
            self._read_names(words)
        self.people: list[Noun] = []
        self.things: list[Noun] = []
        self.transitive: list[Verb] = []
        self.intransitive: list[Verb] = []
        for word, after in self._after.items():
            if isinstance(word, Noun):
                self._class_noun(word, after)
            elif after.total() >= 3 or word.strong:
                self._class_verb(word, after)
        self.names: dict[str, list[str]] = defaultdict(list)
        for name, pronouns in self._pronouns.items():
            [(gender, count)] = pronouns.most_common(1)
            first_name = len(self._surnames[name]) >= 2 and not self._counts[name.lower()]
            if first_name and count >= max(2, 0.75 * pronouns.total()):
                self.names[gender].append(name)

    def _read_phrases(self, words: list[str]) -> None:
        for before, word, after, further in _windows(words):
            if not word.islower():
                continue
            if after in _AFTER_NOUN and (noun := _noun(word)) and before not in _BEFORE_VERB:
                sure = before in _DETERMINERS or parts_of_speech(word) == {"NOUN"}
                self._after[noun][after] += sure
                plain = before.islower() and before not in _COUNTING and before[-3:] != "est"
                if plain and parts_of_speech(before) == {"ADJ"}:
                    self.adjectives[noun].append(before)
            elif before in _BEFORE_VERB and (verb := _verb(word)):
                self._after[verb]["the" if after in _DETERMINERS else after] += 1
                if after in _DETERMINERS and (noun := _noun(further)):
                    self.objects[verb.base].append(noun)

    def _read_names(self, words: list[str]) -> None:
        """A first name goes with several surnames, and takes the gender of the next pronoun."""
        for i, (before, name, after, further) in enumerate(_windows(words)):
            if not (name.istitle() and name.isalpha()) or before.istitle():
                continue
            if before in _DETERMINERS or before in ("in", "at"):
                self._pronouns[name]["it"] += 1
                continue
            if after.istitle() and not further.istitle() and not self._counts[after.lower()]:
                self._surnames[name].add(after)
            if gender := next((_GENDERS[w] for w in words[i : i + 12] if w in _GENDERS), None):
                self._pronouns[name][gender] += 1

    def _class_noun(self, noun: Noun, after: Counter[str]) -> None:
        least, most = sorted(self._counts[form] for form in noun)
        if after.total() and least * 30 >= most:
            copies = round(after.total() ** 0.5) * (1 if noun.plural[:-1] in noun.singular else 2)
            if after["who"] * 25 >= after.total():
                self.people += [noun] * copies
            elif not after["who"]:
                self.things += [noun] * copies

    def _class_verb(self, verb: Verb, after: Counter[str]) -> None:
        total = after.total()
        copies = round(total**0.5)
        base, _, past, participle, gerund = (self._counts[form] for form in verb[:5])
        mostly_noun = base > 5 * (past + gerund) and not verb.strong
        if mostly_noun or not (past and participle):
            return
        if after["the"] >= (0.1 if verb.strong else 0.25) * total:
            self.transitive += [verb] * copies
        elif sum(after[word] for word in _NO_OBJECT) >= 0.25 * total or verb.strong:
            self.intransitive += [verb] * copies
        for preposition in sorted(_PREPOSITIONS - {"to"}):
            if after[preposition] >= 0.25 * total:
                self.transitive += [verb._replace(preposition=preposition)] * copies
