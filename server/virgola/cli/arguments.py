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


def _cache(command: ArgumentParser) -> None:
    command.add_argument(
        "--no-cache", action="store_true", help="neither read nor store results on the disk"
    )


def _rules(listed: str) -> list[str]:
    return [rule.strip() for rule in listed.split(",")]


def _weights(command: ArgumentParser) -> None:
    command.add_argument(
        "--config", type=Path, metavar="FILE", help="read these settings in place of the project's"
    )
    command.add_argument("--edition", choices=("open", "learner"), help="which weights to use")
    _common(command)


def _settings(command: ArgumentParser) -> None:
    for flag, summary in (
        ("--select", "report these rules alone, with commas between them"),
        ("--disable", "turn these rules off"),
    ):
        command.add_argument(
            flag, type=_rules, action="extend", default=[], metavar="RULES", help=summary
        )
    command.add_argument(
        "--sensitivity", choices=("low", "normal", "high"), help="high reports more, and errs more"
    )
    command.add_argument(
        "--language", choices=("auto", "en", "it", "zh", "ja"), help="the one language to check"
    )
    _weights(command)


def _inputs(command: ArgumentParser, can_record: bool = False) -> None:
    """What `check` and `fix` share. A flag reaches the run as the field of `Options` so named."""
    command.add_argument(
        "paths", nargs="*", metavar="PATH", help="a file, a folder, or - for standard input"
    )
    command.add_argument(
        "--stdin-filename",
        type=Path,
        metavar="NAME",
        help="gives standard input this file's format and settings",
    )
    command.add_argument(
        "--thorough",
        action="store_true",
        help="give every sentence the whole model, which is slower",
    )
    _cache(command)
    command.add_argument(
        "--changed", metavar="REF", help="only sentences on lines changed since this git revision"
    )
    old = command.add_mutually_exclusive_group()
    old.add_argument(
        "--baseline", type=Path, metavar="FILE", help="leave out the findings that this file holds"
    )
    old.add_argument("--no-baseline", action="store_true", help="leave out no old findings")
    if can_record:
        old.add_argument(
            "--write-baseline", type=Path, metavar="FILE", help="record today's findings, and pass"
        )
    _settings(command)


def _check(command: ArgumentParser) -> None:
    command.epilog = (
        "With no PATH, this folder is checked. "
        "Exit status: 0 clean, 1 findings other than hints, 2 could not check."
    )
    command.add_argument(
        "--format", choices=("text", "json", "sarif", "github", "gitlab"), default="text"
    )
    command.add_argument(
        "--statistics", action="store_true", help="count findings by rule, and unknown words"
    )
    _inputs(command, can_record=True)


def _fix(command: ArgumentParser) -> None:
    how = command.add_mutually_exclusive_group()
    how.add_argument("--diff", action="store_true", help="show the changes and make none")
    how.add_argument("-i", "--interactive", action="store_true", help="ask about each finding")
    _inputs(command)


def _explain(command: ArgumentParser) -> None:
    command.add_argument("sentence", metavar="SENTENCE")
    _settings(command)


def _init(command: ArgumentParser) -> None:
    command.add_argument(
        "paths", nargs="*", metavar="PATH", help="where to look for terms (default: this folder)"
    )


def _words(command: ArgumentParser) -> None:
    actions = command.add_subparsers(required=True, metavar="ACTION")
    add = actions.add_parser("add", help="accept these words in this project")
    add.add_argument("words", nargs="+", metavar="WORD")


def _completion(command: ArgumentParser) -> None:
    command.add_argument("shell", choices=("bash", "zsh", "fish", "tcsh", "powershell"))


def _download(command: ArgumentParser) -> None:
    command.add_argument("languages", nargs="*", metavar="LANGUAGE", help="default: en")
    command.add_argument("--all", action="store_true", help="every language, in each edition")
    command.add_argument(
        "--from",
        dest="source",
        type=Path,
        metavar="FOLDER",
        help="take the backbone from this folder, not the hub",
    )
    _weights(command)


def _serve(command: ArgumentParser) -> None:
    command.add_argument(
        "--stdio", action="store_true", help="accepted because some editors pass it"
    )
    command.set_defaults(verbose=True)
    _cache(command)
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
    _init(add("init", "project", "write virgola.toml here, and offer the project's own terms"))
    _words(add("words", "project", "change the project's word list"))
    _download(add("download", "commands", "fetch and prepare models, to work offline"))
    _weights(add("doctor", "doctor", "show the versions, device, models and settings in use"))
    _serve(add("serve", "serving", "run the language server on standard input and output"))
    add("schema", "commands", "print the JSON schema of the settings")
    _completion(add("completion", "completion", "print a shell's completion script"))
    return whole
