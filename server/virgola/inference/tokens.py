"""Text to token ids and back, the same way in training and in the server."""

from collections.abc import Sequence
from dataclasses import dataclass

from tokenizers import AddedToken, Tokenizer

from virgola.text.characters import STAND_IN, UNKNOWN, plain

_POSITIONS = 512
"""Sentences are cut to fit long before this, unless normalising makes many characters of one."""


@dataclass(frozen=True)
class Tokens:
    """A sentence between its start and end tokens. Token i is `text[ends[i - 1]:ends[i]]`."""

    ids: tuple[int, ...]
    ends: tuple[int, ...]


class Vocabulary:
    """A backbone's tokenizer. Text that spells a special token, such as `<mask>`, is plain text."""

    def __init__(self, definition: str) -> None:
        """`definition` is the text of a `tokenizer.json`."""
        self._tokenizer = Tokenizer.from_str(definition)
        self._tokenizer.enable_truncation(_POSITIONS)
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True
        self.mask = self._first_id("<mask>", "[MASK]")
        unknown = self._first_id("<unk>", "[UNK]")
        self._tokenizer.add_tokens(
            [AddedToken(mark, lstrip=True, normalized=False) for mark in (STAND_IN, UNKNOWN)]
        )
        self._aliases = {self._first_id(STAND_IN): self.mask, self._first_id(UNKNOWN): unknown}

    def _first_id(self, *spellings: str) -> int:
        return next(i for i in map(self._tokenizer.token_to_id, spellings) if i is not None)

    def encode(self, text: str) -> Tokens:
        # The leading space gives a word the same token at the start of a sentence as inside it.
        encoding = self._tokenizer.encode(" " + plain(text))
        ends = [max(end - 1, 0) for _, end in encoding.offsets[:-1]]
        return Tokens(tuple(self._aliases.get(i, i) for i in encoding.ids), (*ends, len(text)))

    def openers(self, word: str) -> list[int]:
        """The word's first token and, if there is one, its token with no space before it."""
        first, unspaced = self.encode(word).ids[1], self._tokenizer.token_to_id(word)
        return [first] if unspaced in (None, first) else [first, unspaced]

    def decode(self, ids: Sequence[int]) -> str:
        """The text of `ids`, with the space before the first if it carries one."""
        return self._tokenizer.decode(list(ids), skip_special_tokens=False)
