"""Arguments and exit statuses. Each command imports what it needs, so that `--help` is quick."""

import argparse
import gc
import io
import logging
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from virgola import __version__
from virgola.errors import VirgolaError

COULD_NOT_CHECK = 2
_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""At Python's usual rate, collecting garbage takes a fifth of the server's start."""


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "virgola", description="Check grammar and spelling, on this machine."
    )
    parser.add_argument("--version", action="version", version=f"virgola {__version__}")
    models = argparse.ArgumentParser(add_help=False)
    models.add_argument(
        "--model",
        type=Path,
        action="append",
        default=[],
        metavar="FOLDER",
        help="a model of your own, in place of the shipped one for its language",
    )
    common = argparse.ArgumentParser(add_help=False, parents=[models])
    common.add_argument(
        "-v", "--verbose", action="store_true", help="log the device and other details"
    )
    inputs = argparse.ArgumentParser(add_help=False, parents=[common])
    inputs.add_argument(
        "paths", nargs="+", metavar="PATH", help="a file, a folder, or - for standard input"
    )
    inputs.add_argument(
        "--stdin-filename",
        type=Path,
        metavar="NAME",
        help="gives standard input this file's format and settings",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    check = commands.add_parser(
        "check",
        parents=[inputs],
        help="report findings",
        epilog="Exit status: 0 clean, 1 findings other than hints, 2 could not check.",
    )
    check.add_argument("--format", choices=("text", "json", "sarif", "github"), default="text")
    fix = commands.add_parser(
        "fix", parents=[inputs], help="apply each finding's first fix, hints aside"
    )
    fix.add_argument("--diff", action="store_true", help="show the changes and make none")
    explain = commands.add_parser(
        "explain", parents=[common], help="show what the models make of a sentence"
    )
    explain.add_argument("sentence", metavar="SENTENCE")
    download = commands.add_parser(
        "download", parents=[common], help="fetch and prepare models, to work offline"
    )
    download.add_argument("languages", nargs="*", metavar="LANGUAGE", help="default: en")
    download.add_argument("--all", action="store_true", help="every language")
    download.add_argument(
        "--from",
        dest="source",
        type=Path,
        metavar="FOLDER",
        help="take the backbone from this folder, not the hub",
    )
    serve = commands.add_parser(
        "serve", parents=[models], help="run the language server on standard input and output"
    )
    serve.add_argument("--stdio", action="store_true", help="accepted because some editors pass it")
    serve.set_defaults(verbose=True)
    commands.add_parser("schema", help="print the JSON schema of the settings").set_defaults(
        verbose=False
    )
    return parser


def _run(arguments: argparse.Namespace) -> int:
    if arguments.command == "serve":
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        from virgola.lsp.server import serve

        serve(arguments.model)
    from virgola.cli import commands

    status: int = getattr(commands, arguments.command)(arguments)
    sys.stdout.flush()
    return status


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    logging.basicConfig(format="virgola: %(message)s")
    logging.getLogger("virgola").setLevel(logging.INFO if arguments.verbose else logging.WARNING)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        return _run(arguments)
    except VirgolaError as error:
        from virgola.cli.terminal import complain

        complain(str(error))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return COULD_NOT_CHECK
