"""A heading's anchor is made from its words, so a fix there has to mend the links to it too."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from urllib.parse import quote, unquote

import regex

from virgola.prose.blocks import Anchor, Block
from virgola.prose.formats import Format, read_blocks
from virgola.prose.placing import place, place_in
from virgola.text.characters import STAND_IN, unaccented
from virgola.text.edits import Edit, apply_edits
from virgola.text.mapped import Mapped

Style = Callable[[str], str]

_MOST_NAMESAKES = 50
_OWN_ID = regex.compile(r"[^\n]{0,20}?(?:\{[:\s/*]*+#|\[\[[\w-]++\]\])")
_DEFINED = regex.compile(
    r"""(?mx)\{[:\s/*]*+\#([\w:.-]++) | \b(?:id|name)=\\?["']?([\w:.-]++) | ^\(([\w-]++)\)=
    | ^\ *+\.\.\ _`?([^:`\n]++) | ^\[[\[\#]([\w:.-]++)[\],.] | :CUSTOM_ID:\ *+(\S++)
    | ^\ {0,3}\[([^\[\]\n]++)\]:"""
)
_ENCODED = regex.compile(r"%[0-7][\da-fA-F]|%[c-fC-F][\da-fA-F](?:%[89abAB][\da-fA-F]){1,3}")
_SPACES = regex.compile(r"\s{2,}|[^\S ]")


def _github(title: str) -> str:
    return regex.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


def _mkdocs(title: str) -> str:
    return regex.sub("-+", "-", unaccented(_github(title))).strip("-")


def _pandoc(title: str) -> str:
    return "-".join(regex.sub(r"^\PL++|[^\w .-]", "", title.lower()).split())


def _docutils(title: str) -> str:
    return "-".join(regex.findall(r"[^\W_]++", unaccented(title.lower())))


def _asciidoctor(title: str) -> str:
    return regex.sub("[ ._-]+", "_", "_" + regex.sub(r"[^\w .-]", "", title.lower())).rstrip("_")


def _jupyter(title: str) -> str:
    return title.replace(" ", "-")


_STYLES: dict[str, tuple[Style, ...]] = {
    "markdown": (_github, _mkdocs, _pandoc, _docutils, str),
    "notebook": (_jupyter, _github),
    "rst": (_docutils, str),
    "asciidoc": (_asciidoctor, lambda title: _asciidoctor(title)[1:], _github, str),
    "org": (str, _github),
}
"""How each format's tools make an anchor, the commonest way first. `str` is the title itself."""


def _letters(text: str) -> str:
    """What a title has in common with its anchors of every style."""
    return regex.sub(r"\PL++", "", unaccented(text.lower()))


def _title(prose: Mapped, source: str) -> str:
    return "".join(
        source[start:end].strip("`") if character == STAND_IN else character
        for character, start, end in zip(prose.text, prose.starts, prose.ends, strict=True)
    )


def _numbered(titles: Iterable[str], style: Style) -> Iterator[str]:
    seen = Counter[str]()
    for anchor in map(style, titles):
        count = seen[anchor] if style is not str else 0
        suffix = f"_{count + 1}" if style is _asciidoctor else f"-{count}"
        yield anchor + suffix * bool(count)
        seen[anchor] += 1


def _headings(blocks: Iterable[Block], source: str) -> list[Block]:
    return [
        block
        for block in blocks
        if block.anchor is Anchor.HEADING and not _OWN_ID.match(source, block.prose.ends[-1])
    ]


class Anchors:
    def __init__(self, blocks: Sequence[Block], source: str, format: Format) -> None:
        self._blocks, self._source = blocks, source
        self._styles = _STYLES.get(format.module, ())

    @cached_property
    def _headings(self) -> dict[str, list[Block]]:
        headings = defaultdict(list)
        for block in _headings(self._blocks, self._source):
            headings[_letters(_title(block.prose, self._source))].append(block)
        return headings

    @cached_property
    def _links(self) -> dict[str, list[tuple[Mapped, Block]]]:
        """Each with its target as it reads, but for those to a name that the writer has given."""
        defined = {"".join(groups).lower() for groups in _DEFINED.findall(self._source)}
        links = defaultdict(list)
        for block in (block for block in self._blocks if block.anchor is Anchor.LINK):
            target = block.prose.sub(_ENCODED, unquote).sub(_SPACES, " ")
            if target.text.lower() not in defined:
                links[_letters(target.text)].append((target, block))
        return links

    def _renamed(self, target: str, before: list[str], after: list[str]) -> str:
        for same in (str, str.lower):
            for style in self._styles:
                for old, new in zip(_numbered(before, style), _numbered(after, style), strict=True):
                    if same(old) == same(target):
                        change = Edit(0, len(old), same(new)).trimmed(same(old))
                        return apply_edits(target, [change])
        return target

    def _mended(self, target: Mapped, link: Block, new: str) -> Sequence[Edit] | None:
        edits = place(target, Edit(0, len(target), new), self._source)
        if edits and _ENCODED.search(link.prose.text):
            edits = tuple(edit._replace(text=quote(edit.text)) for edit in edits)
        return link.refit(self._source, edits) if edits and link.refit else edits

    def place(self, block: Block, edit: Edit) -> list[Edit] | None:
        """The edits of the source for an edit of a heading's prose. None if a link would break.

        Headings of one title are told apart by number, so if any is linked to, all change together.
        """
        source, prose = self._source, block.prose
        old = _title(prose, source)
        new = _title(prose.edited([edit]), source)
        keys = dict.fromkeys(map(_letters, (old, new)))
        links = [link for key in keys for link in self._links.get(key, ())]
        parts = [place_in(block, edit, source)]
        if links and _headings([block], source):
            namesakes = [heading for key in keys for heading in self._headings.get(key, ())]
            if len(namesakes) > _MOST_NAMESAKES:
                return None
            namesakes.sort(key=lambda heading: heading.prose.starts[0])
            before = [_title(heading.prose, source) for heading in namesakes]
            after = [new if title == old else title for title in before]
            twins = (h for h, title in zip(namesakes, before, strict=True) if title == old)
            parts = [
                place_in(h, edit, source) if h.prose.text == prose.text else None for h in twins
            ]
            for target, link in links:
                if (renamed := self._renamed(target.text, before, after)) != target.text:
                    parts.append(self._mended(target, link, renamed))
        return sorted(edit for part in parts for edit in part or ()) if all(parts) else None


def changed_anchors(old: str, new: str, format: Format) -> list[tuple[str, str]]:
    """Each anchor that fixes have changed, before and after."""
    if old == new or format.module not in _STYLES:
        return []
    before, after = (
        _numbered(
            (_title(block.prose, text) for block in _headings(read_blocks(text, format), text)),
            _STYLES[format.module][0],
        )
        for text in (old, new)
    )
    return [(was, now) for was, now in zip(before, after, strict=False) if was != now]
