"""Put errors into sentences: the paper's noise, and noise that imitates what writers get wrong."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from functools import cache
from itertools import pairwise
from random import Random
from typing import NamedTuple

from lemminflect import getAllInflections, getAllLemmas

from virgola.errors import InputError
from virgola.text.characters import STAND_IN, UNKNOWN
from virgola_export.data.corpora import Pair
from virgola_export.recipe import NoiseRecipe

_WORD = re.compile(r"\w+(?:'\w+)?|[^\w\s]")
_COMMON = 20
"""A word seen this often in clean text is one that a slip of the finger can land on."""


class Slip(NamedTuple):
    """Write `text` in place of the words from `start` to `end`."""

    start: int
    end: int
    text: str
    weight: float = 1.0


Words = list[str]
Noiser = Callable[[Words], Iterable[Slip]]


def _cased_like(word: str, text: str) -> str:
    return text[:1].upper() + text[1:] if word[:1].isupper() and word != "I" else text


@cache
def _other_forms(word: str, part_of_speech: str) -> list[str]:
    lemmas = getAllLemmas(word, part_of_speech).get(part_of_speech, ())
    tables = [getAllInflections(lemma, part_of_speech) for lemma in lemmas]
    return sorted({forms[0] for table in tables for forms in table.values()} - {word})


@cache
def _present_forms(word: str) -> set[str]:
    tables = (
        getAllInflections(lemma, "VERB") for lemma in getAllLemmas(word, "VERB").get("VERB", ())
    )
    return {table[tag][0] for table in tables for tag in ("VBZ", "VBP") if tag in table}


def _count_confusions(pairs: Iterable[Pair]) -> dict[tuple[str, ...], list[tuple[str, float]]]:
    """For each correct phrase of one or two words: what was written for it, and at what rate."""
    written: Counter[tuple[tuple[str, ...], str]] = Counter()
    seen: Counter[tuple[str, ...]] = Counter()
    for pair in pairs:
        wrong, right = _WORD.findall(pair.source), _WORD.findall(pair.target)
        seen.update([*zip(right), *pairwise(right)])
        for kind, i, j, k, m in SequenceMatcher(None, wrong, right, False).get_opcodes():
            if kind == "delete" and k:  # An extra word is counted with the word before it.
                i, k = i - 1, k - 1
            if kind != "equal" and j - i <= 2 and 0 < m - k <= 2 and "." not in right[k:m]:
                written[tuple(right[k:m]), " ".join(wrong[i:j]).replace(" ,", ",")] += 1
    confusions = defaultdict(list)
    for (phrase, text), count in written.items():
        if count > 1:
            confusions[phrase].append((text, count / (seen[phrase] + 20)))
    return confusions


class Noise:
    """Each kind of noise lists the slips that a sentence allows, and one of them is drawn."""

    def __init__(self, recipe: NoiseRecipe, pairs: Iterable[Pair], clean: Iterable[str]) -> None:
        self._confusions = _count_confusions(pairs)
        self._counts = Counter(word for sentence in clean for word in _WORD.findall(sentence))
        self._common = sorted(
            w for w, n in self._counts.items() if n >= _COMMON and w.isalpha() and w.islower()
        )
        self._near: dict[str, list[str]] = defaultdict(list)
        for word in self._common:
            for key in self._shortened(word):
                self._near[key].append(word)
        self._function_words = set(recipe.function_words.split())
        self._conjunctions = set(recipe.conjunctions.title().split())
        self._governors = {pos: set(words.split()) for pos, words in recipe.governors.items()}
        self._clause_joint = recipe.clause_joint
        self._confusables: dict[str, list[str]] = defaultdict(list)
        for words in (entry.split("/") for entry in recipe.confusables):
            for word in words:
                self._confusables[word] += [other for other in words if other != word]
        kinds: dict[str, Noiser] = {
            "counted": self._counted,
            "confusable": self._confusable,
            "verb-form": lambda words: self._inflected(words, "VERB"),
            "noun-number": lambda words: self._inflected(words, "NOUN"),
            "governed": self._governed,
            "verb-agreement": self._verb_agreement,
            "typo": self._typo,
            "dropped": self._dropped,
            "doubled": self._doubled,
            "swapped": self._swapped,
            "case": self._case,
            "apostrophe": self._apostrophe,
            "paper": self._paper,
        }
        if unknown := recipe.weights.keys() - kinds.keys():
            raise InputError(f"no noise is called {min(unknown)}; there are {', '.join(kinds)}")
        self._noisers = [kinds[name] for name in recipe.weights]
        self._weights = list(recipe.weights.values())

    def corrupt(self, sentence: str, random: Random) -> str:
        """The sentence with one more error, if the drawn kind of noise finds a place for it."""
        matches = list(_WORD.finditer(sentence))
        [noiser] = random.choices(self._noisers, self._weights)
        words = [match[0] for match in matches]
        slips = [slip for slip in noiser(words) if STAND_IN not in words[slip.start : slip.end]]
        if not slips:
            return sentence
        [slip] = random.choices(slips, [slip.weight for slip in slips])
        before, after = matches[slip.start].start(), matches[slip.end - 1].end()
        gap = " " if slip.text[:1].isalnum() and sentence[before - 1 : before].isalnum() else ""
        if (
            not slip.text
            and sentence[before - 1 : before].isalnum()
            and sentence[after:][:1] != " "
        ):
            gap = " "
        text = " ".join(f"{sentence[:before]}{gap}{slip.text}{sentence[after:]}".split())
        text = re.sub(r" ([,.;:!?])(?= |$)", r"\1", text)
        return _cased_like(sentence, text) if slip.start == 0 and not slip.text else text

    def splice(self, first: str, second: str) -> Pair:
        """Two sentences joined by a comma, where the first ends in a full stop."""
        target = f"{first} {second}"
        opening = _WORD.findall(second)[0]
        if not (first.endswith(".") and opening[0].isalpha()) or opening in self._conjunctions:
            return Pair(first, first)
        if (
            opening.split("'")[0] != "I"
            and self._counts[opening.lower()] * 4 > self._counts[opening]
        ):
            second = second[0].lower() + second[1:]
        return Pair(f"{first[:-1]}, {second}", target)

    def unjoined(self, sentence: str) -> tuple[str, str] | None:
        """The two clauses of a compound sentence as sentences, if it is one."""
        joint = re.search(self._clause_joint, sentence) if self._clause_joint else None
        if not joint:
            return None
        second = sentence[joint.end() :]
        return f"{sentence[: joint.start()]}.", second[:1].upper() + second[1:]

    def with_stand_ins(self, sentence: str, random: Random) -> str:
        """Replace a noun phrase or two, much as inline code takes their place."""
        for _ in range(random.randint(1, 2)):
            nouns = [
                match
                for match in re.finditer(
                    r"(?<![\w'-])((?:[Tt]he|an?) )?(\w{3,})(?![\w'-])", sentence
                )
                if match[2].lower() not in self._function_words
                and getAllLemmas(match[2].lower()).keys() <= {"NOUN", "VERB" if match[1] else ""}
            ]
            if nouns:
                noun = random.choice(nouns)
                start = noun.start(random.choice((0, 0, 2)))
                kept = f" {noun[2]}" if start == noun.start(2) and random.random() < 0.4 else ""
                sentence = f"{sentence[:start]}{STAND_IN}{kept}{sentence[noun.end() :]}"
        return sentence

    def _counted(self, words: Words) -> Iterable[Slip]:
        for start in range(len(words)):
            for end in range(start + 1, min(start + 2, len(words)) + 1):
                for text, rate in self._confusions.get(tuple(words[start:end]), ()):
                    # Commas are so often left out that they would crowd out every other error.
                    yield Slip(start, end, text, rate * (0.3 if words[start] == "," else 1))

    def _confusable(self, words: Words) -> Iterable[Slip]:
        for i, word in enumerate(words):
            others = self._confusables.get(word.lower(), [])
            weight = (self._counts[word.lower()] + 300) ** -0.5
            for other in others:
                yield Slip(i, i + 1, _cased_like(word, other), weight / len(others))

    def _inflected(self, words: Words, part_of_speech: str) -> Iterable[Slip]:
        for i, word in enumerate(words):
            forms = _other_forms(word, part_of_speech) if word.islower() else []
            for form in forms:
                if self._counts[form] > 1:
                    yield Slip(i, i + 1, form, 1 / len(forms))

    def _governed(self, words: Words) -> Iterable[Slip]:
        """Another form of a word whose form the word before it settles: "has go", "these dog"."""
        for part_of_speech, governors in self._governors.items():
            for slip in self._inflected(words, part_of_speech):
                if slip.start and words[slip.start - 1].lower() in governors:
                    yield slip

    def _verb_agreement(self, words: Words) -> Iterable[Slip]:
        """Add or drop the third person's ending, on words that are mostly used as verbs."""
        counts = self._counts
        for i, word in enumerate(words[1:], 1):
            before = words[i - 1].lower()
            if (
                any(before in governors for governors in self._governors.values())
                or before == "the"
            ):
                continue
            forms = _other_forms(word, "VERB") if word.islower() else []
            present = [f for f in (word, *forms) if f in _present_forms(word)] if forms else []
            verbal = sum(counts[form] for form in forms if form not in present)
            if (
                len(present) == 2
                and present[0] == word
                and verbal * 2 > sum(map(counts.__getitem__, present))
            ):
                yield Slip(i, i + 1, present[1])

    @staticmethod
    def _shortened(word: str) -> list[str]:
        return [word, *(word[:i] + word[i + 1 :] for i in range(len(word)))]

    def _typo(self, words: Words) -> Iterable[Slip]:
        for i, word in enumerate(words):
            if word.islower() and len(word) > 1:
                near = {w for key in self._shortened(word) for w in self._near.get(key, ())}
                others = sorted(w for w in near if w != word and w[0] == word[0] and len(w) > 1)
                yield from (Slip(i, i + 1, other, 1 / len(others)) for other in others)

    def _dropped(self, words: Words) -> Iterable[Slip]:
        return (Slip(i, i + 1, "") for i, word in enumerate(words) if word in self._function_words)

    def _doubled(self, words: Words) -> Iterable[Slip]:
        for i, word in enumerate(words):
            if word.isalpha():
                weight = 4 if word in self._function_words else 1
                yield Slip(i, i + 1, f"{word} {word.lower() if i == 0 else word}", weight)

    def _swapped(self, words: Words) -> Iterable[Slip]:
        for i in range(1, len(words) - 1):
            if (words[i] + words[i + 1]).isalpha():
                yield Slip(i, i + 2, f"{words[i + 1]} {words[i]}")

    def _case(self, words: Words) -> Iterable[Slip]:
        for i, word in enumerate(words):
            if word.istitle() and (i == 0 or word == "I" or not self._counts[word.lower()]):
                yield Slip(i, i + 1, word.lower())

    def _apostrophe(self, words: Words) -> Iterable[Slip]:
        for i, word in enumerate(words):
            if "'" in word[1:]:
                yield Slip(i, i + 1, word.replace("'", ""), 10)
            elif word.endswith("s") and word[:-1] in _other_forms(word, "NOUN"):
                yield Slip(i, i + 1, f"{word[:-1]}'s")

    def _paper(self, words: Words) -> Iterable[Slip]:
        """Section 4 of the paper: delete a word, insert an unknown one, or substitute one."""
        random = Random(" ".join(words))
        for i, word in enumerate(words):
            for text in ("", f"{UNKNOWN} {word}", UNKNOWN, random.choice(self._common or [""])):
                yield Slip(i, i + 1, text)
