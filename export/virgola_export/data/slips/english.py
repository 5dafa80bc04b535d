"""English noise: inflections, agreement and apostrophes."""

from collections.abc import Iterable
from functools import cache, cached_property

from lemminflect import getAllInflections, getAllLemmas

from virgola.checks.dictionary import cased_like
from virgola_export.data.slips.common import Noiser, Slip, Slips, Words

_DEMONSTRATIVES = {"this": "these", "that": "those"}
_AUXILIARIES = {"is": "are", "was": "were", "has": "have", "does": "do"}
_NOT_SWAPPED = {"been", "gotten"}
"""Swaps of "been" would outnumber the rest, and "have got" is as sound as "have gotten"."""
_REFLEXIVES = ("himself", "herself", "itself", "themselves")


def _both_ways(pairs: dict[str, str]) -> dict[str, str]:
    return pairs | {second: first for first, second in pairs.items()}


@cache
def counterpart(word: str, part_of_speech: str, tag: str, other_tag: str) -> str | None:
    """If the word is the form `tag` and not `other_tag`, then its form `other_tag`."""
    for lemma in getAllLemmas(word, part_of_speech).get(part_of_speech, ()):
        table = getAllInflections(lemma, part_of_speech)
        own, others = table.get(tag, ()), table.get(other_tag, ())
        if part_of_speech == "NOUN":
            own = own[:1]  # Most singulars are also listed as a rare plural.
        if word in own and others and others[0] not in own:
            return str(others[0])
    return None


@cache
def parts_of_speech(word: str) -> set[str]:
    return {*getAllLemmas(word)}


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


class EnglishSlips(Slips):
    def kinds(self) -> dict[str, Noiser]:
        return super().kinds() | {
            "verb-form": lambda words: self._inflected(words, "VERB"),
            "noun-number": lambda words: self._inflected(words, "NOUN"),
            "governed": self._governed,
            "verb-agreement": self._verb_agreement,
            "auxiliary": self._auxiliary,
            "demonstrative": self._demonstrative,
            "reflexive": self._reflexive,
            "participle": self._participle,
            "apostrophe": self._apostrophe,
        }

    def may_be_code(self, word: str, after_article: bool) -> bool:
        parts = {"NOUN", "VERB"} if after_article else {"NOUN"}
        return super().may_be_code(word, after_article) and parts_of_speech(word.lower()) <= parts

    @cached_property
    def _governors(self) -> dict[str, set[str]]:
        return {part: set(words.split()) for part, words in self.recipe.governors.items()}

    def _inflected(self, words: Words, part_of_speech: str) -> Iterable[Slip]:
        for i, word in enumerate(words):
            forms = _other_forms(word, part_of_speech) if word.islower() else []
            for form in forms:
                if self.counts[form] > 1:
                    yield Slip(i, i + 1, form, 1 / len(forms))

    def _governed(self, words: Words) -> Iterable[Slip]:
        """Another form of a word whose form the word before it settles: "has go", "these dog"."""
        for part_of_speech, governors in self._governors.items():
            for slip in self._inflected(words, part_of_speech):
                if slip.start and words[slip.start - 1].lower() in governors:
                    yield slip

    def _verb_agreement(self, words: Words) -> Iterable[Slip]:
        """Add or drop the third person's ending, on words that are mostly used as verbs."""
        counts = self.counts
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
                and "am" not in present
                and present[0] == word
                and verbal * 2 > sum(map(counts.__getitem__, present))
            ):
                yield Slip(i, i + 1, present[1])

    def _auxiliary(self, words: Words) -> Iterable[Slip]:
        """An auxiliary of the other number."""
        others = _both_ways(_AUXILIARIES)
        for i, word in enumerate(words):
            bare = word.removesuffix("n't")
            if other := others.get(bare.lower()):
                yield Slip(i, i + 1, cased_like(word, other) + word.removeprefix(bare))

    def _demonstrative(self, words: Words) -> Iterable[Slip]:
        """A demonstrative and its noun, with up to two modifiers between, made to differ."""
        others = _both_ways(_DEMONSTRATIVES)
        for i, word in enumerate(words):
            if not (other := others.get(word.lower())):
                continue
            tags = ("NN", "NNS") if word.lower() in _DEMONSTRATIVES else ("NNS", "NN")
            for at in range(i + 1, min(i + 4, len(words) - 1)):
                parts, following = map(parts_of_speech, words[at : at + 2])
                modifies = following == {"NOUN"} or ("ADJ" in parts and "NOUN" in following)
                if words[at] in self.function_words or not parts & {"ADJ", "NOUN"}:
                    break
                if not modifies and (noun := counterpart(words[at], "NOUN", *tags)):
                    yield Slip(i, i + 1, cased_like(word, other))
                    if self.counts[noun]:
                        yield Slip(at, at + 1, noun)
                    break

    def _reflexive(self, words: Words) -> Iterable[Slip]:
        for i, word in enumerate(words):
            if word in (*_REFLEXIVES, "myself", "ourselves"):
                yield from (Slip(i, i + 1, other) for other in _REFLEXIVES if other != word)

    def _participle(self, words: Words) -> Iterable[Slip]:
        """An irregular verb's past for its participle, or the reverse: "has went", "he gone"."""
        for i, word in enumerate(words):
            for tags in ("VBD", "VBN"), ("VBN", "VBD"):
                other = counterpart(word, "VERB", *tags)
                if not other or not self.counts[other] or {word, other} & _NOT_SWAPPED:
                    continue
                # "They come" and "they came" are both sound.
                if words[i - 1] in ("has", "have", "had") or not (
                    {word, other} & _present_forms(word)
                ):
                    yield Slip(
                        i, i + 1, other, self.counts[word] ** -0.5 if self.counts[word] else 1
                    )

    def _apostrophe(self, words: Words) -> Iterable[Slip]:
        for i, word in enumerate(words):
            if "'" in word[1:]:
                yield Slip(i, i + 1, word.replace("'", ""), 10)
            elif word.endswith("s") and word[:-1] in _other_forms(word, "NOUN"):
                yield Slip(i, i + 1, f"{word[:-1]}'s")
