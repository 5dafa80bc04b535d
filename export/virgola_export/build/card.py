"""A model's terms and its card, both derived from the corpora that its recipes name."""

from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from virgola.checks.language import EDITION, OPEN, load_language
from virgola.errors import InputError
from virgola_export.data.examples import corpus_files
from virgola_export.data.terms import Terms, terms_of
from virgola_export.recipe import Recipe

CARD = "MODEL_CARD.md"
_TERMS = {
    True: "Commercial use is allowed, with credit and on the terms of CC BY-SA 4.0",
    False: "For non-commercial use only",
}
"""By whether every corpus is open."""

Corpora = dict[str, Path]


def corpora_of(recipes: Sequence[Recipe], data: Path) -> Corpora:
    """Every file that the weights, the noise, the screen or the judge learn from."""
    patterns = []
    for recipe in recipes:
        patterns += recipe.noise.confusion_files
        patterns += [p for trial in recipe.judge.trials for p in trial.files]
        patterns += [
            p for stage in recipe.stages for s in stage.sources for p in s.files + s.replays
        ]
    return dict(sorted(corpus_files(dict.fromkeys(patterns), data)))


def check_edition(edition: str, corpora: Corpora, data: Path) -> None:
    for name in corpora if edition == OPEN else ():
        if not (terms := terms_of(name, data)).open:
            raise InputError(
                f"the open edition cannot use {name}, which is not marked open (its terms: "
                f"{terms.licence}). Leave it out, or give its terms in {data / 'terms.toml'}"
            )


def _rows(corpora: Corpora, data: Path) -> list[str]:
    by_folder: dict[tuple[str, Terms], list[Path]] = defaultdict(list)
    for name, path in corpora.items():
        by_folder[Path(name).parent.as_posix(), terms_of(name, data)].append(path)
    return [
        f"| `{folder}` | {terms.credit} | {terms.licence} | "
        f"`{sha256(b''.join(map(Path.read_bytes, paths))).hexdigest()[:16]}` |"
        for (folder, terms), paths in by_folder.items()
    ]


def write_card(
    recipe: Recipe, runs: dict[str, int], corpora: Corpora, data: Path, folder: Path
) -> None:
    """`runs` gives the name of each recipe that trained the weights, and its tokens."""
    terms = _TERMS[all(terms_of(name, data).open for name in corpora)]
    (folder / EDITION).write_text(f'edition = "{recipe.edition}"\nterms = "{terms}"\n')
    training = ", then ".join(f"`{name}`, {tokens:,} tokens" for name, tokens in runs.items())
    lines = [
        f"# Virgola's {load_language(folder).name} model, {recipe.edition} edition\n",
        "`virgola-export build` wrote this card. Virgola's manual has the model's scores, in "
        "docs/quality.md. Its limits are in docs/languages.md, and its word lists' credits in "
        "NOTICES.md.\n",
        "| | |\n|---|---|",
        f"| Terms | {terms}. The MIT licence of Virgola's code does not cover the weights |",
        f"| Backbone | `{recipe.model.backbone}`, not included. `manifest.json` has its revision |",
        f"| Training | {training} |\n",
        "## Data\n",
        "The weights, and all that is fitted to them, rest on these training files alone. "
        "A hash is the start of the SHA-256 of a corpus's files, joined in order of name.\n",
        "| Corpus | Credit | Terms | Hash |\n|---|---|---|---|",
        *_rows(corpora, data),
    ]
    (folder / CARD).write_text("\n".join([*lines, ""]), encoding="utf-8")
