"""Put errors into sentences: the paper's noise, and noise that imitates what writers get wrong."""

import re
from collections import Counter
from collections.abc import Iterable
from random import Random

from lemminflect import getAllLemmas

from virgola.checks.dictionary import cased_like
from virgola.errors import InputError
from virgola.text.characters import STAND_IN
from virgola_export.data.corpora import Pair
from virgola_export.data.slips import WORD, Slips
from virgola_export.recipe import NoiseRecipe


class Noise:
    def __init__(self, recipe: NoiseRecipe, pairs: Iterable[Pair], clean: Iterable[str]) -> None:
        self._counts = Counter(word for sentence in clean for word in WORD.findall(sentence))
        self._function_words = set(recipe.function_words.split())
        self._conjunctions = set(recipe.conjunctions.title().split())
        self._clause_joint = recipe.clause_joint
        kinds = Slips(recipe, pairs, self._counts).kinds
        if unknown := recipe.weights.keys() - kinds.keys():
            raise InputError(f"no noise is called {min(unknown)}; there are {', '.join(kinds)}")
        self._noisers = [kinds[name] for name in recipe.weights]
        self._weights = list(recipe.weights.values())

    def corrupt(self, sentence: str, random: Random) -> str:
        """The sentence with one more error, if the drawn kind of noise finds a place for it."""
        matches = list(WORD.finditer(sentence))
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
        return cased_like(sentence[:1], text) if slip.start == 0 and not slip.text else text

    def splice(self, first: str, second: str) -> Pair:
        """Two sentences joined by a comma, where the first ends in a full stop."""
        target = f"{first} {second}"
        opening = WORD.findall(second)[0]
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
