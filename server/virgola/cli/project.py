"""The commands that set a project up: `init` and `words add`."""

import shlex
import sys
from argparse import Namespace
from pathlib import Path

from virgola.cli.status import CLEAN
from virgola.errors import InputError
from virgola.settings.profile import find_project
from virgola.settings.store import CONFIG, WORDS, Store, update_stored, word_key
from virgola.text.characters import printable

_SETTINGS = """\
# Virgola's settings. `virgola schema` describes them all.
format = 1

# Old findings that do not fail a check. `virgola check --write-baseline FILE` records them.
# baseline = ".virgola/baseline.txt"

# dialect = "american"
# exclude = ["vendor/"]
# disable = ["optional-comma"]
# terms = { "e-mail" = "email", "Github" = "GitHub" }
"""
_MOST_OFFERED = 40


def _add(store: Store, words: list[str]) -> None:
    new = set(map(word_key, words)) - store.words()
    store.add_words(words)
    print(f"Added {len(new)} to {printable(str(store.data / WORDS))}.")


def words(arguments: Namespace) -> int:
    for word in arguments.words:
        if not word_key(word) or word.lstrip().startswith("#") or printable(word) != word:
            raise InputError(f"{word!r} cannot be listed: it is empty, a comment or not one line")
    _add(find_project(Path.cwd()) or Store.of_project(Path.cwd()), arguments.words)
    return CLEAN


def _agrees(question: str) -> str:
    try:
        return input(question).strip().lower()[:1]
    except EOFError:
        return "n"


def _chosen(terms: list[str]) -> list[str]:
    answer = _agrees("Add them to the project's word list [y]es, [N]o, or [o]ne by one? ")
    if answer == "o":
        return [term for term in terms if _agrees(f"Add “{term}” [y/N]? ") == "y"]
    return terms if answer == "y" else []


def init(arguments: Namespace) -> int:
    from virgola.cli.vocabulary import recurring_terms  # `words add` has no use for the readers.

    store = Store.of_project(Path.cwd())
    if store.config.exists() or store.config.is_symlink():
        print(f"{store.config.name} holds settings already, and is left as it is.")
    else:
        update_stored(store.config, lambda text: text or _SETTINGS)
        print(f"Wrote {CONFIG}.")
    if counts := recurring_terms(arguments.paths or ["."]).most_common(_MOST_OFFERED):
        terms = [term for term, _ in counts]
        print("These words recur, and no dictionary has them:")
        print(" ", ", ".join(f"{term} ({count})" for term, count in counts))
        if not sys.stdin.isatty():
            print(f"To accept them:\n  virgola words add {shlex.join(terms)}")
        elif chosen := _chosen(terms):
            _add(store, chosen)
    print("Next, `virgola check --statistics` counts today's findings.")
    return CLEAN
