"""Read M2, TSV, slips and plain text corpora, gzipped or not."""

import gzip
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Indel

from virgola.errors import InputError
from virgola.text.characters import plain
from virgola_export.data.detokenise import detokenise
from virgola_export.data.own import both_readings

# Non-words reach the model already mended by the spelling check, so it trains on them mended.
_SPELLING_TYPES = {"R:SPELL", "R:CLC_S", "R:CLC_SA"}
_FULL_WIDTH_END = re.compile(r"(?<=[。！？])(?=\w)")
NOT_CORRECTED = {"noop", "UNK", "Um"}


class Pair(NamedTuple):
    source: str
    target: str


class M2Edit(NamedTuple):
    start: int
    end: int
    correction: str
    type: str


@dataclass(frozen=True)
class M2Sentence:
    tokens: list[str]
    annotations: list[list[M2Edit]]
    """One list of edits for each annotator."""


def corpus_format(path: Path) -> str:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in (".m2", ".tsv", ".txt", ".slips"):
        raise InputError(f"{path}: a corpus must be .m2, .tsv or .txt, gzipped or not, or .slips")
    return suffix[1:]


def read_lines(path: Path) -> list[str]:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig") as file:
        return [line.rstrip("\n") for line in file]


def read_rows(path: Path) -> list[list[str]]:
    """Each sentence of a TSV file, followed by its corrections."""
    lines = read_lines(path)
    for number, line in enumerate(lines, 1):
        if line and "\t" not in line:
            raise InputError(f"{path}:{number}: a line needs a sentence, a tab and its correction")
    return [line.split("\t") for line in lines if line]


def read_m2(path: Path, skipped: Container[str] = NOT_CORRECTED) -> list[M2Sentence]:
    sentences = []
    for block in read_paragraphs(path):
        by_annotator: dict[str, list[M2Edit]] = {}
        for line in (line for line in block if line.startswith("A ")):
            span, kind, correction, *_, annotator = line[2:].split("|||")
            edits = by_annotator.setdefault(annotator, [])
            if kind not in skipped:
                start, end = map(int, span.split())
                edits.append(M2Edit(start, end, correction.replace("-NONE-", ""), kind))
        sentences.append(M2Sentence(block[0][2:].split(), list(by_annotator.values()) or [[]]))
    return sentences


def read_paragraphs(path: Path) -> list[list[str]]:
    """Runs of lines between blank lines. In clean text, these are adjacent sentences."""
    return [list(lines) for filled, lines in groupby(read_lines(path), bool) if filled]


def apply_m2(tokens: Sequence[str], edits: Iterable[M2Edit]) -> list[str]:
    result: list[str] = []
    done = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        result += [*tokens[done : edit.start], *edit.correction.split()]
        done = max(done, edit.end)
    return [*result, *tokens[done:]]


def _sentence_by_sentence(source: str, target: str) -> Iterator[Pair]:
    """A line of Chinese or Japanese may hold several sentences. The server reads one at a time."""
    sources, targets = (_FULL_WIDTH_END.split(text) for text in (source, target))
    if len(sources) == len(targets):
        yield from map(Pair, sources, targets)
    else:
        yield Pair(source, target)


def read_pairs(path: Path) -> Iterator[Pair]:
    """Each sentence of a file of pairs with one correction, as untokenised text.

    Of several references in a TSV file it takes the nearest, and in an M2 file the first.
    """
    if corpus_format(path) == "slips":
        lines = (line for line in read_lines(path) if line.strip() and not line.startswith("#"))
        yield from (Pair(*both_readings(line)) for line in lines)
        return
    if corpus_format(path) == "tsv":
        for line in filter(None, read_lines(path)):
            source, *targets = (" ".join(plain(cell).split()) for cell in line.split("\t"))
            nearest = min(targets, key=partial(Indel.distance, source), default=source)
            yield from _sentence_by_sentence(source, nearest)
        return
    for sentence in read_m2(path):
        tokens, edits = [plain(token) for token in sentence.tokens], sentence.annotations[0]
        spelling = [edit for edit in edits if edit.type in _SPELLING_TYPES]
        yield Pair(detokenise(apply_m2(tokens, spelling)), detokenise(apply_m2(tokens, edits)))
