"""The elements of JSX, found by tree-sitter and read as HTML."""

from collections.abc import Iterator
from functools import cache

import regex
import tree_sitter_typescript
from tree_sitter import Language, Node

from virgola.prose import html
from virgola.prose.blocks import Block, character_offsets
from virgola.prose.limits import check_nesting
from virgola.prose.trees import parse
from virgola.text.characters import STAND_IN
from virgola.text.edits import Edit
from virgola.text.mapped import Mapped

_ELEMENTS = ("jsx_element", "jsx_self_closing_element")
_SPACE = regex.compile(r"""\{(["']) \1\}""")


@cache
def _language() -> Language:
    return Language(tree_sitter_typescript.language_tsx())


class _Reader:
    def __init__(self, source: Mapped) -> None:
        self._source, self._offsets = source, character_offsets(source.text)
        self._waiting = [parse(_language(), source.text)]
        self.texts: list[Edit] = []

    def _edit(self, node: Node, text: str = "") -> Edit:
        return Edit(self._offsets[node.start_byte], self._offsets[node.end_byte], text)

    def _written(self, node: Node) -> str:
        return self._edit(node).span.of(self._source.text)

    def _tag(self, tag: Node, in_text: bool) -> Iterator[Edit]:
        """A component in the middle of a sentence reads as emphasis does, or as a picture."""
        name = tag.child_by_field_name("name")
        stand_in = ("img" if tag.type in _ELEMENTS else "span") if in_text else "div"
        if name is None:
            yield self._edit(tag, self._written(tag).replace(">", f"{stand_in}>"))
        elif (
            written := self._written(name)
        ).lower() not in html.NOT_READ and not written.islower():
            yield self._edit(name, stand_in)
        for part in tag.named_children:
            value = part.named_children[-1] if part.type == "jsx_attribute" else part
            if value.type in ("jsx_expression", "comment", "type_arguments", *_ELEMENTS):
                self._waiting.append(value)
                yield self._edit(value, "" if value == part else '""')

    def _as_html(self, element: Node, in_text: bool, depth: int) -> Iterator[Edit]:
        check_nesting(depth)
        if element.type == "jsx_self_closing_element":
            yield from self._tag(element, in_text)
            return
        children = element.named_children
        has_text = any(c.type == "jsx_text" and self._written(c).strip() for c in children)
        for child in children:
            if child.type in _ELEMENTS:
                yield from self._as_html(child, has_text or in_text, depth + 1)
            elif child.type == "jsx_text":
                self.texts.append(self._edit(child, " "))
            elif child.type == "jsx_expression":
                self._waiting.append(child)
                silent = all(part.type == "comment" for part in child.named_children)
                spaced = silent or _SPACE.fullmatch(self._written(child))
                yield self._edit(child, " " if spaced else STAND_IN)
            elif child.type != "html_character_reference":
                yield from self._tag(child, in_text)

    def read(self) -> Iterator[Block]:
        while self._waiting:
            node = self._waiting.pop()
            if node.type not in _ELEMENTS or node.has_error:
                self._waiting += node.named_children
                continue
            start, end, _ = self._edit(node)
            edits = [edit.shifted(-start) for edit in self._as_html(node, False, 0)]
            yield from html.read_body(self._source[start:end].edited(edits))


def split(source: Mapped) -> tuple[list[Block], Mapped]:
    """The elements' prose, and the code without it: there an apostrophe would open a string."""
    reader = _Reader(source)
    return list(reader.read()), source.edited(sorted(reader.texts))
