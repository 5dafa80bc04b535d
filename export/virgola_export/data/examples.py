"""Draw a stage's examples from its sources, and group them into batches."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

from virgola.errors import InputError
from virgola.inference.offsets import offset_label
from virgola.inference.tokens import Vocabulary
from virgola.text.characters import plain
from virgola_export.data.corpora import (
    Pair,
    corpus_format,
    read_lines,
    read_pairs,
    read_paragraphs,
)
from virgola_export.data.labels import Steps, decoder_steps, position_offsets
from virgola_export.data.noise import Noise
from virgola_export.recipe import Recipe, Source, Stage

_MAX_ERRORS = 4


@dataclass(frozen=True)
class Example:
    source: tuple[int, ...]
    target: tuple[int, ...]
    labels: list[int]
    steps: Steps


def make_example(pair: Pair, vocabulary: Vocabulary) -> Example:
    source, target = (vocabulary.encode(text).ids for text in pair)
    labels = [offset_label(offset) for offset in position_offsets(source, target)]
    return Example(source, target, labels, decoder_steps(source, target))


class TrainingData:
    """The corpora of a recipe. A stage's batches depend on the recipe and the files alone."""

    def __init__(self, recipe: Recipe, folder: Path) -> None:
        self._recipe, self._folder = recipe, folder
        self._pairs: dict[Path, list[Pair]] = {}
        self._clean: dict[Path, list[tuple[str, str]]] = {}
        sources = [source for stage in recipe.stages for source in stage.sources]
        for path in sorted({path for source in sources for path in self._paths(source.files)}):
            if corpus_format(path) == "txt":
                paragraphs = ([*map(plain, lines)] for lines in read_paragraphs(path))
                self._clean[path] = [
                    pair for p in paragraphs for pair in zip(p, [*p[1:], ""], strict=True)
                ]
            else:
                self._pairs[path] = list(read_pairs(path))
        real = [pair for pairs in self._pairs.values() for pair in pairs]
        clean = [sentence for lines in self._clean.values() for sentence, _ in lines]
        lists = (line for p in self._paths(recipe.noise.confusion_files) for line in read_lines(p))
        # The noise takes its word frequencies from clean text or, without any, from corrections.
        counted = clean or [pair.target for pair in real]
        self._noise = Noise(recipe.noise, real, counted, recipe.language, lists)
        for source in sources:
            self._noise.check(source.weights)
        self.sound = [*clean, *(pair.target for pair in real)]
        """Every sentence that the model is taught to write."""

    def _paths(self, patterns: list[str]) -> Iterator[Path]:
        for pattern in patterns:
            if not (paths := sorted(self._folder.glob(pattern))):
                raise InputError(f"{self._folder} has no file that matches {pattern}")
            yield from paths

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
        clean = [(a, b * (len(b) <= source.longest)) for a, b in clean if len(a) <= source.longest]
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

    def _drills(self, paths: list[Path], source: Source, random: Random) -> Iterator[Pair]:
        # Imported here, so that no other language needs the English lexicon installed.
        from virgola_export.data.drills.compose import Drills
        from virgola_export.data.drills.stock import Stock

        drills = Drills(Stock(line for p in paths for line, _ in self._clean.get(p, [])), random)
        while True:
            yield drills.pair(source.drills, source.errors)

    def _from_clean(self, sentence: str, following: str, source: Source, random: Random) -> Pair:
        if random.random() < source.stand_ins:
            sentence = self._noise.with_stand_ins(sentence, random)
        clauses = self._noise.unjoined(sentence) or (following and (sentence, following))
        if clauses and random.random() < source.splices:
            return self._noise.splice(*clauses)
        return Pair(sentence, sentence)

    def batches(self, stage: Stage, vocabulary: Vocabulary) -> list[list[Example]]:
        """Batches whose sources are all of one length, so that the encoder never sees padding."""
        recipe = self._recipe
        random = Random(f"{recipe.seed} {stage.name}")
        by_length = defaultdict(list)
        for source in stage.sources:
            wanted = stage.tokens * source.share / sum(other.share for other in stage.sources)
            pairs = self.draw(source, random)
            while wanted > 0:
                example = make_example(next(pairs), vocabulary)
                length = len(example.source)
                if (
                    2 < length <= recipe.max_tokens
                    and max(example.steps.jump) < recipe.model.copy_window
                ):
                    by_length[length].append(example)
                    wanted -= length
        batches = []
        for length, examples in sorted(by_length.items()):
            random.shuffle(examples)
            count = min(max(round(len(examples) * length / recipe.batch_tokens), 1), len(examples))
            batches += [examples[i::count] for i in range(count)]
        random.shuffle(batches)
        return batches
