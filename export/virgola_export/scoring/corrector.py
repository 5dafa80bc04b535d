"""Correct sentences as a writer would who accepts every first quick fix."""

from collections.abc import Sequence

import regex
from rapidfuzz.distance import Levenshtein
from tqdm import tqdm

from virgola.engine.checker import Checker
from virgola.engine.findings import collect
from virgola.prose.formats import PLAIN
from virgola.settings.profile import Profile
from virgola.text.edits import apply_edits
from virgola.text.findings import Finding
from virgola_export.data.corpora import Pair
from virgola_export.scoring.splices import spliced_commas

_UNIT = {True: regex.compile(r"\w+|\S"), False: regex.compile(r"\S")}
"""By whether spaces part the words."""


def findings_of(checker: Checker, texts: Sequence[str], profile: Profile) -> list[list[Finding]]:
    """Each text is read as a plain-text document of its own."""
    documents = [checker.read(text, PLAIN) for text in texts]
    with tqdm(
        total=100, desc="Checking", bar_format="{l_bar}{bar:24}| {elapsed}", disable=None
    ) as bar:
        sentences = (sentence for document in documents for sentence in document.sentences)
        results = checker.results(sentences, lambda done: bar.update(round(100 * done) - bar.n))
    return [collect(document, results, profile).findings for document in documents]


def is_right(finding: Finding, pair: Pair, spaced: bool) -> bool:
    """Whether all of its first fix is on the way to the correction. Any repair mends a splice."""
    if finding.rule == "comma-splice":
        return finding.span.start in spliced_commas(*pair)
    fixed = apply_edits(pair.source, finding.fixes[0].edits)
    source, made, target = map(_UNIT[spaced].findall, (pair.source, fixed, pair.target))
    distance = Levenshtein.distance
    return distance(source, made) + distance(made, target) == distance(source, target)
