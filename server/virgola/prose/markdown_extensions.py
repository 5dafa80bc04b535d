"""What GitHub, Pandoc, MkDocs, MDX, MyST and Quarto add to Markdown, unknown to the parser."""

from collections.abc import Iterator
from typing import Any

import regex

from virgola.prose import html, metadata
from virgola.prose.blocks import (
    CITATION,
    Block,
    Reader,
    as_fragments,
    dedented,
    link,
    maths_stand_in,
)
from virgola.prose.machine import without_listings
from virgola.prose.quoting import STRING, attributes, label, string_label
from virgola.text.characters import STAND_IN
from virgola.text.edits import Edit
from virgola.text.mapped import Mapped

_TITLED = (
    "note|tip|hint|warning|important|caution|danger|attention|error|admonition|seealso|dropdown"
    "|card|topic|sidebar|margin|tab-item|epigraph|table"
)
_INDENTED_ADMONITION = regex.compile(
    r"""(?mx)^(\ *+)(?:!!!|\?\?\?\+?|===[+!]?)\ +(?=\S)[^"\n]*+(?:"(?P<title>.*)")?.*+(?:\n|\Z)
    (?P<body>(?:\1(?:\ {4}|\t).*+\n?|\ *+\n)*+)"""
)
_FENCED_ADMONITION = regex.compile(
    rf"(?ms)^(`{{3,}}+)\{{(?:(?:{_TITLED})\}} *+(?P<title>[^\n]*+)|figure\}}[^\n]*+)\n"
    r"(?P<body>.{0,5000}?)^\1$"
)
_BRACES = r"(?P<braces>\{(?:[^{}`]++|`[^`\n]*+`|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})"

# What the parser does not know, and what it gets in its place.
_EXTENSIONS: list[tuple[regex.Pattern[str], Any]] = [
    (regex.compile(pattern, regex.M), new)
    for pattern, new in (
        (
            r"^(?:import [^\n]*?(?:['\"];?|\{)"
            r"|export (?:const|default|function|let|\{)[^\n]*+)$(?:\n.++)*+",
            "",
        ),
        (
            r"(?:\A(?=:(?:alt|name|class|width|height|align|open):)|^ *+:::.*+\n)"
            r"(?: *+:[\w-]++:.*+\n)++",
            "",
        ),
        (r"^ *+(?::{3,}+.*+|\*\[[^\]\n]++\]:.*+|\[\[?(?:_TOC_|TOC|toc)\]\]?|\([\w-]++\)=)$", ""),
        (r"^[ >]{0,20}> ?\K\[![A-Za-z-]++\][+-]?.*+", "\n>"),
        (r"^ *+\$\$ *+\n(?:[^$`]|\$(?!\$)){1,2000}?^ *+\$\$", maths_stand_in),
        (r"\\\([^\n`]{1,300}?\\\)|^\\\[$[^`]{1,2000}?^\\\]", maths_stand_in),
        (r"^\\begin\{([a-zA-Z*]++)\}[^`]{1,2000}?\\end\{\1\}", maths_stand_in),
        (r"^ *+(?:\{\{[^{}\n`]*+\}\}|\{%[^{}\n`]*+\}) *+$", ""),
        (r"\{\{[^{}\n`]*+\}\}|\{%[^{}\n`]*+\}|!\[\[[^\[\]\n`]++\]\]", STAND_IN),
        (rf"(?<=\w=){_BRACES}", '""'),
        (r"\{/\*", "<!--"),
        (r"\*/\}", "-->"),
        (
            r"(?<=[^\s{])\{[#.:][^{}\n`]*+\}|(?<=[)`])\{\w++=[^{}\n`]*+\}|^\{[#.:][^{}\n`]*+\}$",
            "",
        ),
        (r"^#.{1,200}?\K ?\[\[[\w-]++\]\]$|(?:\{[\w:-]++\}|(?::[\w-]{1,30}+){1,3}:)(?=`)", ""),
        (r"\[(?=[^\[\]`]{0,200}?(?<![\w.])-?@\w)[^\[\]`]{1,300}+\](?![(\[:])", CITATION),
        (r"\[\^[\w-]++\](?!:)", ""),
        (r" \^(?<=\S \^)[\w-]++$", ""),
        (r":(?<!\S:)[a-z][a-z0-9_+-]*+:(?!\S)", ""),
        (r"(?<![=\w])==(?=\w)|(?<=[\w.])==(?![=\w])", ""),
    )
]
_INLINE_NOTE = regex.compile(r"\^\[(?P<body>(?:[^\[\]`]|`[^`\n]*+`|\[[^\[\]]*+\]){1,1000}+)\]")
_BRACKETED = regex.compile(
    r"(?<![\w!\]])(\[)[^\[\]]{1,300}+(\](?:\[[^\[\]\n^]{1,100}+\](?!\()|(?=\{[#.])))"
)
"""A reference link, whose definition may be in another file, or a span with attributes."""
LINK_TITLE = rf"(?P<string>{STRING}|\((?:[^()\\]|\\.)*+\))"
_OPTION = regex.compile(r"\G *+:(?:(?:alt|caption): ++(.++)|.*+)\n")
_COLON_LISTING = regex.compile(
    r"(?ms)^ *+(:{3,}+) ?\{?(?:mermaid|math|code-block|code-cell|raw|toctree|literalinclude)\b"
    r"(?:[^\n]*+\n(?! *+:::))*+[^\n]*+\n *+\1 *+$"
)
_LABELS = regex.compile(
    rf"""(?mx)^\ *+:{{3,}}+\ *+(?:\{{(?:{_TITLED})\}}|[a-z]++)
        (?:\[(?P<title>.*)\]|\ ++(?P<title>[^{{\n]++)$)
    | ^[ >]{{0,20}}>\ ?\[![A-Za-z-]++\][+-]?\ ++(?P<title>.++)
    | ^\ *+:(?:alt|caption):\ ++(?P<title>.++) | ^\ *+\*\[[^\]\n]++\]:\ *+(?P<title>.++)
    | ^\ {{0,3}}\[(?!\^)[^\[\]\n]++\]:\ *+(?!\#\s|<>)(?:<?\#(?P<link>[^\s>]++)>?|\S++)
        (?:\s++{LINK_TITLE}\ *+$)?
    | \]\[(?P<link>[^\[\]\n]{{1,200}}+)\]
    | \{{\{{[<%]\ *+(?:notice|admonition|alert|callout|details|expand|hint|tab)\ ++
        (?:"?[a-z]++"?\ ++)?(?P<string>"[^"\n]{{1,300}}+")
    | (?P<attributes>\{{(?:\{{[<%](?!/\*)|%|[\#.]|(?<=[)\]:]\ ?\{{)[\w-]++=)
        [^{{}}]{{1,2000}}+\}})"""
)


def _labels(source: Mapped, read: Reader) -> Iterator[Block]:
    for match in _LABELS.finditer(source.text):
        found = {k: source[slice(*match.span(k))] for k, v in match.groupdict().items() if v}
        if "title" in found:
            yield from label(found["title"], read=read)
        if "string" in found:
            yield from string_label(found["string"], read)
        if "link" in found:
            yield link(found["link"])
        if "attributes" in found:
            yield from attributes(found["attributes"], read)


def captions(fenced: Mapped, read: Reader) -> Iterator[Block]:
    """What readers see of a code block's options."""
    opening = fenced[: fenced.text.find("\n") + 1]
    yield from attributes(opening, read)
    if "{" in opening.text:
        yield from metadata.cell_options(fenced, read)
        for option in _OPTION.finditer(fenced.text, len(opening)):
            if option[1]:
                yield from label(fenced[slice(*option.span(1))], read=read)


def split(source: Mapped, read: Reader) -> tuple[list[Block], Mapped]:
    """The blocks that extensions hold, even in code, and the rest as plain Markdown."""
    source = html.without_opted_out(without_listings(source)).sub(_COLON_LISTING, "")
    blocks: list[Block] = []
    for pattern in (_INDENTED_ADMONITION, _FENCED_ADMONITION):
        asides = list(pattern.finditer(source.text))
        for aside in asides:
            if aside["title"]:
                blocks += label(source[slice(*aside.span("title"))], read=read)
            blocks += read(dedented(source[slice(*aside.span("body"))]))
        source = source.edited(Edit(*aside.span(), "\n") for aside in asides)
    for note in _INLINE_NOTE.finditer(source.text):
        blocks += as_fragments(read(source[slice(*note.span("body"))]))
    source = source.sub(_INLINE_NOTE, "")
    blocks += _labels(source, read)
    links = _BRACKETED.finditer(source.text)
    source = source.edited(Edit(*link.span(side), "") for link in links for side in (1, 2))
    for pattern, new in _EXTENSIONS:
        source = source.sub(pattern, new)
    return blocks, html.without_open_comments(source)
