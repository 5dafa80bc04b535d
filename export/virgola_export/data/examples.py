"""Draw a stage's examples from its sources, and group them into batches."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from virgola.errors import InputError
from virgola.inference.offsets import offset_label
from virgola.inference.tokens import Vocabulary
from virgola.text.characters import plain
from virgola_export.data import own
from virgola_export.data.corpora import (
    Pair,
    corpus_format,
    read_lines,
    read_pairs,
    read_paragraphs,
)
from virgola_export.data.labels import Steps, decoder_steps, position_offsets
from virgola_export.data.noise import Noise
from virgola_export.data.replay import Replay
from virgola_export.recipe import Recipe, Source

_MAX_ERRORS = 4


@dataclass(frozen=True)
class Example:
    source: tuple[int, ...]
    target: tuple[int, ...]
    labels: list[int]
    steps: Steps


def make_example(pair: Pair, vocabulary: Vocabulary, reach: range = range(0)) -> Example:
    source, target = (vocabulary.encode(text).ids for text in pair)
    labels = [offset_label(offset) for offset in position_offsets(source, target)]
    return Example(source, target, labels, decoder_steps(source, target, reach))


def fits(example: Example, recipe: Recipe) -> bool:
    within_reach = max(example.steps.jump) < recipe.model.copy_window
    return within_reach and 2 < len(example.source) <= recipe.max_tokens


def batched(examples: Iterable[Example], tokens: int, random: Random) -> list[list[Example]]:
    """Batches whose sources are all of one length, so that the encoder never sees padding."""
    by_length = defaultdict(list)
    for example in examples:
        by_length[len(example.source)].append(example)
    batches = []
    for length, alike in sorted(by_length.items()):
        random.shuffle(alike)
        count = min(max(round(len(alike) * length / tokens), 1), len(alike))
        batches += [alike[i::count] for i in range(count)]
    random.shuffle(batches)
    return batches


def corpus_files(patterns: Iterable[str], data: Path) -> Iterator[tuple[str, Path]]:
    """Each file that the patterns match, and its name as a recipe would give it."""
    for pattern in patterns:
        prefix, root = (own.OWN, own.FOLDER) if pattern.startswith(own.OWN) else ("", data)
        if not (paths := sorted(root.glob(pattern.removeprefix(prefix)))):
            raise InputError(f"{root} has no file that matches {pattern.removeprefix(prefix)}")
        yield from ((prefix + path.relative_to(root).as_posix(), path) for path in paths)


def is_held_out(sentence: str, share: float) -> bool:
    """By the sentence alone, so that it stays held out as a corpus grows."""
    return zlib.crc32(sentence.encode()) < share * 2**32


def held_out_pairs(patterns: Iterable[str], data: Path, share: float) -> list[Pair]:
    """In a fixed random order. A clean sentence is its own correction."""
    pairs: list[Pair] = []
    for _, path in corpus_files(patterns, data):
        if corpus_format(path) == "txt":
            pairs += (Pair(line, line) for line in map(plain, read_lines(path)) if line)
        else:
            pairs += read_pairs(path)
    kept = [pair for pair in pairs if is_held_out(pair.target, share)]
    return Random(0).sample(kept, len(kept))


class TrainingData:
    """The corpora of a recipe. What is drawn depends on the seed and the files alone."""

    def __init__(self, recipe: Recipe, folder: Path) -> None:
        self._recipe, self._folder = recipe, folder
        self._pairs: dict[Path, list[Pair]] = {}
        self._clean: dict[Path, list[tuple[str, str]]] = {}
        sources = [source for stage in recipe.stages for source in stage.sources]
        share = recipe.held_out
        for path in sorted({path for s in sources for path in self._paths(s.files + s.replays)}):
            if corpus_format(path) == "txt":
                paragraphs = ([*map(plain, lines)] for lines in read_paragraphs(path))
                self._clean[path] = [
                    (sentence, following * (not is_held_out(following, share)))
                    for p in paragraphs
                    for sentence, following in zip(p, [*p[1:], ""], strict=True)
                    if not is_held_out(sentence, share)
                ]
            else:
                self._pairs[path] = [
                    p for p in read_pairs(path) if not is_held_out(p.target, share)
                ]
        self._replays: dict[str, Replay] = {}
        self._stocks: dict[tuple[Path, ...], Any] = {}
        real = [pair for pairs in self._pairs.values() for pair in pairs]
        clean = [sentence for lines in self._clean.values() for sentence, _ in lines]
        lists = (line for p in self._paths(recipe.noise.confusion_files) for line in read_lines(p))
        self.sound = [*clean, *(pair.target for pair in real)]
        """Every sentence that the model is taught to write."""
        self._noise = Noise(recipe.noise, real, self.sound, recipe.language, lists)
        for source in sources:
            self._noise.check(source.weights)

    def _paths(self, patterns: list[str]) -> Iterator[Path]:
        return (path for _, path in corpus_files(patterns, self._folder))

    def draw(self, source: Source, random: Random) -> Iterator[Pair]:
        """Pairs without end, in a new order and with new noise on every pass over the files."""
        paths = list(self._paths(source.files))
        if source.drills:
            yield from self._drills(paths, source, random)
        try:
            holds = re.compile(source.containing).search
        except re.error as error:
            raise InputError(f"the pattern {source.containing!r}: {error}") from error
        pairs = [pair for path in paths for pair in self._pairs.get(path, []) if holds(pair.target)]
        clean = [lines for path in paths for lines in self._clean.get(path, []) if holds(lines[0])]
        if source.corrected or source.replays:
            pairs, clean = [], clean + [(pair.target, "") for pair in pairs]
        clean = [(a, b * (len(b) <= source.longest)) for a, b in clean if len(a) <= source.longest]
        if source.replays:
            replay = self._replay(source, [sentence for sentence, _ in clean])
            while True:
                yield replay.pair(source.errors, random)
        while True:
            drawn = False
            for i in random.sample(range(len(pairs) + len(clean)), len(pairs) + len(clean)):
                if i >= len(pairs):
                    wrong, right = self._from_clean(*clean[i - len(pairs)], source, random)
                else:
                    wrong, right = pairs[i]
                    following = pairs[(i + 1) % len(pairs)].target
                    short = following and max(len(right), len(following)) <= source.longest
                    if source.splices and short and random.random() < source.splices:
                        wrong, right = self._noise.splice(right, following)
                    elif wrong == right and random.random() >= source.unchanged:
                        continue
                if source.weights and self._noise.corrupt(right, random, source.weights) == right:
                    continue
                for _ in range(_MAX_ERRORS):
                    if random.random() < source.errors / _MAX_ERRORS:
                        wrong = self._noise.corrupt(wrong, random, source.weights)
                drawn = True
                yield Pair(wrong, right)
            if not drawn:
                raise InputError(f"there is no sentence to use in {', '.join(source.files)}")

    def _replay(self, source: Source, sound: list[str]) -> Replay:
        key = repr((source.files, source.replays, source.longest, source.containing))
        if key not in self._replays:
            slips = (pair for path in self._paths(source.replays) for pair in self._pairs[path])
            shuffled = Random(self._recipe.seed).sample(sound, len(sound))
            self._replays[key] = Replay(slips, shuffled, self._noise.slips)
        return self._replays[key]

    def _drills(self, paths: list[Path], source: Source, random: Random) -> Iterator[Pair]:
        # Imported here, so that no other language needs the English lexicon installed.
        from virgola_export.data.drills.compose import Drills
        from virgola_export.data.drills.stock import Stock

        if (key := tuple(paths)) not in self._stocks:
            self._stocks[key] = Stock(line for p in paths for line, _ in self._clean.get(p, []))
        drills = Drills(self._stocks[key], random)
        while True:
            yield drills.pair(source.drills, source.errors)

    def _from_clean(self, sentence: str, following: str, source: Source, random: Random) -> Pair:
        if random.random() < source.stand_ins:
            sentence = self._noise.with_stand_ins(sentence, random)
        clauses = self._noise.unjoined(sentence) or (following and (sentence, following))
        if clauses and random.random() < source.splices:
            return self._noise.splice(*clauses)
        return Pair(sentence, sentence)

    def examples(
        self, source: Source, tokens: float, vocabulary: Vocabulary, random: Random
    ) -> Iterator[Example]:
        pairs, reach = self.draw(source, random), self._recipe.model.reach
        while tokens > 0:
            if fits(example := make_example(next(pairs), vocabulary, reach), self._recipe):
                tokens -= len(example.source)
                yield example
