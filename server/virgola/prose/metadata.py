"""Front matter and the options of a code cell, of which only titles and summaries are prose."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import regex
import yaml

from virgola.prose.blocks import Block, Reader, Refit, Role, by_block_text, dedented
from virgola.prose.limits import check_nesting
from virgola.prose.quoting import Escapes, as_it_stands, label, role_of, string_label, unescaped
from virgola.text.edits import Edit, apply_edits
from virgola.text.mapped import Mapped

_FRONT_MATTER = regex.compile(
    r"""(?msx)\A\n*+(?:
      (?P<fence>---|\+\+\+)(?P<syntax>[a-z]*+)\ *\n(?=[\w"'\#\[{]|\n++[\w-]++:\s)(?![^\n]{1,3}\n---)
        (?P<data>.*?)^(?:(?P=fence)|\.\.\.)\ *$
    | (?P<data>\{\n\s*+".*?^\})$
    | (?P<data>[Tt]itle:\ [^\n]++\n(?:[\w-]++:[^\n]*+\n)++)
    )"""
)
_CELL_OPTIONS = regex.compile(r"(?m)(?:^[ \t]*+(?:#|//|%%|--)\|.*+\n?)++")
_OPTION_MARKER = regex.compile(r"(?m)^[ \t]*+[#/%-]++\| ?")
_OF_OTHERS = {"references", "citation", "author", "authors", "params", "jupyter", "kernelspec"}
"""Under these, a title is another work's, or a program's."""
_TOML = regex.compile(
    r"""(?msx)(?:^[ \t]*+(?:[\w-]++\.)*+(?P<key>[\w-]++)\ *+=\ *+)?
    (?: (?P<quote>"{3})(?P<text>(?:\\.|[^\\])*?)"{3} | (?P<quote>'{3})(?P<text>.*?)'{3}
      | (?P<quote>")(?P<text>(?:\\.|[^"\\\n])*+)" | (?P<quote>')(?P<text>[^'\n]*+)' | \#[^\n]*+ )"""
)
_YAML_SYNTAX = regex.compile(r""":(?!\S)|\s\#|(?:^|(?<=[:-]) )\s*+[-?,\[\]{}#&*!|>'"%@`]""")
_INDENTS = regex.compile(r"(?m)^[ \t]++")


def _keep_plain(source: str, edits: Sequence[Edit]) -> Sequence[Edit] | None:
    """A value without quotes cannot take a sign that YAML would read as its own."""
    start = source.rfind("\n", 0, edits[0].start) + 1
    line = source[start : source.find("\n", edits[-1].end) % (len(source) + 1)]
    fixed = apply_edits(line, (edit.shifted(-start) for edit in edits))
    return edits if _YAML_SYNTAX.findall(fixed) == _YAML_SYNTAX.findall(line) else None


@by_block_text
def _values(text: str) -> list[tuple[int, int, str, Role]]:
    """Where each value that is prose stands, its style and its role. A fault ends the list."""
    values = []
    keys: list[str | None] = []
    """For each open collection, the key whose value is being read."""
    opened: list[yaml.CollectionStartEvent] = []
    with suppress(yaml.YAMLError, ValueError, OverflowError):
        for event in yaml.parse(text):
            in_mapping = bool(opened) and isinstance(opened[-1], yaml.MappingStartEvent)
            if isinstance(event, yaml.CollectionStartEvent):
                is_list = isinstance(event, yaml.SequenceStartEvent)
                keys.append(keys[-1] if keys and is_list else None)
                opened.append(event)
                check_nesting(len(keys))
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                del keys[-1], opened[-1]
            elif isinstance(event, yaml.ScalarEvent) and opened:
                if in_mapping and keys[-1] is None:
                    keys[-1] = event.value
                    continue
                role = None if keys == ["label"] else role_of(keys[-1] or "")  # That is an id.
                if role and _OF_OTHERS.isdisjoint(keys) and not (event.tag or event.anchor):
                    style = event.style or ("," if opened[-1].flow_style else "")
                    marks: Any = event
                    values.append((marks.start_mark.index, marks.end_mark.index, style, role))
            if opened and isinstance(opened[-1], yaml.MappingStartEvent):
                keys[-1] = None
    return values


def _yaml(data: Mapped, read: Reader) -> Iterator[Block]:
    for start, end, style, role in _values(data.text):
        value = data[start:end]
        if style in ("|", ">"):
            yield from label(dedented(value[len(value.lines()[0]) :]), None, read, role)
        elif style == '"':
            yield from string_label(value.sub(_INDENTS, ""), read, role)
        elif style == "'":
            text = value[1:-1].sub(_INDENTS, "").sub(regex.compile("''"), "'")
            yield from label(text, Escapes("'", "''"), read, role)
        else:
            refit: Refit = Escapes(""",:?'"#""", None) if style else _keep_plain
            yield from label(value.sub(_INDENTS, ""), refit, read, role)


def _toml(data: Mapped, read: Reader) -> Iterator[Block]:
    for match in _TOML.finditer(data.text):
        if role := role_of(match["key"] or "") if match["quote"] else None:
            text = dedented(data[slice(*match.span("text"))])
            if match["quote"][0] == '"':
                yield from label(unescaped(text), Escapes('"\\'), read, role)
            else:  # A literal string has no way to hold a straight apostrophe.
                yield from label(text, Escapes("'", "’"), read, role)


def front_matter(source: Mapped, read: Reader = as_it_stands) -> tuple[list[Block], Mapped]:
    """Its prose, and the rest of the document."""
    if not (match := _FRONT_MATTER.match(source.text)):
        return [], source
    parse = _toml if match["fence"] == "+++" or match["syntax"] == "toml" else _yaml
    return list(parse(source[slice(*match.span("data"))], read)), source[match.end() :]


def cell_options(code: Mapped, read: Reader) -> Iterator[Block]:
    """Quarto's `#| fig-cap: ...`."""
    if options := _CELL_OPTIONS.search(code.text):
        yield from _yaml(code[slice(*options.span())].sub(_OPTION_MARKER, ""), read)
