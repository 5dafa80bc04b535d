"""Print the script that completes commands and flags in a shell."""

from argparse import ArgumentParser, Namespace

import shtab

from virgola.cli.arguments import parser
from virgola.cli.status import CLEAN
from virgola.text.findings import RULES

_FILES = {"PATH": shtab.FILE, "FILE": shtab.FILE, "NAME": shtab.FILE, "FOLDER": shtab.DIRECTORY}


def _annotate(command: ArgumentParser) -> None:
    """Tell shtab what each value is, by its name in the help."""
    for action in command._actions:
        if action.metavar in _FILES:
            vars(action)["complete"] = _FILES[action.metavar]
        elif action.metavar == "RULES":
            action.choices = list(RULES)
        elif isinstance(action.choices, dict):
            for inner in action.choices.values():
                _annotate(inner)


def completion(arguments: Namespace) -> int:
    _annotate(commands := parser())
    print(shtab.complete(commands, arguments.shell))
    return CLEAN
