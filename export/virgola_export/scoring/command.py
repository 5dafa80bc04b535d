"""Score the models on corpus files, and print the figures."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from virgola.checks.language import Language
from virgola.engine.checker import Checker
from virgola.errors import InputError
from virgola.prose.formats import PLAIN
from virgola.settings.profile import Profile
from virgola.text.characters import plain
from virgola.text.edits import Edit, apply_edits
from virgola.text.findings import Severity, first_fixes
from virgola_export.data.corpora import (
    Pair,
    corpus_format,
    read_lines,
    read_m2,
    read_pairs,
    read_rows,
)
from virgola_export.scoring.aligned import AlignedScorer
from virgola_export.scoring.breakdown import breakdown
from virgola_export.scoring.corrector import findings_of
from virgola_export.scoring.counts import Scorer, total
from virgola_export.scoring.splice_paper import paper_model, repairs
from virgola_export.scoring.splices import is_repaired, spliced_commas
from virgola_export.scoring.vetoes import veto_counts

_SAMPLE = 200


@dataclass(frozen=True)
class Scoring:
    checker: Checker
    profile: Profile
    every: int
    show: bool

    def language(self, path: Path) -> Language:
        """That of most of the file. It settles the metric: each sentence still finds its own."""
        if corpus_format(path) == "m2":
            texts = [" ".join(sentence.tokens) for sentence in read_m2(path)]
        else:
            texts = [line.partition("\t")[0] for line in read_lines(path)]
        found = self.checker.read("\n\n".join(texts[:_SAMPLE]), PLAIN).used_languages()
        if not found:
            raise InputError(f"{path} has no sentence in a language that Virgola checks")
        return found[0]

    def scorer(self, path: Path, m2: bool = False) -> Scorer:
        if (language := self.language(path)).code != "en":
            if m2:
                raise InputError(f"{path} is not in English, the one language that --m2 scores")
            return AlignedScorer(by_character=not language.spaced)
        # spaCy is slow to import.
        from virgola_export.scoring.errant_score import ErrantScorer
        from virgola_export.scoring.max_match import MaxMatchScorer

        return MaxMatchScorer() if m2 else ErrantScorer()

    def corrections(self, path: Path, m2: bool, by_type: bool, errors: bool) -> None:
        scorer = self.scorer(path, m2)
        items = scorer.read(path)[:: self.every]
        found = findings_of(self.checker, [item.text for item in items], self.profile)
        for label, hints in (("every first fix", True), ("hints aside", False)):
            edits = [first_fixes(findings, hints) for findings in found]
            if self.show and hints:
                for item, changes in zip(items, edits, strict=True):
                    print(item.text, apply_edits(item.text, changes), sep="\t")
            matches = scorer.compare(items, edits)
            if hints and (by_type or errors):
                print(*breakdown(scorer, items, matches, errors), sep="\n")
            print(f"{path}  {len(items)} sentences, {label}:  {total(matches)}")

    def minimal_pairs(self, path: Path) -> None:
        """Any warning counts, as a bad sentence may have repairs other than its twin."""
        rows = read_rows(path)[:: self.every]
        shares = []
        for column, wrong in ((0, True), (1, False)):
            texts = [row[column] for row in rows]
            found = findings_of(self.checker, texts, self.profile)
            flagged = [any(f.severity is Severity.WARNING for f in some) for some in found]
            shares.append(flagged.count(wrong) / max(len(rows), 1))
            for text, is_flagged in zip(texts, flagged, strict=True):
                if self.show and is_flagged != wrong:
                    print("missed" if wrong else "false alarm", text, sep="\t")
        print(
            f"{path}  {len(rows)} pairs:  {shares[0]:.1%} of bad sentences flagged, "
            f"{shares[1]:.1%} of good ones left alone"
        )

    def everyday(self, path: Path) -> None:
        """Each row has a kind, a sentence and its correction, which is the same if it is sound."""
        rows = read_rows(path)[:: self.every]
        found = findings_of(self.checker, [row[1] for row in rows], self.profile)
        slips, sound = list[bool](), list[bool]()
        for (kind, text, right, *_), findings in zip(rows, found, strict=True):
            fixed = apply_edits(text, first_fixes(findings, hints=text != right))
            (sound if text == right else slips).append(fixed == right)
            if self.show and fixed != right:
                print(kind, text, fixed, sep="\t")
        print(
            f"{path}  {sum(slips)} of {len(slips)} slips mended exactly, "
            f"{sum(sound)} of {len(sound)} sound sentences left unchanged by fix"
        )

    def vetoes(self, path: Path) -> None:
        if corpus_format(path) == "txt":
            pairs = [Pair(line, line) for line in map(plain, read_lines(path)) if line]
        else:
            pairs = list(read_pairs(path))
        print(path, *veto_counts(self.checker, pairs[:: self.every], self.profile), sep="\n")

    def clean(self, path: Path) -> None:
        """In edited text, nearly every finding is a false alarm."""
        texts = [line for line in read_lines(path) if line][:: self.every]
        found = [f for findings in findings_of(self.checker, texts, self.profile) for f in findings]
        for finding in found if self.show else ():
            print(
                f"{finding.confidence:.0%}",
                finding.rule,
                finding.context,
                finding.message,
                sep="\t",
            )
        spaced = self.language(path).spaced
        size = sum(len(text.split() if spaced else text) for text in texts)
        counts = Counter("likely" if f.likely else f"{f.severity}s" for f in found)
        rates = (f"{1000 * counts[n] / size:.2f} {n}" for n in ("warnings", "likely", "hints"))
        print(
            f"{path}  {size} {'words' if spaced else 'characters'}, per 1,000:  {', '.join(rates)}"
        )

    def _repairs(self, texts: Sequence[str], variant: str | None) -> list[list[Edit]]:
        if variant:
            model = paper_model()
            return [repairs(model, variant, text) for text in texts]
        return [
            # A fix leaves out what it keeps, which is the comma when it adds a conjunction.
            [
                Edit(f.span.start, *f.fixes[0].edits[0][1:])
                for f in found
                if f.rule == "comma-splice" and f.fixes
            ]
            for found in findings_of(self.checker, texts, self.profile)
        ]

    def splices(self, path: Path, variant: str | None) -> None:
        """A sentence is sound if it has a comma, and its correction finds no splice in it."""
        if not (joiners := self.language(path).splice):
            raise InputError(f"{path} is in a language that has no rule against comma splices")
        pairs = [pair for pair in read_pairs(path) if ", " in pair.source][:: self.every]
        spliced, sound = list[bool](), list[bool]()
        edits = self._repairs([pair.source for pair in pairs], variant)
        for pair, changes in zip(pairs, edits, strict=True):
            commas = spliced_commas(*pair)
            (spliced if commas else sound).append(right := is_repaired(commas, changes, joiners))
            if self.show and not right:
                print("missed" if commas else "changed", pair.source, changes, sep="\t")
        print(
            f"{path}  {variant or 'Virgola'}:  {sum(spliced)} of {len(spliced)} spliced sentences "
            f"repaired, {sum(sound)} of {len(sound)} sound ones left alone"
        )
