"""What the models made of a sentence, token by token, after Figure 6 of the POL-Pc paper."""

from dataclasses import dataclass

from virgola.checks.language import Language
from virgola.checks.pipeline import Respelled
from virgola.checks.splice import COMMA, commas, masked_candidates, repair_candidates
from virgola.checks.unspaced import as_written
from virgola.inference.decoding import correct
from virgola.inference.model import Model
from virgola.inference.offsets import LABELS
from virgola.text.characters import STAND_IN

_MOST_COMMAS = 8
_MOST_CANDIDATES = 5
_SHOWN_STAND_IN = "‹code›"


@dataclass(frozen=True)
class SourceToken:
    text: str
    offsets: list[float]
    """The probability of each label."""
    kept: bool


@dataclass(frozen=True)
class OutputToken:
    text: str
    copy_rate: float
    blank: bool
    """Whether no source token lands here, so that the decoder generated this one."""


@dataclass(frozen=True)
class Choice:
    token: str
    probability: float


@dataclass(frozen=True)
class Comma:
    before: str
    after: str
    candidates: list[Choice]
    """BERT's tokens for the masked comma."""
    repairs: list[Choice]
    """Its marks and conjunctions, if POL says that the comma has to go."""


@dataclass(frozen=True)
class Explanation:
    sentence: str
    respelled: str
    corrected: str
    labels: tuple[str, ...]
    source: list[SourceToken]
    output: list[OutputToken]
    commas: list[Comma]


def _shown(text: str) -> str:
    return text.replace(STAND_IN, _SHOWN_STAND_IN)


def explain(model: Model, language: Language, sentence: str) -> Explanation:
    text = Respelled(model, language, sentence).text
    [correction] = correct(model, [text], language.edit_bias, screened=False)
    ends, copied = correction.tokens.ends, {step.source for step in correction.steps}
    pieces = {i: _shown(text[ends[i - 1] : ends[i]]) for i in range(1, len(ends) - 1)}
    pieces[1] = f" {pieces[1]}"
    # A character of several tokens, such as an emoji, is shown once, with its first.
    source = [
        SourceToken(p, correction.offsets[i].tolist(), i in copied) for i, p in pieces.items() if p
    ]
    output = []
    for token, origin, _, copy_rate, *_ in correction.steps[:-1]:
        if piece := model.vocabulary.decode([token]) if origin is None else pieces[origin]:
            if origin is None and not language.spaced:
                piece = as_written(piece)
            output.append(OutputToken(piece, copy_rate, origin is None))
    masked = []
    for at in commas(text)[:_MOST_COMMAS]:
        if not language.splice:
            break
        goes = at + 1 in ends and ends.index(at + 1) not in copied
        fitting = repair_candidates(model.splice_model, language.splice, text, at) if goes else []
        found = (
            masked_candidates(model.splice_model, text, at),
            [candidate for candidate in fitting if candidate.token != COMMA],
        )
        candidates, repairs = ([Choice(*c) for c in some[:_MOST_CANDIDATES]] for some in found)
        before, after = text[:at].rpartition(" ")[2], text[at + 2 :].partition(" ")[0]
        masked.append(Comma(_shown(before), _shown(after), candidates, repairs))
    corrected = "".join(token.text for token in output).strip()
    return Explanation(_shown(sentence), _shown(text), corrected, LABELS, source, output, masked)
