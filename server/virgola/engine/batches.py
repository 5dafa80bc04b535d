"""The order in which sentences reach a model, and which of them go together."""

from collections.abc import Iterator, Sequence

from virgola.inference.model import Model

_FIRST_WINDOW, _WIDEST_WINDOW = 4, 1024


def batches(model: Model, texts: Sequence[str]) -> Iterator[list[str]]:
    """The first texts first, in widening windows. Within one, like lengths go together.

    A batch cannot be interrupted, so its size bounds how long other work waits for it.
    """
    start, width = 0, _FIRST_WINDOW
    while window := texts[start : start + width]:
        batch: list[str] = []
        for size, text in sorted((len(model.vocabulary.encode(text).ids), text) for text in window):
            if batch and size * (len(batch) + 1) > model.batch_tokens:
                yield batch
                batch = []
            batch.append(text)
        yield batch
        start, width = start + width, min(16 * width, _WIDEST_WINDOW)
