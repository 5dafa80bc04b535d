"""Compose a sentence from a stock of words, and note each place where a slip is surely wrong."""

from collections.abc import Mapping
from random import Random
from typing import NamedTuple

from virgola.errors import InputError
from virgola_export.data.corpora import Pair
from virgola_export.data.drills.stock import Noun, Stock, Verb

KINDS = ("verb-agreement", "demonstrative", "participle", "reflexive")
_TRIES = 1000
_DETERMINERS = (
    ["the"] * 6 + ["a", "a", "every", "each", "some", "one", "my", "our", "your", "no"],
    ["the"] * 6 + ["", "", "many", "most", "some", "all", "all the", "a lot of", "our", "two"],
)
_DEMONSTRATIVES = (("this", "these"), ("that", "those"))
_LINKS = ("of", "of", "about", "in", "with", "from", "near", "for")
_AUXILIARIES = {
    "base": [("does", "do"), ("did", "did"), *((m, m) for m in ("can", "could", "should"))],
    "participle": [("has", "have"), ("has", "have"), ("had", "had")],
    "gerund": [("is", "are"), ("was", "were")],
}
_GENDERED = {
    "her": ("woman", "girl", "lady", "mother", "daughter", "sister", "wife", "aunt", "ress"),
    "him": ("man", "boy", "father", "son", "brother", "husband", "uncle", "king", "guy"),
}
_MAY_BE_PEOPLE = ("er", "or", "ist", "nt", "an", "ee", "al", "ive")


class Word(NamedTuple):
    right: str
    kind: str = ""
    wrong: str = ""


class Phrase(NamedTuple):
    words: list[Word]
    plural: bool
    pronoun: str
    """him, her, it or them; `one` for a person of any gender; empty where there is no telling."""


def _pronoun(noun: Noun, person: bool) -> str:
    for gender, endings in _GENDERED.items():
        if person and noun.singular.endswith(endings) and noun.singular not in ("human", "person"):
            return gender
    return "one" if person else "" if noun.singular.endswith(_MAY_BE_PEOPLE) else "it"


def _written(words: list[str]) -> str:
    words = [word for word in words if word]
    sounded = (
        "an" if word == "a" and after[0] in "aeio" else word
        for word, after in zip(words, [*words[1:], "."], strict=True)
    )
    text = " ".join(sounded).replace(" .", ".").replace(" ?", "?")
    return text[0].upper() + text[1:]


class Drills:
    def __init__(self, stock: Stock, random: Random) -> None:
        self._stock, self._random, self._pick = stock, random, random.choice
        lists = stock.people, stock.things, stock.transitive, stock.intransitive, stock.adjectives
        if not all([*lists, stock.names["him"], stock.names["her"]]):
            raise InputError("there is too little English text in these files to make drills from")
        self._adjectives = [word for some in stock.adjectives.values() for word in some]
        self._irregular = [n for n in {*stock.people, *stock.things} if n.plural[-1] != "s"]
        self._irregular = sorted(self._irregular) or stock.things
        self._people = {*stock.people}
        self._strong = sorted({v for v in stock.transitive + stock.intransitive if v.strong})
        self._transitive = {*stock.transitive}
        self._wanted = ""

    def _chance(self, chance: float, kind: str = "", if_wanted: float = 0) -> bool:
        return self._random.random() < (if_wanted if kind == self._wanted else chance)

    def _name(self) -> Phrase:
        gender = self._pick(("him", "her"))
        return Phrase([Word(self._pick(self._stock.names[gender]))], False, gender)

    def _modifier(self, noun: Noun) -> Word:
        strong = [v for v in self._strong if v in self._transitive and not v.preposition]
        if strong and self._chance(0.06, "participle", 0.7):
            verb = self._pick(strong)
            return Word(verb.participle, "participle", verb.past)
        if self._chance(0.12):  # "These car doors": the first noun has no say in the number.
            return Word(self._pick(self._stock.things).singular)
        return Word(self._pick(self._stock.adjectives.get(noun) or self._adjectives))

    def _noun_phrase(self, people: float, usual: list[Noun] | None = None) -> Phrase:
        if self._chance(people * 0.3):
            return self._name()
        nouns = self._stock.people if self._chance(people) else usual or self._stock.things
        noun = self._pick(self._irregular if self._chance(0.12) else nouns)
        plural = self._chance(0.55)
        if self._chance(0.15, "demonstrative", 0.6):
            pair = self._pick(_DEMONSTRATIVES)
            words = [Word(pair[plural], "demonstrative", pair[not plural])]
        elif self._chance(0.08):
            words = [Word(f"{self._name().words[0].right}'s")]
        else:
            words = [Word(self._pick(_DETERMINERS[plural]))]
        if self._chance(0.4 if self._wanted == "demonstrative" else 0.25):
            words.append(self._modifier(noun))
        if words[0].right == "a" and (words[-1].right[0] in "uh" or noun.singular[0] in "uh"):
            words[0] = Word("the")  # Its sound is in doubt.
        pronoun = "them" if plural else _pronoun(noun, noun in self._people)
        return Phrase([*words, Word(noun[plural])], plural, pronoun)

    def _subject(self) -> Phrase:
        if self._chance(0.07):
            word, pronoun = self._pick([("he", "him"), ("she", "her"), ("they", "them")])
            return Phrase([Word(word)], word == "they", pronoun)
        head = self._noun_phrase(0.55)
        if len(head.words) == 1 or not self._chance(0.12, "verb-agreement", 0.55):
            return head
        if self._chance(0.5):
            link = self._pick(_LINKS)
            return head._replace(words=[*head.words, Word(link), *self._noun_phrase(0.3).words])
        link = "who" if head.pronoun in ("him", "her", "one") and self._chance(0.6) else "that"
        clause = [word for part in self._predicate(head) for word in part]
        return head._replace(words=[*head.words, Word(link), *clause])

    def _reflexive(self, subject: Phrase) -> Word:
        forms = {"him": "himself", "her": "herself", "it": "itself", "them": "themselves"}
        if subject.pronoun == "one":  # Any may be sound: a provider can be a program.
            return Word(self._pick([*forms.values()]))
        right = forms.pop(subject.pronoun)
        return Word(right, "reflexive", self._pick([*forms.values()]))

    def _object(self, verb: Verb, subject: Phrase) -> list[Word]:
        if verb not in self._transitive:
            return []
        if subject.pronoun and self._chance(0.03, "reflexive", 0.9):
            return [Word(verb.preposition), self._reflexive(subject)]
        usual = self._stock.objects.get(verb.base)
        return [Word(verb.preposition), *self._noun_phrase(0.35, usual).words]

    def _predicate(self, subject: Phrase, asking: bool = False) -> tuple[list[Word], list[Word]]:
        """The auxiliary, if there is one, and the rest."""

        def agreeing(forms: tuple[str, str], ending: str = "") -> Word:
            right, wrong = forms[subject.plural] + ending, forms[not subject.plural] + ending
            right, wrong = (word.replace("cann't", "can't") for word in (right, wrong))
            return Word(right, "verb-agreement", wrong) if right != wrong else Word(right)

        negation = "n't" * self._chance(0.3)
        if self._chance(0.1):
            be = agreeing(self._pick(_AUXILIARIES["gerund"]), negation)
            return [be], [Word(self._pick(self._adjectives))]
        alone = self._chance(0.25, "verb-agreement", 0.4)
        verbs = self._stock.intransitive if alone else self._stock.transitive
        verb = self._pick(self._strong or verbs if self._chance(0.04, "participle", 0.7) else verbs)
        rest = self._object(verb, subject)
        finite = [] if asking else ["present"] * 4 + ["past"] * (5 if verb.strong else 1)
        form = self._pick([*_AUXILIARIES, *finite])
        if form == "present":
            word = agreeing((verb.third, verb.base))
            return [], [Word(word.right) if verb.base == verb.past else word, *rest]
        word = Word(getattr(verb, form))
        if verb.strong and form in ("past", "participle"):
            word = Word(word.right, "participle", verb.participle if form == "past" else verb.past)
        if form == "past":
            return [], [word, *rest]
        return [agreeing(self._pick(_AUXILIARIES[form]), negation)], [word, *rest]

    def _sentence(self) -> list[Word]:
        subject, asking = self._subject(), self._chance(0.08)
        auxiliary, rest = self._predicate(subject, asking)
        if asking:
            return [*auxiliary, *subject.words, *rest, Word("?")]
        frame = []
        if self._chance(0.05):
            verb = self._pick(["said", "knew", "thought", "noticed", "heard"])
            frame = [*self._noun_phrase(1).words, Word(verb), Word("that" * self._chance(0.7))]
        if self._chance(0.12):
            rest += [Word(self._pick(_LINKS[2:])), *self._noun_phrase(0.2).words]
        return [*frame, *subject.words, *auxiliary, *rest, Word(".")]

    def pair(self, kinds: Mapping[str, float], errors: float) -> Pair:
        """A sentence with a place for a slip of one of these kinds, made with chance `errors`."""
        if unknown := {*kinds} - {*KINDS}:
            raise InputError(f"no drill is called {min(unknown)}; there are {', '.join(KINDS)}")
        [self._wanted] = self._random.choices([*kinds], [*kinds.values()])
        for _ in range(_TRIES):
            words = self._sentence()
            if places := [i for i, word in enumerate(words) if word.kind == self._wanted]:
                at = self._pick(places) if self._chance(errors) else None
                wrong = [word.wrong if i == at else word.right for i, word in enumerate(words)]
                return Pair(_written(wrong), _written([word.right for word in words]))
        raise InputError(f"these files lack the words for a drill on {self._wanted}")
