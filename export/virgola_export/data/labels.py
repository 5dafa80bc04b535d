"""Align a sentence with its correction: offset labels for POL, and the decoder's steps."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

GENERATE = -1


def common_subsequence(source: Sequence[Hashable], target: Sequence[Hashable]) -> dict[int, int]:
    """Source position to target position along a longest common subsequence, matching early."""
    longest = [[0] * (len(target) + 1) for _ in range(len(source) + 1)]
    for i in reversed(range(len(source))):
        row, below, token = longest[i], longest[i + 1], source[i]
        for j in reversed(range(len(target))):
            row[j] = below[j + 1] + 1 if token == target[j] else max(below[j], row[j + 1])
    kept = {}
    i = j = 0
    while i < len(source) and j < len(target):
        if source[i] == target[j]:
            kept[i] = j
            i, j = i + 1, j + 1
        elif longest[i + 1][j] > longest[i][j + 1]:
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
    """Source tokens skipped before the copied one, or GENERATE."""


def decoder_steps(source: Sequence[Hashable], target: Sequence[Hashable]) -> Steps:
    """Copy along the common subsequence and generate the rest. Both sides hold their end tokens."""
    origin = {j: i for i, j in common_subsequence(source[:-1], target[:-1]).items()}
    origin[len(target) - 1] = len(source) - 1
    steps = Steps([], [], [])
    cursor, run = 1, 0
    for j in range(1, len(target)):
        steps.cursor.append(cursor)
        steps.run.append(run)
        steps.jump.append(origin[j] - cursor if j in origin else GENERATE)
        cursor, run = (origin[j] + 1, 0) if j in origin else (cursor, run + 1)
    return steps
