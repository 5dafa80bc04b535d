"""The `virgola-export` command. Each subcommand imports what it needs: torch is slow to load."""

import argparse
import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from virgola.checks.language import MODELS
from virgola.errors import VirgolaError
from virgola.settings.profile import Profile
from virgola.settings.schema import Settings
from virgola_export.recipe import read_recipe
from virgola_export.scoring.splice_paper import VARIANTS


def _train(arguments: argparse.Namespace) -> None:
    from virgola_export.train import train

    done = train(read_recipe(arguments.recipe), arguments.data, arguments.run, arguments.init)
    print(f"{done.steps} steps, {done.tokens} tokens, {done.core_seconds / 3600:.2f} core-hours")


def _package(arguments: argparse.Namespace) -> None:
    from virgola_export.package import package

    package(read_recipe(arguments.recipe), arguments.data, arguments.run, arguments.out)


def _score(arguments: argparse.Namespace) -> None:
    from virgola_export.scoring.command import score, score_splice_variant

    every = max(arguments.every, 1)
    if arguments.splice_variant:
        score_splice_variant(arguments.splice_variant, arguments.files, every, arguments.show)
    else:
        profile = Profile(Settings(sensitivity=arguments.sensitivity))
        score(arguments.model, arguments.files, profile, every, arguments.show)


def _dictionary(arguments: argparse.Namespace) -> None:
    from virgola_export.dictionary import write_dictionary

    write_dictionary(
        arguments.american, arguments.british, arguments.rare, arguments.data, arguments.out
    )


def _spelling(arguments: argparse.Namespace) -> None:
    from virgola.engine.checker import Checker
    from virgola_export.spelling_fit import fit_spelling

    print(*fit_spelling(Checker(), arguments.data), sep="\n")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "virgola-export", description="Train, package and score Virgola's models."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    data, run, out = (argparse.ArgumentParser(add_help=False) for _ in range(3))
    data.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    run.add_argument("recipe", type=Path)
    run.add_argument("--run", type=Path, required=True, help="the folder of the checkpoint")
    out.add_argument("--out", type=Path, required=True, help="the model folder to write")

    train = commands.add_parser("train", parents=[run, data], help="train from a recipe, or resume")
    train.add_argument(
        "--init", type=Path, metavar="WEIGHTS", help="start from these trained weights"
    )
    train.set_defaults(command=_train)
    package = commands.add_parser("package", parents=[run, data, out], help="export a run to ONNX")
    package.set_defaults(command=_package)

    score = commands.add_parser(
        "score", help="score a model on M2 or TSV files, or count its flags on clean text"
    )
    score.add_argument("files", nargs="+", type=Path)
    score.add_argument(
        "--model",
        type=Path,
        default=MODELS / "en",
        help="a model folder (default: the shipped one)",
    )
    score.add_argument("--sensitivity", choices=("low", "normal", "high"), default="normal")
    score.add_argument(
        "--splice-variant",
        choices=VARIANTS,
        help="run a row of the splice paper's Table 1 on Italian TSV files instead",
    )
    score.add_argument("--every", type=int, default=1, metavar="N", help="use every Nth sentence")
    score.add_argument("--show", action="store_true", help="print each result too")
    score.set_defaults(command=_score)

    dictionary = commands.add_parser(
        "dictionary", parents=[data, out], help="write the English word lists"
    )
    for dialect in ("american", "british"):
        dictionary.add_argument(dialect, type=Path, help="a Hunspell dictionary, without .dic")
    dictionary.add_argument("rare", type=Path, nargs="*", help="lists of further words to accept")
    dictionary.set_defaults(command=_dictionary)
    spelling = commands.add_parser(
        "spelling", parents=[data], help="fit the spelling check's weights"
    )
    spelling.set_defaults(command=_spelling)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    logging.basicConfig(format="%(message)s")
    for package in ("virgola", "virgola_export"):
        logging.getLogger(package).setLevel(logging.INFO)
    try:
        arguments.command(arguments)
    except (VirgolaError, OSError) as error:
        print(f"virgola-export: {error}", file=sys.stderr)
        return 2
    except ModuleNotFoundError as error:
        print(f"virgola-export: {error}. Install Virgola with its `export` extra.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
