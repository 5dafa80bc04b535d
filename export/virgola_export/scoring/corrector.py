"""Correct sentences as a writer would who accepts every first quick fix."""

from collections.abc import Sequence

from tqdm import tqdm

from virgola.engine.checker import Checker
from virgola.engine.findings import collect
from virgola.prose.formats import PLAIN
from virgola.settings.profile import Profile
from virgola.text.findings import Finding


def findings_of(checker: Checker, texts: Sequence[str], profile: Profile) -> list[list[Finding]]:
    """Each text is read as a plain-text document of its own."""
    documents = [checker.read(text, PLAIN) for text in texts]
    with tqdm(
        total=100, desc="Checking", bar_format="{l_bar}{bar:24}| {elapsed}", disable=None
    ) as bar:
        sentences = (sentence for document in documents for sentence in document.sentences)
        results = checker.results(sentences, lambda done: bar.update(round(100 * done) - bar.n))
    return [collect(document, results, profile).findings for document in documents]
