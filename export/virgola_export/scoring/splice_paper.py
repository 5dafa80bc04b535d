"""The four strategies in Table 1 of the comma-splice paper, on Italian with the paper's model."""

from collections.abc import Sequence

from virgola.checks.language import Joiners
from virgola.checks.splice import (
    Candidate,
    commas,
    masked_candidates,
    of_word_classes,
    replacement,
    run_passes,
)
from virgola.files import cache_folder
from virgola.inference.manifest import MANIFEST
from virgola.inference.model import Model
from virgola.text.edits import apply_edits

BACKBONE = "google-bert/bert-base-multilingual-uncased"
VARIANTS = ("baseline", "left", "both", "filtered")

# In place of TreeTagger's tags. The model's vocabulary has no accents, and the paper counts `che`
# among the words to keep out.
ITALIAN = Joiners(
    marks=frozenset([".", ";", ":", "?", "!"]),
    conjunctions=frozenset(
        [
            "e",
            "ed",
            "o",
            "oppure",
            "ma",
            "pero",
            "perche",
            "poiche",
            "quindi",
            "dunque",
            "infatti",
            "mentre",
            "se",
            "anzi",
            "cioe",
            "ossia",
            "ovvero",
            "tuttavia",
            "eppure",
            "percio",
            "siccome",
            "benche",
            "sebbene",
            "affinche",
            "quando",
        ]
    ),
    joined=" {}",
)


def paper_model() -> Model:
    folder = cache_folder() / "splice-paper"
    if not (folder / MANIFEST).exists():
        from virgola_export.graphs import export_masked  # Imports torch, which is slow.

        export_masked(BACKBONE, folder)
    return Model(folder, exact=True)


def repair(model: Model, variant: str, sentence: str) -> str:
    """Every comma is a suspect: the paper tests only sentences that are known to hold a splice."""

    def choose(text: str, comma: int) -> Sequence[Candidate]:
        if variant == "baseline":
            return [Candidate(".", 1.0)]
        candidates = masked_candidates(model, text, comma)
        return of_word_classes(candidates, ITALIAN) if variant == "filtered" else candidates

    decided = run_passes(sentence, commas(sentence), choose, ITALIAN, both_ways=variant != "left")
    return apply_edits(
        sentence, (replacement(sentence, at, c[0].token, ITALIAN) for at, c in decided.items())
    )
