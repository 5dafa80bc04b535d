"""Turn a corpus's tokens back into text as a writer would have typed it."""

import re
from collections.abc import Sequence

_CLINGS_LEFT = re.compile(r"[.,;:!?%)\]}…]+|n't|'(s|m|d|re|ve|ll)", re.IGNORECASE)
_CLINGS_RIGHT = re.compile(r"[(\[{$£€#]")
_CONTRACTED = {("can", "not"), ("gon", "na"), ("wan", "na")}
_BARE_NEGATED = {"ca", "wo", "do", "does", "did", "is", "was", "could", "would", "should", "have"}


def spaces_before(tokens: Sequence[str]) -> list[bool]:
    """For each token, whether a space precedes it."""
    spaced = [i > 0 for i in range(len(tokens))] + [False]
    open_quotes: set[str] = set()
    for i, token in enumerate(tokens):
        before = tokens[i - 1].lower() if i else ""
        after = tokens[i + 1] if i + 1 < len(tokens) else ""
        if token in ('"', "'"):
            possessive = token == "'" and before.endswith("s") and "'" not in tokens[i + 1 :]
            closes = token in open_quotes or possessive or not after
            spaced[i if closes else i + 1] = False
            open_quotes = open_quotes - {token} if closes else open_quotes | {token}
        elif token in ("-", "/") and before[-1:].isalnum() and after[:1].isalnum():
            spaced[i] = spaced[i + 1] = False
        elif _CLINGS_RIGHT.fullmatch(token):
            spaced[i + 1] = False
        elif (
            _CLINGS_LEFT.fullmatch(token)
            or (before, token) in _CONTRACTED
            or (token == "nt" and before in _BARE_NEGATED)
        ):
            spaced[i] = False
    return spaced[:-1]


def detokenise(tokens: Sequence[str]) -> str:
    return "".join(" " * s + token for s, token in zip(spaces_before(tokens), tokens, strict=True))
