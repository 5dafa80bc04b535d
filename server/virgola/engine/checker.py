"""The model and the cache of what it has said, shared by every document."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from virgola.checks.explanation import Explanation, explain
from virgola.checks.language import MODELS, load_language
from virgola.checks.pipeline import check_sentences
from virgola.checks.suggestion import Suggestion
from virgola.engine.document import Document, read_document
from virgola.inference.model import Model
from virgola.inference.progress import Report, quietly
from virgola.prose.formats import Format
from virgola.prose.sentences import Sentence

_CACHED_SENTENCES = 50_000
_BATCH_TOKENS = 600
"""A batch cannot be interrupted, so this bounds how long other work waits for it."""

Results = dict[str, tuple[Suggestion, ...]]
"""The suggestions for each sentence's text."""


class Checker:
    """`batches`, `infer` and `explain` use the model, and belong on one thread."""

    def __init__(self, report: Report = quietly, folder: Path = MODELS / "en") -> None:
        self.language = load_language(folder)
        self._report = report
        self._model: Model | None = None
        self._cache: OrderedDict[str, tuple[Suggestion, ...]] = OrderedDict()
        self._lock = threading.Lock()
        self._helper = ThreadPoolExecutor(1)

    @property
    def device(self) -> str | None:
        """Where the model runs, once it is loaded."""
        return self._model.device if self._model else None

    def model(self) -> Model:
        """Raises ModelError if the model can be neither found nor fetched."""
        self._model = self._model or Model(self.language.folder, self._report)
        return self._model

    def read(self, source: str, format: Format) -> Document:
        return read_document(source, format, self.language)

    def recall(self, sentences: Iterable[Sentence]) -> tuple[Results, list[str]]:
        """What is known of these sentences, and the texts of the others."""
        texts = dict.fromkeys(sentence.text for sentence in sentences)
        with self._lock:
            known = {text: self._cache[text] for text in texts if text in self._cache}
            for text in known:
                self._cache.move_to_end(text)
        return known, [text for text in texts if text not in known]

    def batches(self, texts: Sequence[str]) -> list[list[str]]:
        """Group by number of tokens. The weights are read from memory once for each length."""
        sized = sorted((len(self.model().vocabulary.encode(text).ids), text) for text in texts)
        batches: list[list[str]] = []
        for size, text in sized:
            if not batches or size * len(batches[-1]) > _BATCH_TOKENS:
                batches.append([])
            batches[-1].append(text)
        return batches

    def infer(self, batch: Sequence[str]) -> Results:
        with self._lock:
            results = {text: self._cache[text] for text in batch if text in self._cache}
        new = [text for text in batch if text not in results]
        # Two halves side by side, each on half of the cores.
        check, middle = partial(check_sentences, self.model(), self.language), len(new) // 2
        shorter = self._helper.submit(check, new[:middle])
        longer = check(new[middle:])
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
        batches = self.batches(missing)
        for done, batch in enumerate(batches, 1):
            known |= self.infer(batch)
            advance(done / len(batches))
        return known

    def explain(self, sentence: Sentence) -> Explanation:
        return explain(self.model(), self.language, sentence.text)
