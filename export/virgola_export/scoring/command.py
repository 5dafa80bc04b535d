"""Score a model on corpus files, and print the figures."""

from collections.abc import Sequence
from pathlib import Path

from virgola.engine.checker import Checker
from virgola.settings.profile import Profile
from virgola.text.edits import apply_edits
from virgola.text.findings import Severity, first_fixes
from virgola_export.data.corpora import corpus_format, read_lines
from virgola_export.scoring.corrector import findings_of


def score_corrections(
    checker: Checker, path: Path, profile: Profile, every: int, show: bool
) -> None:
    from virgola_export.scoring.errant_score import Scorer, compare  # Imports spaCy, which is slow.

    scorer = Scorer()
    items = scorer.read(path)[::every]
    found = findings_of(checker, [item.text for item in items], profile)
    for label, hints in (("every first fix", True), ("hints aside", False)):
        edits = [first_fixes(findings, hints) for findings in found]
        if show and hints:
            for item, changes in zip(items, edits, strict=True):
                print(item.text, apply_edits(item.text, changes), sep="\t")
        hypotheses = [scorer.hypothesis(*pair) for pair in zip(items, edits, strict=True)]
        print(f"{path}  {len(items)} sentences, {label}:  {compare(items, hypotheses)}")


def score_clean(checker: Checker, path: Path, profile: Profile, every: int, show: bool) -> None:
    """In edited text, nearly every finding is a false alarm."""
    texts = [line for line in read_lines(path) if line][::every]
    found = [f for findings in findings_of(checker, texts, profile) for f in findings]
    for finding in found if show else ():
        print(finding.rule, finding.context, finding.message, sep="\t")
    words = sum(len(text.split()) for text in texts)
    rates = (
        f"{1000 * sum(f.severity is s for f in found) / max(words, 1):.1f} {s}s" for s in Severity
    )
    print(f"{path}  {words} words, per 1,000:  {', '.join(rates)}")


def score(model: Path, paths: Sequence[Path], profile: Profile, every: int, show: bool) -> None:
    checker = Checker(folder=model)
    for path in paths:
        (score_clean if corpus_format(path) == "txt" else score_corrections)(
            checker, path, profile, every, show
        )


def score_splice_variant(variant: str, paths: Sequence[Path], every: int, show: bool) -> None:
    """A sentence counts if it comes out as one of its references, so list every sound repair."""
    from virgola_export.scoring.splice_paper import paper_model, repair

    model = paper_model()
    for path in paths:
        rows = [line.split("\t") for line in read_lines(path) if "," in line.split("\t")[0]][
            ::every
        ]
        repaired = [repair(model, variant, source) for source, *_ in rows]
        for (source, *_), text in zip(rows, repaired, strict=True) if show else ():
            print(source, text, sep="\t")
        right = sum(text in row[1:] for row, text in zip(rows, repaired, strict=True))
        print(
            f"{path}  {variant}:  {right} of {len(rows)} sentences with a comma match a reference"
        )
