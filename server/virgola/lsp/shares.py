"""A document's sentences by model: which have their answers, and which are still to be run."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from virgola.engine.cache import Answers
from virgola.engine.checker import Checker, Results, as_results
from virgola.engine.document import Document
from virgola.engine.models import ModelKey
from virgola.errors import ModelError
from virgola.inference.sessions import Hardware
from virgola.lsp.snapshot import Snapshot
from virgola.prose.sentences import Sentence
from virgola.settings.schema import Settings

_MOST_EDITED = 3
"""More than this were pasted, and are screened like any others."""

Unchecked = dict[str, tuple[Sentence, ModelError]]
"""By language, the first sentence that lacks its model, and why."""


@dataclass
class Share:
    """The sentences in one language."""

    key: ModelKey
    answers: Answers
    edited: list[str]
    """These get the whole model at once."""
    missing: list[str]
    """The others that have no answer, nearest the latest edit first."""
    first: Sentence | None
    """The first of both kinds in the document."""

    def deferred(self) -> list[str]:
        return [text for text, answer in self.answers.items() if not answer.whole]

    def take(self, answers: Answers) -> bool:
        """Whether they change what is suggested."""
        before = {t: self.answers[t].suggestions if t in self.answers else () for t in answers}
        self.answers |= answers
        return any(answer.suggestions != before[text] for text, answer in answers.items())


def key_for(checker: Checker, language: str, settings: Settings) -> ModelKey:
    hardware = Hardware(settings.device, settings.threads)
    return ModelKey.of(checker.languages[language], settings.edition, hardware)


def _share(
    key: ModelKey, own: list[Sentence], answers: Answers, at: list[Sentence], focus: int
) -> Share:
    """`at` are the sentences that the latest edit touched."""
    whole = {sentence.text for sentence in at if (a := answers.get(sentence.text)) and a.whole}
    touched = [s for s in at if s.language == key.language.code and s.text not in whole]
    missing = [sentence for sentence in own if sentence.text not in answers]
    first = next(iter(missing or touched), None)
    missing.sort(key=lambda sentence: abs(sentence.span.start - focus))
    edited = dict.fromkeys(sentence.text for sentence in touched)
    rest = dict.fromkeys(sentence.text for sentence in missing if sentence.text not in edited)
    return Share(key, answers, list(edited), list(rest), first)


def share_out(
    checker: Checker,
    snapshot: Snapshot,
    document: Document,
    sentences: Sequence[Sentence],
    settings: Settings,
    earlier: Iterable[Share],
) -> tuple[list[Share], Unchecked]:
    """The answers come from an `earlier` version, or else from the cache. No model is run."""
    shares, unchecked = [], Unchecked()
    at = document.sentences_at(snapshot.edited)[-_MOST_EDITED:] if snapshot.edited else []
    kept = {share.key: share.answers for share in earlier}
    for language in dict.fromkeys(sentence.language for sentence in sentences):
        own = [sentence for sentence in sentences if sentence.language == language]
        try:
            key = key_for(checker, language, settings)
        except ModelError as error:
            unchecked[language] = own[0], error
            continue
        texts, known = dict.fromkeys(sentence.text for sentence in own), kept.get(key, {})
        answers = {text: known[text] for text in texts if text in known}
        with suppress(ModelError):  # The device cannot be used, as loading the model will say.
            answers |= checker.cache.best(key, [text for text in texts if text not in known])
        shares.append(_share(key, own, answers, at, snapshot.focus))
    return shares, unchecked


def results_of(shares: Iterable[Share]) -> Results:
    """Of the sentences that wait for no model."""
    results = Results()
    for share in shares:
        final = {text: answer for text, answer in share.answers.items() if text not in share.edited}
        results |= as_results(share.key.language.code, final)
    return results
