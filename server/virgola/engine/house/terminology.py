"""Hold the text to the setting `terms`."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import regex

from virgola.engine.document import Document
from virgola.engine.house.remark import Remark
from virgola.prose.sentences import Sentence
from virgola.text.characters import CJK, plain
from virgola.text.edits import Span

_LETTER = rf"[[\pL\pN\pM_]--[{CJK}]]"
_UNIT = regex.compile(rf"{_LETTER}+|\S", regex.V1)
"""A term starts and ends with one of these: a whole word, or any other character."""
_SLUG = regex.compile(r"(?<=\w[-/])|.*[-/]\w")
_KATAKANA = regex.compile(r"[\p{Katakana}ー]{2}")
_OPENED, _CLOSED = regex.compile(r"""(?<=["'「])"""), regex.compile(r"""[.,]?["'」]""")
"""A term that stands alone in quotes may be the subject, as it is in a style guide."""
_MARKUP = {"latex": "\\&%#$_{}~^", "typst": "\\#$*_@<`", "html": "<", "markdown": "\\*<`|"}
"""By format, what a fix cannot write without turning it into markup."""


def _tidy(term: str) -> str:
    return " ".join(unicodedata.normalize("NFC", term).split())


def _cased(right: str, wrong: str, typed: str, at_start: bool) -> str:
    """The right term, with the capitals that come from the sentence and not from the wrong one."""
    if typed != wrong and typed.isupper() and len(typed) > 1:
        return right.upper()
    words, owed = right.split(" "), typed != wrong
    # "NPM" = "npm" says that the name has no capital, even at the start.
    owed |= at_start and (wrong.lower() != right.lower() or wrong[1:] == right[1:])
    if owed and typed[0].isupper():
        count = len(words) if typed != wrong and " " in typed and typed.istitle() else 1
        words[:count] = [w[0].upper() + w[1:] if w.islower() else w for w in words[:count]]
    return " ".join(words)


class Terms:
    def __init__(self, pairs: tuple[tuple[str, str], ...]) -> None:
        self._right = {plain(_tidy(wrong)): _tidy(right) for wrong, right in pairs}
        self._by_start: dict[str, list[str]] = {}
        # The right forms are looked for too, so that a wrong one is not found inside them.
        forms = dict.fromkeys([*self._right, *map(plain, self._right.values())])
        for form in sorted(forms, key=lambda form: (-len(form), form.islower())):
            self._by_start.setdefault(_UNIT.findall(form)[0].lower(), []).append(form)
        self.places = lru_cache(maxsize=4096)(self._places)

    def _places(self, text: str) -> list[tuple[Span, str]]:
        """The longest forms from left to right. One in lower case is found in any case."""
        units, done, found = list(_UNIT.finditer(text)), 0, []
        ends = {unit.end() for unit in units}
        for unit in units:
            for form in self._by_start.get(unit[0].lower(), ()) if unit.start() >= done else ():
                span = Span(unit.start(), unit.start() + len(form))
                if span.end in ends and form in (span.of(text), span.of(text).lower()):
                    found.append((span, form))
                    done = span.end
                    break
        return found

    def _last_of_chain(self, wrong: str) -> str:
        """A right term may be listed as wrong in its turn. A circle has no right term."""
        right, seen = self._right.get(wrong, wrong), {wrong}
        while self._right.get(key := plain(right), right) != right:
            if key in seen:
                return wrong
            seen.add(key)
            right = self._right[key]
        return right

    def remarks(self, sentence: Sentence, document: Document) -> Iterator[Remark]:
        text = sentence.typed
        for span, wrong in self.places(text):
            typed, at_start = span.of(text), not any(map(str.isalnum, text[: span.start]))
            right = self._last_of_chain(wrong)
            if plain(right) in (typed, wrong) or typed in document.identifiers:
                continue
            new = _cased(right, wrong, typed, at_start)
            is_slug = typed == new.lower() and _SLUG.match(text, span.start, span.end + 2)
            if plain(new) == typed or is_slug:
                continue
            # Katakana compounds have no spaces, so this may be the start of another word.
            is_part = any(_KATAKANA.match(text, edge - 1) for edge in span if edge)
            is_named = bool(_OPENED.match(text, span.start) and _CLOSED.match(text, span.end))
            yield Remark(sentence, span, "term", new, likely=is_part or is_named)


def is_markup(written: str, document: Document) -> bool:
    return any(sign in written for sign in _MARKUP.get(document.format.module, ""))


terms_of = lru_cache(maxsize=8)(Terms)
