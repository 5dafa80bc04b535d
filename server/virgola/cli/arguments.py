"""The commands and their flags. Each command names its function, so that `--help` loads little."""

from argparse import ArgumentParser
from pathlib import Path

from virgola import __version__


def _models(command: ArgumentParser) -> None:
    command.add_argument(
        "--model",
        type=Path,
        action="append",
        default=[],
        metavar="FOLDER",
        help="a model of your own, in place of the shipped one for its language",
    )


def _common(command: ArgumentParser) -> None:
    _models(command)
    command.add_argument(
        "-v", "--verbose", action="store_true", help="log the device and other details"
    )


def _inputs(command: ArgumentParser) -> None:
    """What `check` and `fix` share. A flag reaches the run as the field of `Options` so named."""
    command.add_argument(
        "paths", nargs="+", metavar="PATH", help="a file, a folder, or - for standard input"
    )
    command.add_argument(
        "--stdin-filename",
        type=Path,
        metavar="NAME",
        help="gives standard input this file's format and settings",
    )
    _common(command)


def _check(command: ArgumentParser) -> None:
    command.epilog = "Exit status: 0 clean, 1 findings other than hints, 2 could not check."
    command.add_argument("--format", choices=("text", "json", "sarif", "github"), default="text")
    _inputs(command)


def _fix(command: ArgumentParser) -> None:
    command.add_argument("--diff", action="store_true", help="show the changes and make none")
    _inputs(command)


def _explain(command: ArgumentParser) -> None:
    command.add_argument("sentence", metavar="SENTENCE")
    _common(command)


def _download(command: ArgumentParser) -> None:
    command.add_argument("languages", nargs="*", metavar="LANGUAGE", help="default: en")
    command.add_argument("--all", action="store_true", help="every language")
    command.add_argument(
        "--from",
        dest="source",
        type=Path,
        metavar="FOLDER",
        help="take the backbone from this folder, not the hub",
    )
    _common(command)


def _serve(command: ArgumentParser) -> None:
    command.add_argument(
        "--stdio", action="store_true", help="accepted because some editors pass it"
    )
    command.set_defaults(verbose=True)
    _models(command)


def parser() -> ArgumentParser:
    whole = ArgumentParser("virgola", description="Check grammar and spelling, on this machine.")
    whole.add_argument("--version", action="version", version=f"virgola {__version__}")
    whole.set_defaults(verbose=False)
    commands = whole.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, module: str, summary: str) -> ArgumentParser:
        """The command is the function of its name in that module of this package."""
        command = commands.add_parser(name, help=summary)
        command.set_defaults(function=f"{__package__}.{module}:{name}")
        return command

    _check(add("check", "commands", "report findings"))
    _fix(add("fix", "commands", "apply each finding's first fix, hints aside"))
    _explain(add("explain", "commands", "show what the models make of a sentence"))
    _download(add("download", "commands", "fetch and prepare models, to work offline"))
    _serve(add("serve", "serving", "run the language server on standard input and output"))
    add("schema", "commands", "print the JSON schema of the settings")
    return whole
