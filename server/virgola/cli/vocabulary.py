"""Find a project's own terms: the words that recur in its prose, and are in no dictionary."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import groupby

from virgola.checks.language import Language
from virgola.cli.options import Options
from virgola.cli.sources import BOM, find_files, read_text
from virgola.cli.terminal import Progress
from virgola.engine.checker import Checker, own_models
from virgola.errors import InputError
from virgola.prose.formats import PLAIN, find_format
from virgola.settings.baseline import is_baseline
from virgola.settings.store import word_key
from virgola.text.characters import unaccented

_RECURRING = 3
_SHORTEST = 4
_RIVALS = 8


def _consonants(word: str) -> list[str]:
    return [letter for letter, _ in groupby(unaccented(word)) if letter not in "aeiouy"]


def _is_slip(word: str, uses: Counter[str], language: Language) -> bool:
    """A misspelling can be a habit too. It sounds like a word, or the project mostly has that."""
    rivals = map(str.lower, language.dictionary.near(word, 1, _RIVALS))
    return any(
        uses[rival] > uses[word]
        or sorted(rival) == sorted(word)
        or (len(word) > _SHORTEST + 1 and _consonants(rival) == _consonants(word))
        for rival in rivals
    )


def _terms(typed: Counter[str], language: Language) -> dict[str, int]:
    """Each in its commonest letter case. Acronyms and identifiers are never flagged anyway."""
    uses, forms = Counter[str](), dict[str, str]()
    for word, count in typed.most_common():
        uses[word.lower()] += count
        forms.setdefault(word.lower(), word)
    return {
        form: uses[word]
        for word, form in forms.items()
        if uses[word] >= _RECURRING
        and len(word) >= _SHORTEST
        and form.isalpha()
        and form[1:].islower()
        and not language.dictionary.knows(word)
        and not _is_slip(word, uses, language)
    }


def recurring_terms(arguments: Sequence[str]) -> Counter[str]:
    """This runs no model. A file that cannot be read is left for `check` to name."""
    checker, paths = Checker(folders=own_models()), find_files(arguments)
    typed = defaultdict[Language, Counter[str]](Counter)
    with closing(Progress()) as progress:
        for number, path in enumerate(paths):
            progress.begin(path.name, number, len(paths))
            profile, format = Options().profile(path), find_format(path) or PLAIN
            with suppress(InputError):
                text, settings = read_text(path).removeprefix(BOM), profile.settings
                document = checker.read(text, format.using(settings.latex), settings.language)
                for sentence in () if is_baseline(text) else document.sentences:
                    if (language := document.languages[sentence.language]).spaced:
                        found = (w.removesuffix("'s") for w in language.word.findall(sentence.text))
                        typed[language].update(w for w in found if word_key(w) not in profile.words)
    return sum((Counter(_terms(words, language)) for language, words in typed.items()), Counter())
