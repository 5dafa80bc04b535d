"""From a document's text to the suggestions for its sentences, for a caller that can wait."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

from virgola.checks.explanation import Explanation, explain
from virgola.checks.language import MODELS, Language, languages_in, load_language
from virgola.checks.suggestion import Suggestion
from virgola.engine.cache import Answers, Cache
from virgola.engine.document import Document, read_document
from virgola.engine.languages import Languages
from virgola.engine.models import ModelKey, Models, State
from virgola.engine.scheduler import Scheduler
from virgola.engine.workers import AllCores
from virgola.inference.model import Model
from virgola.inference.progress import Report, quietly
from virgola.prose.formats import Format
from virgola.prose.sentences import Passage, Sentence
from virgola.settings.schema import AUTO, Settings
from virgola.settings.store import Store

Results = dict[Passage, tuple[Suggestion, ...]]


def own_models(folders: Iterable[Path] = ()) -> list[Path]:
    """The model folders in the user's configuration folder, and then `folders`."""
    stored = languages_in(Store.of_user().data / "models").values()
    return [*(language.folder for language in stored), *folders]


def known_languages(folders: Iterable[Path]) -> dict[str, Language]:
    """Each of the model `folders` takes the place of the shipped one for its language."""
    return languages_in(MODELS) | {own.code: own for own in map(load_language, folders)}


def as_results(language: str, answers: Answers) -> Results:
    return {Passage(language, text): answer.suggestions for text, answer in answers.items()}


def by_language(sentences: Iterable[Sentence]) -> dict[str, list[str]]:
    """Each text once, in the order given."""
    texts: dict[str, list[str]] = {}
    for passage in dict.fromkeys(sentence.passage for sentence in sentences):
        texts.setdefault(passage.language, []).append(passage.text)
    return texts


@dataclass
class Begun:
    """Sentences that are being checked."""

    known: Results
    batches: list[tuple[str, Future[Answers]]]
    """Each with its language."""

    def results(self, advance: Callable[[float], object] = lambda _: None) -> Results:
        """Wait for them. `advance` is told what share of the work is done."""
        try:
            for done, (language, batch) in enumerate(self.batches, 1):
                self.known |= as_results(language, batch.result())
                advance(done / len(self.batches))
        finally:
            self.cancel()
        return self.known

    def cancel(self) -> None:
        for _, batch in self.batches:
            batch.cancel()


class Checker:
    """With `cached`, results are also kept on the disk, for later runs."""

    def __init__(
        self, report: Report = quietly, folders: Iterable[Path] = (), cached: bool = False
    ) -> None:
        self.languages = known_languages(folders)
        self.models, self.cache = Models(report), Cache(cached)
        self.scheduler = Scheduler(self.models, self.cache)
        self._reader = Languages(self.languages)
        self._edition, self._hardware = Settings().edition, AllCores()

    @property
    def device(self) -> str | None:
        """Where the models run, once one is loaded."""
        return self.models.device

    def use(self, settings: Settings) -> None:
        """Run the models that these settings name, where they say. Those loaded stay loaded.

        Raises ModelError if they cannot run there.
        """
        hardware = AllCores(settings.device, settings.threads)
        if hardware != self._hardware:
            hardware.uses_cuda()
        self._edition, self._hardware = settings.edition, hardware

    def _key(self, language: str) -> ModelKey:
        return ModelKey.of(self.languages[language], self._edition, self._hardware)

    def model(self, language: str) -> Model:
        """Loaded on first use. Raises ModelError if it can be neither found nor fetched."""
        return self.models.get(self._key(language))

    def has_loaded(self, language: str) -> bool:
        return self.models.state(self._key(language)) is State.READY

    def unload(self, but: Container[str] = ()) -> None:
        """Free the models, `but` for those of these languages."""
        self.models.unload(lambda key: key.language.code in but)

    def read(
        self, source: str, format: Format, language: str = AUTO, earlier: Document | None = None
    ) -> Document:
        return read_document(source, format, self._reader, language, earlier)

    def recall(
        self, sentences: Iterable[Sentence], own: Results | None = None, thorough: bool = False
    ) -> tuple[Results, dict[str, list[str]]]:
        """What `own` or the cache knows of the sentences, and by language the others' texts."""
        own, sentences, missing = own or {}, list(sentences), {}
        known = {s.passage: own[s.passage] for s in sentences if s.passage in own}
        for language, texts in by_language(s for s in sentences if s.passage not in own).items():
            if thorough:
                best = self.cache.best(self._key(language), texts)
                found = {text: answer for text, answer in best.items() if answer.whole}
            else:
                found = self.cache.get(self._key(language), True, texts)
            known |= as_results(language, found)
            if rest := [text for text in texts if text not in found]:
                missing[language] = rest
        return known, missing

    def _batches(
        self, language: str, texts: Sequence[str], thorough: bool = False, rank: float = 0
    ) -> Iterator[Future[Answers]]:
        return self.scheduler.begin(self._key(language), texts, not thorough, lambda _: rank)

    def stream(self, language: str, texts: Sequence[str]) -> Iterator[Results]:
        """The results of one batch after another, each begun when it is asked for."""
        return (as_results(language, batch.result()) for batch in self._batches(language, texts))

    def begin(
        self, sentences: Iterable[Sentence], thorough: bool = False, rank: float = 0
    ) -> Begun:
        """Start on the sentences, after others of their `rank`. A `thorough` run screens none."""
        known, missing = self.recall(sentences, thorough=thorough)
        begun = Begun(known, [])
        try:
            for language, texts in missing.items():
                for batch in self._batches(language, texts, thorough, rank):
                    begun.batches.append((language, batch))
        except BaseException:
            begun.cancel()
            raise
        return begun

    def results(
        self,
        sentences: Iterable[Sentence],
        advance: Callable[[float], object] = lambda _: None,
        thorough: bool = False,
    ) -> Results:
        """Check all the sentences now. `advance` is told what share of the work is done."""
        return self.begin(sentences, thorough).results(advance)

    def explain(self, sentence: Sentence) -> Explanation:
        key = self._key(sentence.language)
        return self.models.run(key, lambda model: explain(model, key.language, sentence.text))
