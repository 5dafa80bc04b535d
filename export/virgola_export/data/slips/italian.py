"""Italian noise: agreement, verb forms, articles, prepositions and auxiliaries."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from os.path import commonprefix

from virgola.checks.dictionary import cased_like
from virgola_export.data.morph_it import lemmas
from virgola_export.data.slips.common import Noiser, Slip, Slips, Words

_ARTICLES = ("il", "lo", "la", "l'", "i", "gli", "le")
_ENDINGS = ("l", "llo", "lla", "ll'", "i", "gli", "lle")
_FUSED = {
    stem + ending: (preposition, article)
    for preposition, stem in {"di": "de", "a": "a", "da": "da", "in": "ne", "su": "su"}.items()
    for article, ending in zip(_ARTICLES, _ENDINGS, strict=True)
}
"""Each preposition that holds an article, with its two parts."""
_FUSIONS = {parts: word for word, parts in _FUSED.items()}
_TAKEN_FOR = {
    "a": {"in": 3, "di": 2, "da": 1, "per": 1, "": 2},
    "in": {"a": 4, "su": 1, "di": 1, "": 1},
    "di": {"da": 3, "a": 2, "de": 1, "per": 1, "": 2},
    "da": {"di": 5, "a": 2, "per": 2},
    "su": {"in": 3, "a": 2, "di": 1},
    "per": {"a": 2, "di": 1, "da": 1},
    "con": {"di": 1, "a": 1},
}
"""For a preposition, what is written in its place, and how readily."""
_AUXILIARIES = {
    "sono": "ho", "sei": "hai", "è": "ha", "siamo": "abbiamo", "siete": "avete", "ero": "avevo",
    "era": "aveva", "erano": "avevano", "sarebbe": "avrebbe", "sia": "abbia", "fosse": "avesse",
    "essere": "avere", "eravamo": "avevamo", "sarei": "avrei", "siano": "abbiano",
}  # fmt: skip
_OTHER_AUXILIARY = _AUXILIARIES | {b: a for a, b in _AUXILIARIES.items()} | {"hanno": "sono"}
_PARTICIPLE = re.compile(r"\w+(?:[aiu]t|[^aeiou]t|[aeiru]s|ss)[oaie]")
_VOWELS = "oaie"
_PERSONS = (
    ("a", "ano"), ("e", "ono"), ("a", "o"), ("e", "o"), ("ò", "arono"), ("à", "anno"),
    ("e", "ero"), ("a", "e"), ("ì", "irono"), ("a", "i"), ("e", "i"), ("ò", "o"), ("à", "a"),
)  # fmt: skip


@cache
def _families(part: str) -> dict[str, list[str]]:
    forms = defaultdict(list)
    for form, lemma in lemmas(part).items():
        forms[lemma].append(form)
    return forms


def _other_forms(word: str, part: str) -> list[str]:
    return [
        form
        for form in _families(part).get(lemmas(part).get(word, ""), ())
        if form != word and "'" not in form
    ]


def _is_participle(word: str) -> bool:
    return bool(_PARTICIPLE.fullmatch(word)) and all(
        word[:-1] + vowel in lemmas("verb") for vowel in "oa"
    )


def _is_infinitive(word: str) -> bool:
    return lemmas("verb").get(word) == word


class ItalianSlips(Slips):
    word = re.compile(r"\w+'(?=\w)|\w+|[^\w\s]")

    def kinds(self) -> dict[str, Noiser]:
        return super().kinds() | {
            "agreement": self._agreement,
            "person": self._person,
            "verb-form": self._verb_form,
            "article": self._article,
            "unfused": self._unfused,
            "preposition": self._preposition,
            "extra-preposition": self._extra_preposition,
            "auxiliary": self._auxiliary,
        }

    def may_be_code(self, word: str, after_article: bool) -> bool:
        return word in lemmas("noun") and (after_article or word not in lemmas("verb"))

    def _is_open(self, word: str) -> bool:
        return len(word) > 3 and word.islower() and word not in self.function_words

    def _agreement(self, words: Words) -> Iterable[Slip]:
        """Another gender or number for a noun, an adjective or a participle."""
        for i, word in enumerate(words):
            if self._is_open(word) and word not in lemmas("adv"):
                forms = {*_other_forms(word, "noun"), *_other_forms(word, "adj")}
                if _is_participle(word):
                    forms |= {word[:-1] + vowel for vowel in _VOWELS} - {word}
                near = sorted(form for form in forms if abs(len(form) - len(word)) <= 1)
                yield from (Slip(i, i + 1, form, 1 / len(near)) for form in near)

    def _verbs(self, words: Words) -> Iterable[tuple[int, str]]:
        for i, word in enumerate(words):
            if word in lemmas("verb") and word not in lemmas("noun") and self._is_open(word):
                yield i, word

    def _person(self, words: Words) -> Iterable[Slip]:
        for i, word in self._verbs(words):
            finite = not (_is_participle(word) or _is_infinitive(word))
            for form in _other_forms(word, "verb") if finite else ():
                shared = len(commonprefix([word, form]))
                for cut in (shared - 1, shared):
                    if {(word[cut:], form[cut:]), (form[cut:], word[cut:])} & {*_PERSONS}:
                        yield Slip(i, i + 1, form, 1 if self.counts[form] else 0.3)

    def _verb_form(self, words: Words) -> Iterable[Slip]:
        """An infinitive, a participle or a finite form in place of one of the others."""
        for i, word in self._verbs(words):
            unmarked = _is_infinitive(word) or _is_participle(word)
            forms = [
                form
                for form in _other_forms(word, "verb")
                if self.counts[form]
                and (unmarked or _is_infinitive(form) or form.endswith(("ato", "uto", "ndo")))
            ]
            total = sum(self.counts[form] ** 0.5 for form in forms)
            yield from (Slip(i, i + 1, form, self.counts[form] ** 0.5 / total) for form in forms)

    def _article(self, words: Words) -> Iterable[Slip]:
        """An article of the wrong gender, number or sound, alone or in a preposition."""
        for i, word in enumerate(words[:-1]):
            preposition, article = _FUSED.get(word.lower(), ("", word.lower()))
            singular = article in _ARTICLES[:4]
            for other in _ARTICLES if article in _ARTICLES else ():
                elides = other == "l'" and words[i + 1][0] not in "aeiou"
                if other != article and not elides:
                    text = cased_like(word, _FUSIONS.get((preposition, other), other))
                    yield Slip(i, i + 1, text, 4 if (other in _ARTICLES[:4]) == singular else 1)

    def _unfused(self, words: Words) -> Iterable[Slip]:
        """The preposition apart from its article, or without it."""
        for i, word in enumerate(words):
            if parts := _FUSED.get(word.lower()):
                yield Slip(i, i + 1, cased_like(word, " ".join(parts)))
                yield Slip(i, i + 1, cased_like(word, parts[0]), 1.5)

    def _preposition(self, words: Words) -> Iterable[Slip]:
        for i, word in enumerate(words):
            preposition, article = _FUSED.get(word.lower(), (word.lower(), ""))
            # "Di" is everywhere, and learners seldom doubt it between two nouns.
            rare = preposition == "di" and not _is_infinitive("".join(words[i + 1 : i + 2]))
            for other, weight in _TAKEN_FOR.get(preposition, {}).items():
                text = _FUSIONS.get((other, article), f"{other} {article}".strip())
                yield Slip(i, i + 1, cased_like(word, text), weight * (0.35 if rare else 1))

    def _extra_preposition(self, words: Words) -> Iterable[Slip]:
        """Before a verb's object or infinitive: "ha visto al ragazzo", "voglio di andare"."""
        for i, _ in self._verbs(words[:-1]):
            following = words[i + 1]
            if following in _ARTICLES:
                yield Slip(i + 1, i + 2, _FUSIONS["a", following])
            elif following in ("un", "una") or _is_infinitive(following):
                yield from (Slip(i + 1, i + 2, f"{p} {following}") for p in ("a", "di"))

    def _auxiliary(self, words: Words) -> Iterable[Slip]:
        for i, word in enumerate(words[:-1]):
            if (other := _OTHER_AUXILIARY.get(word.lower())) and _is_participle(words[i + 1]):
                participle, weight = words[i + 1], 2 if word.lower() in _AUXILIARIES else 1
                if word == "sono" and participle[-1] in "ie":
                    other = "hanno"
                for form in dict.fromkeys([participle, f"{participle[:-1]}o"]):
                    yield Slip(i, i + 2, f"{cased_like(word, other)} {form}", weight)
                yield Slip(i, i + 1, "", 0.4)
