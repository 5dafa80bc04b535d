"""The sizes past which a document is refused. docs/formats.md states them."""

from virgola.errors import InputError

MAX_CHARACTERS = 2_000_000
MAX_NESTING = 100
MAX_CODE_LINE = 10_000
MAX_COMMAS = 500
MAX_INCLUDES = 1_000
MAX_PARSE_SECONDS = 8


def check_size(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise InputError(f"it is longer than the limit of {MAX_CHARACTERS:,} characters")


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise InputError(f"its markup is nested deeper than the limit of {MAX_NESTING} levels")


def check_commas(count: int) -> None:
    if count > MAX_COMMAS:
        raise InputError(f"one of its sentences has more commas than the limit of {MAX_COMMAS}")
