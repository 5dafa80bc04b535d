"""The nine position offset labels of POL-Pc (equation 2): -3 to 3, other and null."""

MAX_OFFSET = 3
OTHER = 2 * MAX_OFFSET + 1
NULL = OTHER + 1
LABELS = (*(f"{n:+d}" if n else "0" for n in range(-MAX_OFFSET, MAX_OFFSET + 1)), "other", "null")


def offset_label(offset: int | None) -> int:
    """The index in LABELS for a token that moves by `offset`, or that has to go."""
    if offset is None:
        return NULL
    return offset + MAX_OFFSET if abs(offset) <= MAX_OFFSET else OTHER
