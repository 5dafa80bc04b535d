"""An explanation as plain text, for the terminal."""

from collections.abc import Iterator

from virgola.checks.explanation import Choice, Explanation, OutputToken, SourceToken
from virgola.text.characters import printable

_BLANK = "@"


def _quoted(text: str) -> str:
    return f"“{text.strip()}”"


def _choices(choices: list[Choice]) -> str:
    return "  ".join(f"{_quoted(choice.token)} {choice.probability:.0%}" for choice in choices)


def _commas(explanation: Explanation) -> Iterator[str]:
    for comma in explanation.commas:
        place = _quoted(f"{comma.before}, {comma.after}")
        yield f"For the masked comma in {place}, BERT offers:  {_choices(comma.candidates)}"
        if comma.repairs:
            yield f"To repair {place}, BERT offers:  {_choices(comma.repairs)}"


def _headline(explanation: Explanation) -> Iterator[str]:
    if explanation.respelled != explanation.sentence:
        yield f"Respelled: {explanation.respelled}"
    changed = explanation.corrected != explanation.respelled
    yield (
        f"The model writes: {explanation.corrected}" if changed else "The model copies every token."
    )


def full_form(explanation: Explanation) -> str:
    tokens: list[SourceToken | OutputToken] = [*explanation.source, *explanation.output]
    width = max(len("Output"), *(len(token.text.strip()) for token in tokens))
    lines = [f"Sentence: {explanation.sentence}", *_headline(explanation), ""]
    lines.append("How far each token moves, in % (null: it has to go)")
    lines.append(f"{'Token':<{width}}" + "".join(f"{label:>6}" for label in explanation.labels))
    for source in explanation.source:
        cells = "".join(f"{round(100 * chance) or '·':>6}" for chance in source.offsets)
        lines.append(f"{source.text.strip():<{width}}{cells}{'' if source.kept else '  goes'}")
    lines += ["", f"{'Output':<{width}}  Copy rate ({_BLANK}: a blank position, so generated)"]
    for output in explanation.output:
        mark = f"  {_BLANK}" if output.blank else ""
        lines.append(f"{output.text.strip():<{width}}  {output.copy_rate:>4.0%}{mark}")
    if explanation.commas:
        lines += ["", *_commas(explanation)]
    return "\n".join(map(printable, lines))
