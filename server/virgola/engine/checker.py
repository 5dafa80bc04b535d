"""The models and the cache of what they have said, shared by every document."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from virgola.checks.explanation import Explanation, explain
from virgola.checks.language import load_language, shipped_languages
from virgola.checks.pipeline import check_sentences
from virgola.checks.suggestion import Suggestion
from virgola.engine.document import Document, read_document
from virgola.engine.languages import Languages
from virgola.inference.model import Model
from virgola.inference.progress import Report, quietly
from virgola.prose.formats import Format
from virgola.prose.sentences import Passage, Sentence
from virgola.settings.schema import AUTO

_CACHED_SENTENCES = 50_000
_BATCH_TOKENS = 600
"""A batch cannot be interrupted, so this bounds how long other work waits for it."""

Results = dict[Passage, tuple[Suggestion, ...]]


class Checker:
    """`batches`, `infer` and `explain` use the models, and belong on one thread."""

    def __init__(self, report: Report = quietly, folders: Iterable[Path] = ()) -> None:
        """Each of the model `folders` takes the place of the shipped one for its language."""
        self.languages = shipped_languages() | {
            own.code: own for own in map(load_language, folders)
        }
        self._reader = Languages(self.languages)
        self._report = report
        self._models: dict[str, Model] = {}
        self._cache: OrderedDict[Passage, tuple[Suggestion, ...]] = OrderedDict()
        self._lock = threading.Lock()
        self._helper = ThreadPoolExecutor(1)
        self.device: str | None = None
        """Where the models run, once one is loaded."""

    def model(self, language: str) -> Model:
        """Loaded on first use. Raises ModelError if it can be neither found nor fetched."""
        if language not in self._models:
            self._models[language] = Model(self.languages[language].folder, self._report)
            self.device = self._models[language].device
        return self._models[language]

    def read(self, source: str, format: Format, language: str = AUTO) -> Document:
        return read_document(source, format, self._reader, language)

    def recall(self, sentences: Iterable[Sentence]) -> tuple[Results, dict[str, list[str]]]:
        """What is known of these sentences, and the texts of the others in each language."""
        known, missing = Results(), dict[str, list[str]]()
        with self._lock:
            for passage in dict.fromkeys(sentence.passage for sentence in sentences):
                if passage in self._cache:
                    known[passage] = self._cache[passage]
                    self._cache.move_to_end(passage)
                else:
                    missing.setdefault(passage.language, []).append(passage.text)
        return known, missing

    def batches(self, language: str, texts: Sequence[str]) -> list[list[str]]:
        """Group by number of tokens. The weights are read from memory once for each length."""
        vocabulary = self.model(language).vocabulary
        batches: list[list[str]] = []
        for size, text in sorted((len(vocabulary.encode(text).ids), text) for text in texts):
            if not batches or size * len(batches[-1]) > _BATCH_TOKENS:
                batches.append([])
            batches[-1].append(text)
        return batches

    def infer(self, language: str, batch: Sequence[str]) -> Results:
        passages = [Passage(language, text) for text in batch]
        with self._lock:
            results = {p: self._cache[p] for p in passages if p in self._cache}
        new = [passage for passage in passages if passage not in results]
        check = partial(check_sentences, self.model(language), self.languages[language])
        texts, middle = [passage.text for passage in new], len(new) // 2
        # Two halves side by side, each on half of the cores.
        shorter = self._helper.submit(check, texts[:middle])
        longer = check(texts[middle:])
        results.update(zip(new, shorter.result() + longer, strict=True))
        with self._lock:
            self._cache.update(results)
            while len(self._cache) > _CACHED_SENTENCES:
                self._cache.popitem(last=False)
        return results

    def results(
        self, sentences: Iterable[Sentence], advance: Callable[[float], object] = lambda _: None
    ) -> Results:
        """Check all the sentences now. `advance` is told what share of the work is done."""
        known, missing = self.recall(sentences)
        work = [(code, b) for code, texts in missing.items() for b in self.batches(code, texts)]
        for done, (language, batch) in enumerate(work, 1):
            known |= self.infer(language, batch)
            advance(done / len(work))
        return known

    def explain(self, sentence: Sentence) -> Explanation:
        language = self.languages[sentence.language]
        return explain(self.model(language.code), language, sentence.text)
