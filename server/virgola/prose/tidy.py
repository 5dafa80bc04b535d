"""Make a block read as a typist would have typed it, whatever its format."""

import unicodedata
from collections.abc import Iterator

import regex

from virgola.prose.blocks import by_block_text
from virgola.prose.machine import OUTPUT_LINE
from virgola.text.characters import CJK, OTHER_SCRIPT, STAND_IN, UNKNOWN
from virgola.text.edits import Edit
from virgola.text.mapped import Mapped

_SAVED_FORM = regex.compile(r"[\ufeff\r\p{Cs}](?:(?<=\r)\n)?")
_COLOUR = regex.compile(r"\x1b(?:\[[\d;:?]*+[A-Za-z]|\(B|\][^\a\x1b\n]*+(?:\a|\x1b\\))")
_OTHER_WORDS = regex.compile(rf"(?:(?:{OTHER_SCRIPT}\p{{M}}*+)++(?: (?={OTHER_SCRIPT}))?)++")
_OWN_WORD = regex.compile(rf"\p{{Latin}}++|[{CJK}]")
_INVISIBLE = regex.compile(r"[\p{Cf}\ufe0f]+")
_DECOMPOSED = regex.compile(r"\P{M}\p{M}+")
_SPACE = regex.compile(r"[\s\p{Cc}]{2,}|[^\S ]|\p{Cc}")
_ENCLOSED = regex.compile(r"(`{1,2})[^`]{1,200}\1|\{[^{}]{0,200}\}")
_WRAP = regex.compile(rf"(?<=[{CJK}]) (?=[{CJK}])")
_CHUNK = regex.compile(rf"[^\s—{CJK}]++")
_CODE_LIKE = regex.compile(
    rf"""[_\\=<>{{}}|@^~*`{UNKNOWN}] | :: | \w[(\[](?!s\)) | ^[#$%&+][A-Za-z] | ^--?[A-Za-z]
    | /.*/ | ^\.*/\w | \w/$ | (?<!\.)\.[a-z]{{2}} | [a-z]:\w
    | \w{STAND_IN} | {STAND_IN}\w | .{{41}}""",
    regex.VERBOSE,
)
_MAY_BE_CODE = regex.compile(r"[^A-Za-z,.'’ ]|\.\w|\w{41}")


def as_saved_plainly(source: Mapped) -> Mapped:
    """No reader has to know of byte order marks, line endings, colours or broken surrogates."""
    source = source.sub(_COLOUR, "") if "\x1b" in source.text else source
    return source.sub(_SAVED_FORM, lambda s: {"\r": "\n", "\ufeff": ""}.get(s[0], UNKNOWN))


def _without_quoted_scripts(prose: Mapped) -> Mapped:
    """A few Korean or Greek words in a sentence stand for one word. More give its language."""
    others = sum(len(words.split()) for words in _OTHER_WORDS.findall(prose.text))
    are_few = others and others < len(_OWN_WORD.findall(prose.text))
    return prose.sub(_OTHER_WORDS, STAND_IN) if are_few else prose


def _code_like_words(text: str) -> Iterator[Edit]:
    """Addresses, paths, identifiers and flags, without the sentence's marks around them."""
    done = 0
    while clue := _MAY_BE_CODE.search(text, done):
        start = max(text.rfind(" ", done, clue.start()) + 1, done)
        done = text.find(" ", clue.start()) % (len(text) + 1)
        for chunk in _CHUNK.finditer(text, start, done):
            word = chunk[0].lstrip("(\"'“‘")
            first = chunk.end() - len(word)
            word = word.rstrip(".,;:!?\"'”’" + ("" if "(" in word else ")"))
            if _CODE_LIKE.search(word[:100]):
                yield Edit(first, first + len(word), STAND_IN)


def _tidied(prose: Mapped) -> Mapped:
    if not prose.text.isascii():
        prose = prose.sub(_INVISIBLE, "")
        prose = prose.sub(_DECOMPOSED, lambda text: unicodedata.normalize("NFC", text[:8]))
    prose = prose.sub(OUTPUT_LINE, STAND_IN).sub(_SPACE, " ").stripped().sub(_ENCLOSED, STAND_IN)
    prose = prose if prose.text.isascii() else _without_quoted_scripts(prose.sub(_WRAP, ""))
    return prose.edited(_code_like_words(prose.text))


@by_block_text
def _runs(text: str) -> tuple[tuple[int, int, str | None], ...]:
    """The tidied text as ranges of `text`, each with what it reads as if that is something else."""
    tidied, runs = _tidied(Mapped.whole(text)), list[tuple[int, int, str | None]]()
    if tidied.text == text:
        return ((0, len(text), None),)
    for start, end, character in zip(tidied.starts, tidied.ends, tidied.text, strict=True):
        if text[start:end] != character:
            runs.append((start, end, character))
        elif runs and runs[-1][1:] == (start, None):
            runs[-1] = (runs[-1][0], end, None)
        else:
            runs.append((start, end, None))
    return tuple(runs)


def tidy(prose: Mapped) -> Mapped:
    """Single spaces, composed accents, and the stand-in for whatever looks like code.

    Between Chinese or Japanese characters, a line break is no space.
    """
    return Mapped.join(
        prose[start:end] if new is None else prose.read_as(start, end, new)
        for start, end, new in _runs(prose.text)
    )
