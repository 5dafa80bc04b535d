"""A proposal as the judge sees it: in its sentence, and in its document."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

from virgola.checks.kinds import difference
from virgola.checks.language import Language
from virgola.checks.suggestion import Suggestion
from virgola.prose.sentences import Sentence
from virgola.text.edits import Edit


@dataclass(frozen=True)
class Surroundings:
    """What the document and the writer's word list say. No model runs for it."""

    sentences: Sequence[Sentence] = ()
    names: Callable[[], frozenset[str]] = frozenset
    """The words that the file uses outside its prose, in lower case."""
    is_code: bool = False
    own_words: frozenset[str] = frozenset()
    is_regional: Callable[[Suggestion, Sentence], bool] = lambda *_: False
    """Whether a proposal only takes Traditional Chinese for a slip in the mainland's Chinese."""

    @cached_property
    def _text(self) -> str:
        return "\n".join(dict.fromkeys(sentence.text for sentence in self.sentences))

    @cached_property
    def _lowered(self) -> str:
        return self._text.lower()

    def uses(self, phrase: str) -> int:
        """How often the prose has it, in any case. A sentence that is repeated counts once."""
        return self._lowered.count(phrase.lower())

    def uses_word(self, word: str) -> int:
        """The same for a whole word, with or without a plural ending."""
        stem = regex.escape(word.lower().removesuffix("s"))
        return (
            len(regex.findall(rf"\b{stem}s?\b", self._lowered)) if self.uses(word[:-1]) > 1 else 1
        )

    def capitalises(self, word: str) -> int:
        """How often it has a capital inside a sentence."""
        return self._text.count(f" {word.capitalize()}")


@dataclass(frozen=True)
class Case:
    suggestion: Suggestion
    sentence: Sentence
    language: Language
    surroundings: Surroundings

    @property
    def rule(self) -> str:
        return self.suggestion.rule

    @property
    def edit(self) -> Edit:
        return self.suggestion.edits[0]

    @property
    def text(self) -> str:
        return self.sentence.text

    @property
    def old(self) -> str:
        return self.edit.span.of(self.text)

    @property
    def before(self) -> str:
        return self.text[: self.edit.start]

    @property
    def after(self) -> str:
        return self.text[self.edit.end :]

    @cached_property
    def at_start(self) -> bool:
        return not any(map(str.isalnum, self.before))

    @cached_property
    def at_end(self) -> bool:
        return not any(map(str.isalnum, self.after))

    @property
    def adds(self) -> bool:
        """Whether the fix has more words than the text."""
        return len(self.edit.text.split()) > len(self.old.split())

    @cached_property
    def words(self) -> tuple[list[str], list[str]]:
        """In lower case, the words that go and those that come. None, where no space parts them."""
        return (
            difference(self.old, self.edit.text, self.language)
            if self.language.spaced
            else ([], [])
        )
