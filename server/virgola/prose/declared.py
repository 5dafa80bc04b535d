"""What a document says of its own language: front matter, babel, polyglossia or Typst's `lang`."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from virgola.prose.formats import Format

_NAMES = {
    "en": "english american british usenglish ukenglish australian canadian newzealand",
    "it": "italian italiano",
    "zh": "chinese chinese-simplified chinese-hans chinese-traditional chinese-hant",
    "ja": "japanese",
}
_CODES = {name: code for code, names in _NAMES.items() for name in (code, *names.split())}

_FRONT_MATTER = regex.compile(
    r"""\A\ufeff?\s*+(---|\+\+\+)\ *\r?\n (?:(?!\1|\.\.\.).*+\n){0,200}?
    (?P<key>lang|language)\ *[:=]\ *["']?(?P<name>[A-Za-z]++)""",
    regex.VERBOSE,
)
_TYPST = regex.compile(r'(?m)^#set text\([^()]{0,300}?\blang: *"([a-z]+)"')
_KEYWORD = {
    "asciidoc": regex.compile(r"(?m)^\ufeff?:lang: ++([A-Za-z]++)"),
    "org": regex.compile(r"(?mi)^\ufeff?#\+language: ++([a-z]++)"),
}
_LATEX = regex.compile(
    r"""(?:\\[\\%]|%.*+)(*SKIP)(*FAIL)
    | \\usepackage\s*+\[(?P<options>[^\]]{1,300}+)\]\s*+\{babel\}
    | \\(?:selectlanguage|set(?:main|default)language)(?:\[[^\]]{0,99}+\])?\{(?P<name>[\w-]++)\}
    | \\begin\{otherlanguage\*?\}\{(?P<inner>[\w-]++)\} | (?P<end>\\end\{otherlanguage)
    | \\foreignlanguage\{(?P<inner>[\w-]++)\}(?P<text>\{(?:[^{}]++|\{[^{}]*+\}){0,99}+\})""",
    regex.VERBOSE,
)


class Declaration(NamedTuple):
    start: int
    """It holds from this offset to the next declaration."""
    languages: tuple[str, ...]
    """The main one first. Empty where the document says nothing."""


def _code(name: str) -> str:
    return _CODES.get(name.lower(), name.lower())


def _babel(options: str) -> tuple[str, ...]:
    """The main language is the last, unless an option names it."""
    names = [option.strip() for option in reversed(options.split(","))]
    main = [name.partition("=")[2].strip() for name in names if name.startswith("main")]
    return tuple(_code(name) for name in main + names if name and "=" not in name)


def _latex(source: str) -> Iterator[Declaration]:
    outer: tuple[str, ...] = ()
    for match in _LATEX.finditer(source):
        if match["inner"]:
            yield Declaration(match.start(), (_code(match["inner"]),))
        elif not match["end"]:
            outer = _babel(match["options"]) if match["options"] else (_code(match["name"]),)
        if match["text"] or not match["inner"]:
            yield Declaration(match.end(), outer)


def declarations(source: str, format: Format) -> list[Declaration]:
    """In the order of the text."""
    if format.module == "latex":
        return list(_latex(source))
    if format.module == "typst":
        return [Declaration(match.start(), (match[1],)) for match in _TYPST.finditer(source)]
    if format.module in _KEYWORD and (match := _KEYWORD[format.module].search(source)):
        return [Declaration(0, (_code(match[1]),))]
    if format.module == "markdown" and (match := _FRONT_MATTER.match(source)):
        code = _code(match["name"])
        # `language` may as well name a programming language.
        if code in _NAMES or (match["key"] == "lang" and len(code) == 2):
            return [Declaration(0, (code,))]
    return []
