"""An explanation as plain text: in full for the terminal, and short for a hover."""

from collections.abc import Iterator

from virgola.checks.explanation import Choice, Explanation, OutputToken, SourceToken
from virgola.text.characters import printable

_BLANK = "@"


def _quoted(text: str) -> str:
    return f"“{text.strip()}”"


def _choices(choices: list[Choice]) -> str:
    return "  ".join(f"{_quoted(choice.token)} {choice.probability:.0%}" for choice in choices)


def _commas(explanation: Explanation, all_of_them: bool) -> Iterator[str]:
    for comma in explanation.commas:
        place = _quoted(f"{comma.before}, {comma.after}")
        if all_of_them:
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


def short_form(explanation: Explanation) -> str:
    def goes(token: SourceToken) -> str:
        return f"{_quoted(token.text)} has to go: null offset {token.offsets[-1]:.0%}"

    def comes(token: OutputToken) -> str:
        return f"{_quoted(token.text)} fills a blank position: copy rate {token.copy_rate:.0%}"

    lines = [
        *_headline(explanation),
        *(goes(token) for token in explanation.source if not token.kept),
        *(comes(token) for token in explanation.output if token.blank),
        *_commas(explanation, all_of_them=False),
    ]
    return "\n".join(map(printable, lines))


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
        lines += ["", *_commas(explanation, all_of_them=True)]
    return "\n".join(map(printable, lines))
