"""py3langid's guess at a text's language.

Its model takes half a second to unpack and fills 77 MB, so it is kept unpacked in the cache.
"""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np

from virgola.files import cache_folder
from virgola.inference.manifest import sha256
from virgola.inference.mappings import release
from virgola.inference.store import kept

_TABLES = ("weights", "priors", "codes", "moves", "rows", "features")
"""In the order in which py3langid reads them."""


def _unpack(packed: Path, folder: Path) -> None:
    from py3langid.modelio import load_model

    for name, table in zip(_TABLES, load_model(packed), strict=True):
        np.save(folder / name, table)


@cache
def _guesser() -> Callable[[str], str]:
    from py3langid import langid

    packed = langid.MODEL_DIR / langid.MODEL_FILE
    try:
        folder = kept(cache_folder() / f"langid-{sha256(packed)[:16]}", partial(_unpack, packed))
    except OSError:
        return lambda text: langid.classify(text)[0]
    weights, priors, codes, moves, rows, features = (
        np.load(folder / f"{name}.npy", mmap_mode="r") for name in _TABLES
    )
    identifier = langid.LanguageIdentifier(
        np.asarray(weights),
        np.array(priors),
        codes.tolist(),
        moves.data,
        features.data,
        tk_row=rows.data,
    )

    def guess(text: str) -> str:
        code, _ = identifier.classify(text)
        release(weights, moves)
        return code

    return guess


def likeliest_language(text: str) -> str:
    return _guesser()(text)
