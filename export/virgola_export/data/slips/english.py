"""English noise: inflections, agreement and apostrophes."""

from collections.abc import Iterable
from functools import cache, cached_property

from lemminflect import getAllInflections, getAllLemmas

from virgola_export.data.slips.common import Noiser, Slip, Slips, Words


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
            "apostrophe": self._apostrophe,
        }

    def may_be_code(self, word: str, after_article: bool) -> bool:
        parts = {"NOUN", "VERB"} if after_article else {"NOUN"}
        return super().may_be_code(word, after_article) and {*getAllLemmas(word.lower())} <= parts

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
                and present[0] == word
                and verbal * 2 > sum(map(counts.__getitem__, present))
            ):
                yield Slip(i, i + 1, present[1])

    def _apostrophe(self, words: Words) -> Iterable[Slip]:
        for i, word in enumerate(words):
            if "'" in word[1:]:
                yield Slip(i, i + 1, word.replace("'", ""), 10)
            elif word.endswith("s") and word[:-1] in _other_forms(word, "NOUN"):
                yield Slip(i, i + 1, f"{word[:-1]}'s")
