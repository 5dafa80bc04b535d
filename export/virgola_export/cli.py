"""The `virgola-export` command. Each subcommand imports what it needs: torch is slow to load."""

import argparse
import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from virgola.checks.language import LEARNER, OPEN
from virgola.engine.checker import Checker
from virgola.errors import VirgolaError
from virgola.settings.profile import Profile
from virgola.settings.schema import Settings
from virgola_export.data.corpora import corpus_format
from virgola_export.recipe import read_recipe
from virgola_export.scoring.splice_paper import VARIANTS

_EDITIONS = (OPEN, LEARNER)


def _build(arguments: argparse.Namespace) -> None:
    from virgola_export.build.steps import build, compare, recipe_file, ship

    path = recipe_file(arguments.language, arguments.edition)
    folder = build(path, arguments.data, arguments.run)
    compare(read_recipe(path), arguments.data, folder)
    if arguments.ship:
        ship(read_recipe(path), folder)
    print(f"The model is in {folder}")


def _train(arguments: argparse.Namespace) -> None:
    from virgola_export.train import train

    done = train(read_recipe(arguments.recipe), arguments.data, arguments.run, arguments.init)
    print(f"{done.steps} steps, {done.tokens} tokens, {done.core_seconds / 3600:.2f} core-hours")


def _package(arguments: argparse.Namespace) -> None:
    from virgola_export.package import package

    recipe = read_recipe(arguments.recipe)
    package(recipe, arguments.data, arguments.run, arguments.out, arguments.average_with)


def _screen(arguments: argparse.Namespace) -> None:
    from virgola_export.fit.screen import fit_screen

    fit_screen(read_recipe(arguments.recipe), arguments.data, arguments.model)


def _score(arguments: argparse.Namespace) -> None:
    from virgola_export.scoring.command import Scoring

    profile = Profile(Settings(sensitivity=arguments.sensitivity, edition=arguments.edition))
    checker = Checker(folders=arguments.model)
    checker.use(profile.settings)
    scoring = Scoring(checker, profile, max(arguments.every, 1), arguments.show)
    for path in arguments.files:
        if arguments.splices or arguments.splice_variant:
            scoring.splices(path, arguments.splice_variant)
        elif arguments.vetoes:
            scoring.vetoes(path)
        elif arguments.everyday:
            scoring.everyday(path)
        elif arguments.minimal_pairs:
            scoring.minimal_pairs(path)
        elif corpus_format(path) == "txt":
            scoring.clean(path)
        else:
            scoring.corrections(path, arguments.m2, arguments.by_type, arguments.errors)


def _calibrate(arguments: argparse.Namespace) -> None:
    from virgola_export.fit.calibration import fitted, report, samples
    from virgola_export.scoring.command import Scoring

    scoring = Scoring(Checker(folders=arguments.model), Profile(), max(arguments.every, 1), False)
    found = [sample for path in arguments.files for sample in samples(scoring, path)]
    print(*report(fitted(found), found), sep="\n")


def _english_words(arguments: argparse.Namespace) -> None:
    from virgola_export.dictionaries.english import write_dictionary

    write_dictionary(
        arguments.american, arguments.british, arguments.rare, arguments.data, arguments.out
    )


def _italian_words(arguments: argparse.Namespace) -> None:
    from virgola_export.dictionaries.italian import write_dictionary

    write_dictionary(arguments.data, arguments.out)


def _homophones(arguments: argparse.Namespace) -> None:
    from virgola_export.dictionaries.homophones import write_chinese, write_japanese

    {"zh": write_chinese, "ja": write_japanese}[arguments.code](arguments.out)


def _spelling(arguments: argparse.Namespace) -> None:
    from virgola_export.fit.spelling import fit_spelling

    print(*fit_spelling(Checker(), arguments.data, arguments.language), sep="\n")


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

    build = commands.add_parser(
        "build", parents=[data], help="train, export, fit and score a model, or resume"
    )
    build.add_argument("language", metavar="LANGUAGE", help="its code, or a recipe file")
    build.add_argument("--run", type=Path, required=True, help="the folder to work in")
    build.add_argument("--edition", choices=_EDITIONS, default=OPEN)
    build.add_argument("--ship", action="store_true", help="replace the shipped model with it")
    build.set_defaults(command=_build)

    train = commands.add_parser("train", parents=[run, data], help="train from a recipe, or resume")
    train.add_argument(
        "--init", type=Path, metavar="WEIGHTS", help="start from these trained weights"
    )
    train.set_defaults(command=_train)
    package = commands.add_parser("package", parents=[run, data, out], help="export a run to ONNX")
    package.add_argument(
        "--average-with", type=Path, metavar="WEIGHTS", help="the weights that the run began with"
    )
    package.set_defaults(command=_package)

    screen = commands.add_parser(
        "screen", parents=[data], help="let a packaged model pass sound sentences early"
    )
    screen.add_argument("recipe", type=Path)
    screen.add_argument("--model", type=Path, required=True, help="the model folder to change")
    screen.set_defaults(command=_screen)

    corpora = argparse.ArgumentParser(add_help=False)
    corpora.add_argument("files", nargs="+", type=Path)
    corpora.add_argument(
        "--model",
        type=Path,
        action="append",
        default=[],
        help="a model folder, in place of the shipped one for its language",
    )
    corpora.add_argument("--every", type=int, default=1, metavar="N", help="use every Nth sentence")
    calibrate = commands.add_parser(
        "calibrate", parents=[corpora], help="for a model with no judge, fit each rule's confidence"
    )
    calibrate.set_defaults(command=_calibrate)
    score = commands.add_parser(
        "score", parents=[corpora], help="score a model on corrected files, or on clean text"
    )
    score.add_argument("--sensitivity", choices=("low", "normal", "high"), default="normal")
    score.add_argument("--edition", choices=_EDITIONS, default=Settings.edition)
    score.add_argument("--vetoes", action="store_true", help="count what each veto removes")
    score.add_argument(
        "--everyday", action="store_true", help="count exact repairs in rows of kind, slip and fix"
    )
    score.add_argument("--m2", action="store_true", help="match edits as CoNLL-2014's scorer does")
    score.add_argument("--by-type", action="store_true", help="give each type of error its score")
    score.add_argument("--errors", action="store_true", help="also list misses and false alarms")
    score.add_argument(
        "--minimal-pairs", action="store_true", help="count the bad and good sentences flagged"
    )
    score.add_argument("--splices", action="store_true", help="score comma splices alone")
    score.add_argument(
        "--splice-variant",
        choices=VARIANTS,
        help="the same for a row of the splice paper's Table 1, on Italian",
    )
    score.add_argument("--show", action="store_true", help="print each result too")
    score.set_defaults(command=_score)

    dictionary = commands.add_parser("dictionary", help="write a language's word lists")
    languages = dictionary.add_subparsers(required=True, metavar="LANGUAGE")
    english = languages.add_parser("en", parents=[data, out], help="from SCOWL")
    for dialect in ("american", "british"):
        english.add_argument(dialect, type=Path, help="a Hunspell dictionary, without .dic")
    english.add_argument("rare", type=Path, nargs="*", help="lists of further words to accept")
    english.set_defaults(command=_english_words)
    italian = languages.add_parser("it", parents=[data, out], help="from Morph-it! and wordfreq")
    italian.set_defaults(command=_italian_words)
    for code, source in {"zh": "pypinyin", "ja": "UniDic"}.items():
        sounds = languages.add_parser(code, parents=[out], help=f"from {source} and wordfreq")
        sounds.set_defaults(command=_homophones, code=code)
    spelling = commands.add_parser(
        "spelling", parents=[data], help="fit the spelling check's weights"
    )
    spelling.add_argument("--language", choices=("en", "it"), default="en")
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
