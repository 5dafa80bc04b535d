"""Japanese noise: particles, conjugation, wrong conversions to kanji, and slips in kana."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import pairwise
from typing import cast

import regex
from fugashi import GenericTagger
from unidic_lite import DICDIR

from virgola_export.data.slips.common import Noiser, Slip, Slips, Words

_TAKEN_FOR: dict[str, dict[str, float]] = {
    "を": {"が": 4, "に": 3, "で": 1, "は": 1, "の": 1, "": 2},
    "に": {"で": 4, "を": 3, "が": 1, "の": 1, "は": 1, "と": 1, "": 2},
    "が": {"を": 5, "は": 2, "に": 1, "の": 1, "で": 1, "": 1.5},
    "で": {"に": 6, "を": 2, "の": 1, "が": 1, "と": 1, "": 1},
    "の": {"": 3, "な": 1, "に": 0.5, "が": 0.5, "を": 0.5},
    "は": {"が": 1, "を": 1, "に": 0.5, "の": 0.5, "わ": 0.3},
    "と": {"に": 2, "を": 2, "で": 1, "": 2},
    "へ": {"で": 3, "を": 3, "え": 1},
    "から": {"で": 1, "を": 1, "に": 1},
    "まで": {"までに": 1, "で": 1},
}
"""For a particle, what is written in its place, and how readily."""
_ROWS = {
    "く": "かきくけ", "ぐ": "がぎぐげ", "す": "さしすせ", "つ": "たちつて", "ぬ": "なにぬね",
    "ぶ": "ばびぶべ", "む": "まみむめ", "る": "らりるれ", "う": "わいうえ",
}  # fmt: skip
"""The endings of a godan verb's stems, by its last kana."""
_UNVOICED = {"で": "て", "だ": "た", "だら": "たら", "だり": "たり"}
_KANJI = regex.compile(r"\p{Han}")
_SIZES = str.maketrans("ゃゅょャュョっッ", "やゆよヤユヨつツ")


class Morpheme(str):
    part: str
    subpart: str
    conjugation: str
    form: str
    base: str
    """The dictionary form, in the same spelling."""
    reading: str


@cache
def _tagger() -> GenericTagger:
    return GenericTagger(f'-d "{DICDIR}" -r "{DICDIR}/mecabrc"')


def morphemes_of(sentence: str) -> list[Morpheme]:
    words = []
    for node in _tagger()(sentence):
        word, fields = Morpheme(node.surface), [*node.feature, *[""] * 18]
        word.part, word.subpart, _, _, word.conjugation, word.form = fields[:6]
        word.base, word.reading = fields[10] or word, fields[17]
        words.append(word)
    return words


def _morphemes(words: Words) -> Sequence[Morpheme]:
    return cast(Sequence[Morpheme], words)


def _stems(verb: Morpheme) -> list[str]:
    """The forms that endings are joined to, and the dictionary form."""
    root, last = verb.base[:-1], verb.base[-1:]
    if "五段" in verb.conjugation and last in _ROWS:
        return [root, *(root + kana for kana in _ROWS[last][:3] + _ROWS[last][1] + "っ")]
    if "一段" in verb.conjugation:
        return [root, verb.base, verb.base, f"{root}り", f"{root}っ", f"{root}ら"]
    return [verb.base]


class JapaneseSlips(Slips):
    space = ""
    counted_sentences = 60_000

    def kinds(self) -> dict[str, Noiser]:
        return super().kinds() | {
            "particle": self._particle,
            "extra-particle": self._extra_particle,
            "conjugation": self._conjugation,
            "adjective": self._adjective,
            "conversion": self._conversion,
            "kana": self._kana,
        }

    def split(self, sentence: str) -> Words:
        return morphemes_of(sentence)

    def may_be_code(self, word: str, after_article: bool) -> bool:
        return bool(regex.fullmatch(r"[A-Za-z]+|[\p{Katakana}ー]{3,}", word))

    def _particle(self, words: Words) -> Iterable[Slip]:
        for i, word in enumerate(_morphemes(words)):
            if word.part == "助詞" and word.subpart in ("格助詞", "係助詞", "副助詞"):
                yield from (Slip(i, i + 1, *other) for other in _TAKEN_FOR.get(word, {}).items())
            elif word.subpart == "準体助詞" or word == "こと":
                yield Slip(i, i + 1, "", 6)

    def _extra_particle(self, words: Words) -> Iterable[Slip]:
        morphemes = _morphemes(words)
        for i, (word, following) in enumerate(pairwise(morphemes)):
            if word.form.startswith("連体形") and following.part == "名詞":
                yield Slip(i, i + 1, f"{word}の", 3)
            elif word.form.startswith("終止形") and following in ("と", "から", "です", "かも"):
                yield Slip(i, i + 1, f"{word}だ", 3 if word != "だ" else 0.01)
            elif word.part == "副詞" and following.part != "助詞":
                yield from (Slip(i, i + 1, word + particle, 0.5) for particle in "にの")
            elif word in ("を", "が", "も") and following.part != "助詞":
                yield from (Slip(i, i + 1, text, 0.2) for text in (f"{word}は", f"を{word}"))

    def _conjugation(self, words: Words) -> Iterable[Slip]:
        """The wrong stem before an ending, or the wrong form at the end of a clause."""
        morphemes = _morphemes(words)
        for i, (word, following) in enumerate(pairwise(morphemes)):
            if word.part != "動詞":
                continue
            stems = [stem for stem in _stems(word) if stem != word]
            for stem in stems if following.part != "補助記号" else ():
                if following in _UNVOICED and "音便" in word.form:
                    yield Slip(i, i + 2, stem + _UNVOICED[following], 1 / len(stems))
                yield Slip(i, i + 1, stem, 1 / len(stems))
            if following in ("て", "で") and word.form.startswith("連用形"):
                past = "た" if following == "て" else "だ"
                yield from (Slip(i, i + 2, text, 0.3) for text in (word.base, word + past))
            elif following.base == "た" and i + 2 < len(words) and words[i + 2].isalpha():
                yield Slip(i, i + 2, word.base, 0.3)
            elif following.base == "ます":
                copula = following.replace("ます", "です").replace("まし", "でし")
                if copula != following:
                    yield Slip(i, i + 2, word.base + copula, 0.3)

    def _adjective(self, words: Words) -> Iterable[Slip]:
        """An i-adjective inflected as a na-adjective or not at all, and the other way round."""
        morphemes = _morphemes(words)
        for i, (word, following) in enumerate(pairwise(morphemes)):
            if word.part == "形容詞" and word.base.endswith("い"):
                base, texts = word.base, dict[int, list[str]]()
                if following == "て":
                    texts = {2: [f"{base}で", f"{base}くて", f"{base}と", base]}
                elif word.endswith("かっ"):
                    polite = "".join(words[i + 2 : i + 3]) == "です"
                    texts = {3: [f"{base}でした"]} if polite else {2: [f"{base}だった"]}
                    texts[1] = [f"{base}かっ"]
                elif word.endswith("く"):
                    negated = following.base in ("ない", "ある")
                    texts = {1: [base, f"{base}く", base + ("じゃ" if negated else "に")]}
                elif following.part == "名詞":
                    texts = {1: [f"{word}な", f"{word}の", word[:-1]]}
                elif word != base:
                    texts = {1: [base]}
                yield from (Slip(i, i + n, text) for n, some in texts.items() for text in some)
            elif word.part in ("形状詞", "名詞") and following.base == "だ":
                others = {
                    "な": ["", "の", "い", "だ"],
                    "に": ["", "な", "く"],
                    "で": ["くて", "だ"],
                }
                # A sentence may end on a bare noun.
                goes_on = "".join(words[i + 2 : i + 3]).startswith(("と", "か", "が", "し", "け"))
                others |= {"だ": [""] * goes_on + ["な"], "だっ": ["かっ"], "じゃ": ["く"]}
                yield from (Slip(i + 1, i + 2, text) for text in others.get(following, ()))

    @cached_property
    def _spellings(self) -> dict[str, Counter[str]]:
        """The words with kanji that each reading converts to."""
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for text, count in self.counts.items():
            if _KANJI.search(text) and len(found := morphemes_of(text)) == 1:
                spellings[found[0].reading][text] = count
        return spellings

    def _conversion(self, words: Words) -> Iterable[Slip]:
        for i, word in enumerate(_morphemes(words)):
            if _KANJI.search(word) and word.reading and word.subpart != "固有名詞":
                rivals = self._spellings.get(word.reading, Counter()).most_common(5)
                kana = _KANJI.sub("", word)
                others = [w for w, _ in rivals if w != word and _KANJI.sub("", w) == kana]
                yield from (Slip(i, i + 1, other, len(word) / len(others)) for other in others)

    def _kana(self, words: Words) -> Iterable[Slip]:
        """A kana lost or typed twice, or with the wrong size or voicing."""
        for i, word in enumerate(words):
            for match in regex.finditer(r"[\p{Hiragana}\p{Katakana}ー]", word * (len(word) > 1)):
                kana, weight = match[0], 4 if match[0] in "っッーうんンい" else 1
                parts = unicodedata.normalize("NFD", kana)
                voiced = unicodedata.normalize("NFC", f"{kana}\u3099")
                options = {"": weight, kana * 2: 0.3, parts[0]: 2, kana.translate(_SIZES): 2}
                for text, chance in (options | {voiced[0]: 0.5}).items():
                    if text != kana:
                        yield Slip(
                            i, i + 1, word[: match.start()] + text + word[match.end() :], chance
                        )
