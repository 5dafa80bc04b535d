"""Align a sentence with its correction: offset labels for POL, and the decoder's steps."""

from collections.abc import Container, Hashable, Sequence
from dataclasses import dataclass
from itertools import groupby

from rapidfuzz.distance import LCSseq

GENERATE = -1
"""As a jump this would copy one token twice running, which no step does."""


def common_subsequence(source: Sequence[Hashable], target: Sequence[Hashable]) -> dict[int, int]:
    """Source position to target position along a longest common subsequence, matching early."""
    longest = LCSseq.similarity
    kept = {}
    i = j = 0
    while i < len(source) and j < len(target):
        if source[i] == target[j]:
            kept[i] = j
            i, j = i + 1, j + 1
        elif longest(source[i + 1 :], target[j:]) > longest(source[i:], target[j + 1 :]):
            i += 1
        else:
            j += 1
    return kept


def position_offsets(source: Sequence[Hashable], target: Sequence[Hashable]) -> list[int | None]:
    """How far each source token moves (equation 1), or None if it has to go.

    The paper matches a token to its nearest twin, which keeps both words of "the the". Here the
    match is one to one: the common subsequence first, then each leftover to its nearest free twin.
    """
    places = common_subsequence(source, target)
    free = sorted(set(range(len(target))) - set(places.values()))
    for i, token in enumerate(source):
        if i not in places and (twins := [j for j in free if target[j] == token]):
            places[i] = min(twins, key=lambda j: abs(j - i))
            free.remove(places[i])
    return [places[i] - i if i in places else None for i in range(len(source))]


@dataclass(frozen=True)
class Steps:
    """What the decoder sees and does for each target token after the start token."""

    cursor: list[int]
    run: list[int]
    """Tokens generated since the last copy."""
    jump: list[int]
    """From the cursor to the copied token, or GENERATE."""


def _steps(origin: dict[int, int], length: int) -> Steps:
    """`origin` gives the source position of each target token that is copied."""
    steps = Steps([], [], [])
    cursor, run = 1, 0
    for j in range(1, length):
        steps.cursor.append(cursor)
        steps.run.append(run)
        steps.jump.append(origin[j] - cursor if j in origin else GENERATE)
        cursor, run = (origin[j] + 1, 0) if j in origin else (cursor, run + 1)
    return steps


def _gaps(length: int, used: Container[int]) -> list[list[int]]:
    return [list(run) for taken, run in groupby(range(length), used.__contains__) if not taken]


def decoder_steps(
    source: Sequence[Hashable], target: Sequence[Hashable], reach: range = range(0)
) -> Steps:
    """Copy along the common subsequence and generate the rest. Both sides hold their end tokens.

    A stretch that only moves is copied too, if every jump is then within `reach`.
    """
    origin = {j: i for i, j in common_subsequence(source[:-1], target[:-1]).items()}
    origin[len(target) - 1] = len(source) - 1
    steps = _steps(origin, len(target))
    for added in _gaps(len(target), origin) if reach.start < 0 else ():
        for gone in _gaps(len(source), {*origin.values()}):
            if [source[i] for i in gone] == [target[j] for j in added]:
                moved = origin | dict(zip(added, gone, strict=True))
                longer = _steps(moved, len(target))
                if all(jump in reach for jump in longer.jump):
                    origin, steps = moved, longer
                    break
    return steps
