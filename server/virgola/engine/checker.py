"""The models and the cache of what they have said, shared by every document."""

import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from virgola.checks.explanation import Explanation, explain
from virgola.checks.language import MODELS, Language, languages_in, load_language
from virgola.checks.pipeline import check_sentences
from virgola.checks.suggestion import Suggestion
from virgola.engine.batches import batches
from virgola.engine.document import Document, read_document
from virgola.engine.languages import Languages
from virgola.inference.model import Model
from virgola.inference.progress import Report, quietly
from virgola.inference.sessions import Hardware, return_memory
from virgola.prose.formats import Format
from virgola.prose.sentences import Passage, Sentence
from virgola.settings.schema import AUTO, Settings
from virgola.settings.store import Store

_CACHED_SENTENCES = 2048
"""Enough for undoing, and for text that files share. An open document keeps its own results."""

Results = dict[Passage, tuple[Suggestion, ...]]


def own_models(folders: Iterable[Path] = ()) -> list[Path]:
    """The model folders in the user's configuration folder, and then `folders`."""
    stored = languages_in(Store.of_user().data / "models").values()
    return [*(language.folder for language in stored), *folders]


def known_languages(folders: Iterable[Path]) -> dict[str, Language]:
    """Each of the model `folders` takes the place of the shipped one for its language."""
    return languages_in(MODELS) | {own.code: own for own in map(load_language, folders)}


class Checker:
    """`use`, `unload`, `stream` and `explain` use the models, on one thread alone."""

    def __init__(self, report: Report = quietly, folders: Iterable[Path] = ()) -> None:
        self.languages = known_languages(folders)
        self._reader = Languages(self.languages)
        self._report = report
        self._hardware = Hardware()
        self._models: dict[str, Model] = {}
        self._cache: OrderedDict[Passage, tuple[Suggestion, ...]] = OrderedDict()
        self._lock = threading.Lock()
        self._workers = ThreadPoolExecutor(self._hardware.workers)
        self.device: str | None = None
        """Where the models run, once one is loaded."""

    def use(self, settings: Settings) -> None:
        """Run the models where these settings say. Raises ModelError if they cannot run there."""
        hardware = Hardware(settings.device, settings.threads)
        if hardware != self._hardware:
            hardware.uses_cuda()
            self._hardware, self._workers = hardware, ThreadPoolExecutor(hardware.workers)
            self.unload()

    def model(self, language: str) -> Model:
        """Loaded on first use. Raises ModelError if it can be neither found nor fetched."""
        if language not in self._models:
            folder = self.languages[language].folder
            self._models[language] = Model(folder, self._report, hardware=self._hardware)
            self.device = self._models[language].device
        return self._models[language]

    def has_loaded(self, language: str) -> bool:
        return language in self._models

    def unload(self, but: Container[str] = ()) -> None:
        """Free the models, `but` for those of these languages."""
        self._models = {code: model for code, model in self._models.items() if code in but}
        return_memory()

    def read(
        self, source: str, format: Format, language: str = AUTO, earlier: Document | None = None
    ) -> Document:
        return read_document(source, format, self._reader, language, earlier)

    def recall(
        self, sentences: Iterable[Sentence], own: Results | None = None
    ) -> tuple[Results, dict[str, list[str]]]:
        """What `own` or the cache knows of the sentences, and by language the others' texts."""
        known, missing = Results(), dict[str, list[str]]()
        with self._lock:
            for passage in dict.fromkeys(sentence.passage for sentence in sentences):
                if own and passage in own:
                    known[passage] = own[passage]
                elif passage in self._cache:
                    known[passage] = self._cache[passage]
                    self._cache.move_to_end(passage)
                else:
                    missing.setdefault(passage.language, []).append(passage.text)
        return known, missing

    def _infer(self, model: Model, language: str, batch: Sequence[str]) -> Results:
        passages = [Passage(language, text) for text in batch]
        with self._lock:
            results = {p: self._cache[p] for p in passages if p in self._cache}
        new = [passage for passage in passages if passage not in results]
        found = check_sentences(model, self.languages[language], [p.text for p in new])
        results.update(zip(new, found, strict=True))
        with self._lock:
            self._cache.update(results)
            while len(self._cache) > _CACHED_SENTENCES:
                self._cache.popitem(last=False)
        return results

    def stream(self, language: str, texts: Sequence[str]) -> Iterator[Results]:
        """The results of one batch after another. Only a few are begun ahead of time."""
        begun = deque[Future[Results]]()
        for batch in batches(self.model(language), texts):
            begun.append(self._workers.submit(self._infer, self.model(language), language, batch))
            if len(begun) > 2 * self._hardware.workers:
                yield begun.popleft().result()
        yield from (future.result() for future in begun)

    def results(
        self, sentences: Iterable[Sentence], advance: Callable[[float], object] = lambda _: None
    ) -> Results:
        """Check all the sentences now. `advance` is told what share of the work is done."""
        known, missing = self.recall(sentences)
        done, work = 0, sum(len(text) for texts in missing.values() for text in texts)
        for language, texts in missing.items():
            for some in self.stream(language, texts):
                known |= some
                done += sum(len(passage.text) for passage in some)
                advance(done / work)
        return known

    def explain(self, sentence: Sentence) -> Explanation:
        language = self.languages[sentence.language]
        return explain(self.model(language.code), language, sentence.text)
