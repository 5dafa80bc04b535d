"""Put errors into sentences: the paper's noise, and noise that imitates what writers get wrong."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib import import_module
from random import Random

import regex

from virgola.checks.dictionary import cased_like
from virgola.errors import InputError
from virgola.text.characters import STAND_IN
from virgola.text.edits import Edit, apply_edits
from virgola_export.data.corpora import Pair
from virgola_export.data.slips.common import Slips, spans_of
from virgola_export.recipe import NoiseRecipe

_LANGUAGES = {"en": "English", "it": "Italian", "zh": "Chinese", "ja": "Japanese"}
_ARTICLES = {"the", "a", "an", "il", "la", "un", "una"}
_compiled = cache(regex.compile)


def _slips_of(language: str) -> type[Slips]:
    """Imported by name, so that no language needs another's lexicon installed."""
    if not (name := _LANGUAGES.get(language)):
        return Slips
    return getattr(import_module(f"virgola_export.data.slips.{name.lower()}"), f"{name}Slips")


class Noise:
    def __init__(
        self,
        recipe: NoiseRecipe,
        pairs: Iterable[Pair],
        clean: Sequence[str],
        language: str = "en",
        lists: Iterable[str] = (),
    ) -> None:
        self._recipe = recipe
        self.slips = _slips_of(language)(recipe, pairs, clean, lists)
        self._kinds = self.slips.kinds()
        self._conjunctions = set(recipe.conjunctions.title().split())
        self.check(recipe.weights)

    def check(self, kinds: Iterable[str]) -> None:
        known = [*self._kinds, *self._recipe.rewrites]
        if unknown := {*kinds} - {*known}:
            raise InputError(f"no noise is called {min(unknown)}; there are {', '.join(known)}")

    def _edits(self, kind: str, sentence: str) -> list[tuple[Edit, float]]:
        if kind in self._recipe.rewrites:
            return [
                (Edit(*match.span(), match.expand(text)), weight)
                for pattern, text, weight in self._recipe.rewrites[kind]
                for match in _compiled(pattern).finditer(sentence)
            ]
        words = self.slips.split(sentence)
        spans = spans_of(words, sentence)
        return [
            (Edit(spans[start].start, spans[end - 1].end, text), weight)
            for start, end, text, weight in self._kinds[kind](words)
        ]

    def _spaced(self, edit: Edit, sentence: str) -> str:
        """The edited sentence, with its words still apart."""
        before, after = sentence[: edit.start], sentence[edit.end :]
        text = " " * before[-1:].isalnum() * (edit.text[:1].isalnum() or not edit.text) + edit.text
        if edit.text.endswith("'"):
            after = after.lstrip()
        elif edit.span.of(sentence).endswith("'"):
            text += " "
        text = re.sub(r" ([,.;:!?])(?= |$)", r"\1", " ".join(f"{before}{text}{after}".split()))
        return cased_like(sentence[:1], text) if edit.start == 0 and not edit.text else text

    def corrupt(
        self, sentence: str, random: Random, weights: Mapping[str, float] | None = None
    ) -> str:
        """The sentence with one more error, if the drawn kind of noise finds a place for it."""
        weights = weights or self._recipe.weights
        [kind] = random.choices([*weights], [*weights.values()])
        found = [e for e in self._edits(kind, sentence) if STAND_IN not in e[0].span.of(sentence)]
        if not found:
            return sentence
        [(edit, _)] = random.choices(found, [weight for _, weight in found])
        if self.slips.space and kind not in self._recipe.rewrites:
            return self._spaced(edit, sentence)
        return apply_edits(sentence, [edit])

    def splice(self, first: str, second: str) -> Pair:
        """Two sentences joined by a comma, where the first ends in a full stop."""
        target, counts = f"{first} {second}", self.slips.counts
        opening = self.slips.split(second)[0]
        if not (first.endswith(".") and opening[0].isalpha()) or opening in self._conjunctions:
            return Pair(first, first)
        stays = opening.split("'")[0] in self._recipe.capitalised.split()
        if not stays and counts[opening.lower()] * 4 > counts[opening]:
            second = second[0].lower() + second[1:]
        return Pair(f"{first[:-1]}, {second}", target)

    def unjoined(self, sentence: str) -> tuple[str, str] | None:
        """The two clauses of a compound sentence as sentences, if it is one."""
        pattern = self._recipe.clause_joint
        if not (joint := re.search(pattern, sentence) if pattern else None):
            return None
        second = sentence[joint.end() :]
        return f"{sentence[: joint.start()]}.", second[:1].upper() + second[1:]

    def with_stand_ins(self, sentence: str, random: Random) -> str:
        """Replace a noun phrase or two, much as inline code takes their place."""
        for _ in range(random.randint(1, 2)):
            words = self.slips.split(sentence)
            spans, nouns = spans_of(words, sentence), []
            for i, (word, span) in enumerate(zip(words, spans, strict=True)):
                article = i > 0 and words[i - 1].lower() in _ARTICLES
                joined = {"'", "-"} & {*sentence[max(span.start - 1, 0) : span.end + 1]}
                if self.slips.may_be_code(word, article) and not joined:
                    nouns.append((spans[i - article].start, span))
            if nouns:
                phrase, noun = random.choice(nouns)
                start = random.choice((phrase, phrase, noun.start))
                beside = start == noun.start and self.slips.space and random.random() < 0.4
                kept = f" {noun.of(sentence)}" if beside else ""
                sentence = f"{sentence[:start]}{STAND_IN}{kept}{sentence[noun.end :]}"
        return sentence
