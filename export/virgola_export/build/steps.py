"""The steps of a build. Each leaves its result in the run's folder, so a build resumes."""

import logging
import shutil
from collections.abc import Callable
from pathlib import Path

from virgola.checks.language import EDITION, JUDGE, LEARNER, MODELS, OPEN, load_language
from virgola.engine.checker import Checker
from virgola.errors import InputError
from virgola.inference.manifest import MANIFEST, Manifest
from virgola.inference.store import SPLICE
from virgola.settings.profile import Profile
from virgola.settings.schema import Settings
from virgola_export.build.card import CARD, check_edition, corpora_of, write_card
from virgola_export.data.corpora import corpus_format
from virgola_export.data.examples import corpus_files
from virgola_export.fit.judge import fit_judge, start_judge
from virgola_export.fit.screen import fit_screen
from virgola_export.package import package
from virgola_export.recipe import Recipe, read_recipe
from virgola_export.scoring.command import Scoring
from virgola_export.train import train
from virgola_export.train.loop import final_weights, progress_of

RECIPES = Path(__file__).parents[2] / "recipes"

log = logging.getLogger(__name__)


def recipe_file(name: str, edition: str) -> Path:
    """`name` is a language's code, or the path of a recipe."""
    if name.lower().endswith(".toml"):
        return Path(name)
    path = RECIPES / (f"{name}.toml" if edition == OPEN else f"{name}-{edition}.toml")
    if not path.is_file():
        raise InputError(f"there is no recipe for the {edition} edition of {name!r} in {RECIPES}")
    return path


def _chain(path: Path, later: tuple[Path, ...] = ()) -> dict[Path, Recipe]:
    """The recipe, after those that it follows."""
    if path.resolve() in later:
        raise InputError(f"{path}: the recipe follows itself")
    recipe = read_recipe(path)
    earlier = (
        _chain(path.parent / recipe.follows, (*later, path.resolve())) if recipe.follows else {}
    )
    return earlier | {path: recipe}


def _once(mark: Path, step: Callable[[], object]) -> None:
    if not mark.exists():
        log.info("%s", mark.stem)
        step()
        mark.touch()


def build(path: Path, data: Path, runs: Path) -> Path:
    """Returns the model folder. Each recipe has a folder of its name in `runs`."""
    chain = _chain(path)
    recipe, run = chain[path], runs / path.stem
    corpora = corpora_of([*chain.values()], data)
    check_edition(recipe.edition, corpora, data)
    weights, tokens = None, {}
    for file, each in chain.items():
        own = runs / file.stem
        own.mkdir(parents=True, exist_ok=True)
        _once(own / "training.done", lambda: train(each, data, own, weights))  # noqa: B023
        weights, tokens[file.name] = final_weights(own), progress_of(own).tokens
    folder = run / "model"
    _once(run / "export.done", lambda: package(recipe, data, run, folder))
    if recipe.screen.layers:
        _once(run / "screen.done", lambda: fit_screen(recipe, data, folder))

    def judge() -> None:
        start_judge(recipe.judge, folder)
        load_language.cache_clear()
        fit_judge(recipe, data, Checker(folders=[folder]))

    if recipe.judge.trials:
        _once(run / "judge.done", judge)
    write_card(recipe, tokens, corpora, data, folder)
    load_language.cache_clear()
    return folder


def compare(recipe: Recipe, data: Path, folder: Path) -> None:
    """Print each of the recipe's dev scores, for the new model and for the shipped one."""
    profile = Profile(Settings(edition=recipe.edition))
    checkers = {"New": Checker(folders=[folder]), "Shipped": Checker()}
    shipped = checkers["Shipped"].languages.get(recipe.language)
    if not shipped or (recipe.edition == OPEN and shipped.edition == LEARNER):
        del checkers["Shipped"]
    for pattern, every in recipe.scores.items():
        for _, path in corpus_files([pattern], data):
            for name, checker in checkers.items():
                print(f"{name}:")
                checker.use(profile.settings)
                scoring = Scoring(checker, profile, every, show=False)
                if corpus_format(path) == "txt":
                    scoring.clean(path)
                else:
                    scoring.corrections(path, m2=False, by_type=False, errors=False)


def ship(recipe: Recipe, folder: Path, models: Path = MODELS) -> None:
    """Put what was built in the place of the shipped model. The facts and word lists stay."""
    home = models / recipe.language / ("" if recipe.edition == OPEN else recipe.edition)
    home.mkdir(parents=True, exist_ok=True)
    for stale in Manifest.read(home).files if (home / MANIFEST).exists() else ():
        (home / stale).unlink()
    shutil.rmtree(home / SPLICE, ignore_errors=True)
    for name in (*Manifest.read(folder).files, MANIFEST, JUDGE, EDITION, CARD):
        if (folder / name).exists():
            shutil.copyfile(folder / name, home / name)
    if (folder / SPLICE).is_dir():
        shutil.copytree(folder / SPLICE, home / SPLICE)
