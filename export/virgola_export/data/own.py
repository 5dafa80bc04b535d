"""Our own model-written corpus, and its notation: `She {go>goes} home`."""

import re
from pathlib import Path

from virgola.errors import InputError
from virgola.text.characters import STAND_IN, plain

OWN = "own/"
"""A recipe's pattern that starts so names files of our own corpus, and not of the data folder."""
FOLDER = Path(__file__).parents[2] / "corpus"

_SLIP = re.compile(r"\{([^{}>]*)>([^{}>]*)\}")
_CODE = re.compile(r"`[^`]*`")


def both_readings(line: str) -> tuple[str, str]:
    """The sentence with its slips, and without."""
    marked = _CODE.sub(STAND_IN, plain(line))
    wrong, right = (" ".join(_SLIP.sub(side, marked).split()) for side in (r"\1", r"\2"))
    if {"{", "}"} & {*right}:
        raise InputError(f"a slip must be written {{wrong>right}}: {line}")
    return wrong, right
