"""A proposal as the judge sees it: in its sentence, and in its document."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from virgola.checks.kinds import difference
from virgola.checks.language import Language
from virgola.checks.suggestion import Suggestion
from virgola.judge.tally import Prose, Search, Tally
from virgola.prose.sentences import Sentence
from virgola.text.edits import Edit

Told = dict[tuple[Search | None, str], int]


@dataclass(frozen=True)
class Surroundings:
    """What the document and the writer's word list say. No model runs for it."""

    tally: Tally = field(default_factory=Tally)
    names: Callable[[], frozenset[str]] = frozenset
    """The words that the file uses outside its prose, in lower case."""
    is_code: bool = False
    own_words: frozenset[str] = frozenset()
    is_regional: Callable[[Suggestion, Sentence], bool] = lambda *_: False
    """Whether a proposal only takes Traditional Chinese for a slip in the mainland's Chinese."""
    told: Told = field(default_factory=dict)
    """What has been asked of the tally and the names, with the answers."""

    def _answer(self, search: Search | None, words: str) -> int:
        return self.tally.count(search, words) if search else words in self.names()

    def _tell(self, search: Search | None, words: str) -> int:
        answer = self.told[search, words] = self._answer(search, words)
        return answer

    def confirms(self, told: Told) -> bool:
        return all(self._answer(*question) == answer for question, answer in told.items())

    def uses(self, phrase: str) -> int:
        """How often the prose has it, in any case. A sentence that is repeated counts once."""
        return self._tell(Prose.in_lower_case, phrase.lower())

    def uses_word(self, word: str) -> int:
        """The same for a whole word, with or without a plural ending."""
        stem = word.lower().removesuffix("s")
        return self._tell(Prose.as_word, stem) if self.uses(word[:-1]) > 1 else 1

    def capitalises(self, word: str) -> int:
        """How often it has a capital inside a sentence."""
        return self._tell(Prose.as_written, f" {word.capitalize()}")

    def is_name(self, word: str) -> bool:
        return bool(self._tell(None, word.lower()))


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
