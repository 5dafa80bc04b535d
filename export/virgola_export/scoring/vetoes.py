"""What each veto removes that its score would have shown."""

from collections import Counter
from collections.abc import Iterator, Sequence

from virgola.engine.checker import Checker
from virgola.engine.findings import finding_of, judged
from virgola.prose.formats import PLAIN
from virgola.settings.profile import Profile
from virgola_export.data.corpora import Pair
from virgola_export.scoring.corrector import is_right


def veto_counts(checker: Checker, pairs: Sequence[Pair], profile: Profile) -> Iterator[str]:
    documents = [checker.read(pair.source, PLAIN) for pair in pairs]
    results = checker.results([s for document in documents for s in document.sentences])
    counts: Counter[tuple[str, bool]] = Counter()
    for pair, document in zip(pairs, documents, strict=True):
        for sentence, verdict in judged(document.sentences, document, results, profile):
            if verdict.veto and (f := finding_of(verdict, sentence, document, profile)).fixes:
                spaced = document.languages[sentence.language].spaced
                counts[verdict.veto.name, is_right(f, pair, spaced)] += 1
    for name in sorted({name for name, _ in counts}):
        yield f"{name:<16}removes {counts[name, False]} wrong and {counts[name, True]} right"
