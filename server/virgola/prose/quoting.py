"""Prose inside quotes: how to read it, and how to write a fix that leaves the quotes valid."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import regex

from virgola.prose.blocks import Block, Kind, Reader, Refit, Role, as_fragments
from virgola.text.characters import UNKNOWN
from virgola.text.edits import Edit
from virgola.text.mapped import Mapped

_RUNNING_TEXT = regex.compile(r"(?i).*(?:description|abstract|summary|excerpt|synopsis|teaser)")
_TITLE = regex.compile(
    r"(?i)(?:(?:sub|short|long|link|page|nav|seo|meta|og|twitter|fig|tbl|lst|image|aria|sidebar)"
    r"[-_.:]?)?(?:title|(?:sub)?cap(?:tion)?|alt|label|heading|headline|tagline|placeholder|tooltip)"
)
_SLUG = regex.compile(r"[a-z\d_.:/-]*+|\w++(?:[_.-]\w++)++", regex.ASCII)
STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_ATTRIBUTE = regex.compile(rf"(?<![\w.:@-])([\w.:@-]++)\s*+=\s*+({STRING})")
_ESCAPE = regex.compile(
    r"(?s)\\(?:u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|u[\da-fA-F]{4}|x[\da-fA-F]{2}|U[\da-fA-F]{8}|.)"
)


@dataclass(frozen=True)
class Escapes:
    """Writes each of the `signs` in a fix as `written` says. With None, there is no such fix."""

    signs: str
    written: str | None = "\\{}"

    def __call__(self, source: str, edits: Sequence[Edit]) -> Sequence[Edit] | None:
        if self.written is None:
            return None if any(sign in e.text for e in edits for sign in self.signs) else edits
        table = {ord(sign): self.written.format(sign) for sign in self.signs}
        return [edit._replace(text=edit.text.translate(table)) for edit in edits]


@dataclass(frozen=True)
class _Nested:
    inner: Refit
    outer: Refit

    def __call__(self, source: str, edits: Sequence[Edit]) -> Sequence[Edit] | None:
        refitted = self.inner(source, edits)
        return refitted and self.outer(source, refitted)


def within(blocks: Iterable[Block], refit: Refit | None) -> list[Block]:
    """The blocks, with fixes that also suit the quotes or the layout around them."""
    return [
        replace(b, refit=_Nested(b.refit, refit) if b.refit and refit else b.refit or refit)
        for b in blocks
    ]


def _character(escape: str) -> str:
    if len(escape) == 2:
        return {"n": "\n", "r": "\r", "t": "\t", "f": " ", "b": "", "\n": ""}.get(
            escape[1], escape[1]
        )
    try:
        units = escape.encode().decode("unicode_escape").encode("utf-16", "surrogatepass")
    except UnicodeError:
        return UNKNOWN
    return units.decode("utf-16", "replace")


def unescaped(text: Mapped) -> Mapped:
    """The inside of a string with backslashes, as in JSON, YAML and TOML."""
    return text.sub(_ESCAPE, _character)


def role_of(key: str) -> Role | None:
    """What an attribute or a key of this name holds. None if readers do not see it."""
    if _RUNNING_TEXT.fullmatch(key):
        return Role.TEXT
    return Role.TITLE if _TITLE.fullmatch(key) else None


def as_it_stands(text: Mapped) -> list[Block]:
    return [Block(text, Kind.FRAGMENT)]


def is_slug(text: str) -> bool:
    """Writers put a file's name or an identifier where a title could stand."""
    return bool(_SLUG.fullmatch(text.strip()))


def label(
    text: Mapped, refit: Refit | None = None, read: Reader = as_it_stands, role: Role = Role.TITLE
) -> list[Block]:
    return [] if is_slug(text.text) else within(as_fragments(read(text), role), refit)


def string_label(string: Mapped, read: Reader, role: Role = Role.TITLE) -> list[Block]:
    """`string` comes with its quotes or brackets, in which a backslash escapes."""
    return label(unescaped(string[1:-1]), Escapes(string.text[-1] + "\\"), read, role)


def attributes(tag: Mapped, read: Reader = as_it_stands) -> Iterator[Block]:
    """The prose among the `name="value"` pairs of a shortcode or the like."""
    for match in _ATTRIBUTE.finditer(tag.text):
        if role := role_of(match[1]):
            yield from string_label(tag[slice(*match.span(2))], read, role)
