"""The four strategies in Table 1 of the comma-splice paper, on Italian with the paper's model."""

from collections.abc import Sequence
from dataclasses import replace

from virgola.checks.language import MODELS, load_language
from virgola.checks.splice import (
    COMMA,
    Candidate,
    commas,
    masked_candidates,
    of_word_classes,
    replacement,
    run_passes,
)
from virgola.inference.model import Model
from virgola.inference.store import SPLICE
from virgola.text.edits import Edit

VARIANTS = ("baseline", "left", "both", "filtered")


def paper_model() -> Model:
    return Model(MODELS / "it" / SPLICE, precision="fp32")


def repairs(model: Model, variant: str, sentence: str) -> list[Edit]:
    """Every comma is a suspect: the paper tests only sentences that are known to hold a splice."""
    listed = load_language(MODELS / "it").splice
    assert listed is not None
    joiners = replace(listed, joined=" {}")  # The paper's conjunction takes the comma's place.

    def choose(text: str, comma: int) -> Sequence[Candidate]:
        if variant == "baseline":
            return [Candidate(".", 1.0)]
        candidates = masked_candidates(model, text, comma)
        return of_word_classes(candidates, joiners) if variant == "filtered" else candidates

    decided = run_passes(sentence, commas(sentence), choose, joiners, both_ways=variant != "left")
    chosen = ((at, candidates[0].token) for at, candidates in decided.items())
    return [replacement(sentence, at, token, joiners) for at, token in chosen if token != COMMA]
