"""The comments and docstrings of source code, on Pygments."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import regex
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Other, String

from virgola.errors import InputError
from virgola.prose import html, markdown, metadata
from virgola.prose.blocks import Block, Kind, Role, as_fragments, dedented
from virgola.prose.limits import MAX_CODE_LINE
from virgola.text.characters import STAND_IN
from virgola.text.edits import Edit, Span
from virgola.text.mapped import Mapped

_NOT_COMMENTS = (Comment.Preproc, Comment.PreprocFile, Comment.Hashbang)
_ENCLOSED = regex.compile(
    r"""(?s)(?:/\*[*!]*+<?|[rRuU]?(?:"{3}|'{3})|--\[=*\[|\{-\|?|<\#|\#=|\(\*++|=begin)(.*?)"""
    r"""(?:(?<!\*)\*++[/)]|"{3}|'{3}|\]=*\]|-\}|\#>|=\#|=end\s*)?\Z"""
)
_LINE_MARKER = regex.compile(
    r"(?m)^[ \t]*+(?://[/!]*+<?|\#++[!':]?|--++(?: ?[|^])?|;++|%++|![!>]?)"
)
_STARS = regex.compile(r"(?m)^[ \t]*+\*++(?!\S)")

_TYPE = r"(?:\{(?:[^{}\n]|\{[^{}\n]*+\})*+\}[ ]*+)?"
_LABEL = regex.compile(
    rf"""(?m)^[ \t]*+(?:
      [@\\](?:t?param(?:\[[\w,]++\])?|arg|argument|prop|property|throws|exception|raise|template)
        \ ++{_TYPE}(?:\[[A-Z][^\]\n]*+\]\ )?(?:(?:[\w|\\]++\ )(?=\$))?\S*+(?:\ -)?
    | [@\\](?:returns?|yields?|brief|details|note|remarks?|summary|description|deprecated|todo
        |warning|file|fileoverview)\b\ *+{_TYPE}
    | :(?:param|parameter|arg|key|keyword|var|ivar|cvar|raises?|returns?|yields?)\b[^:\n]*+:
    | (?:TODO|FIXME|NOTE|XXX|HACK|SAFETY|BUG)\b(?:\([^)\n]*+\))?:?
    | \.\.\ (?:note|warning|deprecated|seealso)::
    | (?<=\ \ |\t)\*{{0,2}}[\w.]++(?:\ \([^()\n]*+\))?:(?=\ )
    )""",
    regex.VERBOSE,
)
_NOT_PROSE = regex.compile(
    r"""(?m)^[ \t]*+(?:
      @example\b.*+(?:\n(?![ \t]*+@).*+)*+
    | (?:>>>|\$\ ).*+(?:\n.*\S.*+)*+
    | (?:@\w|:r?type\b|\.\.\ |-\*-|vim?:|SPDX-|(?i:copyright)\ [(©\d]
        |go:|\+build|\#?(?:end)?region\b).*+
    | (?:noqa|nosec|nolint|NOLINT|eslint|tslint|prettier-|biome-|istanbul|shellcheck
        |clang-format|(?:type|pylint|pyright|mypy|ruff|fmt|isort|flake8|pragma|rubocop|coding
            |frozen_string_literal|virgola):
        |globals?\ \w++,).*+
    | [-=*_~^+/\#]{3,}+[ \t]*+$
    | (?:[\w*]++(?:,\ \w++)*+\ :\ .*+|(?:[A-Z][a-z]++\ ?){1,2}:)$
    | (?:[\w.\[\]"']++\ [-+*/|:]?=\ .*+
        | (?:(?:let|const|var|return|await|def|fn|class)\ )?[\w.:!]++\(.*[):;,(]
        | (?:let|const|var)\ (?:mut\ )?\w++\ ?[=:].*+ | (?:from\ \S++\ )?import\ \S++(?:\ as\ \w++)?
        | .*(?:[{]|\);|\];) | [})\]]++[;,]? | (?:\S++\ ){0,2}\S+;
        | (?:if|elif|for|while)\ .*[=<>(].*:
      )[ \t]*+$
    )""",
    regex.VERBOSE,
)
_FOR_TOOLS = regex.compile(
    r"""(?mx)^[ \t]*+(?:
      (?i:(?:unordered\ |expected\ |example\ |sample\ )?outputs?|prints|stdout|stderr):.*+
        (?:\n.*\S.*+)*+
    | (?:TEST_OUTPUT:|-{4}\n\w++\ \d++:|///\ script$)(?s:.*+)
    | (?:iex|julia|ghci|irb\S*)>.*+(?:\n.*\S.*+)*+ | @examples\b.*+(?:\n(?![ \t]*+@).*+)*+
    | [@\\](?P<listing>code|verbatim|dot)\b(?s:.*?)(?:[@\\]end(?P=listing)|\Z)
    | (?:(?:\[[\w,-]++\])?~|@\ |=>|\+\w++[:=]|%%|\$Expect|\^\?|\{\ dg-|expected-[a-z]++\b
        | (?:want|ERROR\w*+|GC\w*_ERROR)\ ["`] | [EWN]:[ ]
        | (?:RUN|REQUIRES|XFAIL|UNSUPPORTED|EXPECT\w*+):
        | [Pp]rints\ " | revealed: | \[(?:analyzer|cfe)\] | :\d++:\d++:
        | \^++\ [a-z]++: | Out(?:\[\d++\])?:
        | CHECK[\w-]*+: | [A-Z][A-Z\d_-]*+(?<=-(?:NEXT|NOT|DAG|SAME|LABEL)):
        | (?:SBATCH|PBS)\ -
        | [a-z][\w-]*+(?<!https?):[a-z] | (?:export|line|sys)\ \S++$ | noinspection[ ]
        | ReSharper\ [dr]
        | (?i:c?spell-?(?:checker)?|codespell|ltex|typos|renovate|yaml-language-server|error-pattern
            |compile-flags|checkstyle|doctest):
      ).*+
    )
    | (?<=::\n)(?:\n++[ \t].*+)++"""
)
"""What a test compares with a program's output, listings, and the directives of other tools."""
_CHECK_PREFIXES = regex.compile(r"-check-prefix(?:es)?[= ]([\w,-]++)")
_PREFIXED = regex.compile(r"(?<=[/#;] )[\w-]++(?=:)")
_PRINTED = regex.compile(r"(?m)^[ \t]*+(?:#[>|]|//\|).*+")
_GO_OUTPUT = regex.compile(r"(?ims)^[ \t]*+(?:unordered )?output:.*+")
_GO_LISTING = regex.compile(r"(?m)(?<=^[ \t]*//)\t")
_CGO = regex.compile(r'\s*+import\s++"C"')
_GENERATED = regex.compile(r"(?m)^\W*+(?:Code generated .* DO NOT EDIT|@generated\b)")
_END_OF_PHP = regex.compile(r"\?>")
_BLADE = regex.compile(r"(?m)@php\b(?!\()(?s:.*?)(?:@endphp|\Z)|^[ \t]*+@[a-z].*+")
_INLINE_TAG = regex.compile(
    r"\{@\w[^{}\n]*+\}|<(?:see|paramref|typeparamref) [^<>\n]*+>|<c>[^<\n]*+</c>|[@\\][pca] \w++"
)
_SECTION_BODY = regex.compile(
    r"(?m)(?<=^(?:Args|Arguments|Returns|Yields|Raises|Notes?|Attributes):\n"
    r"|^\S.{0,80} : .{1,80}\n)[ \t]++"
    r"(?![\w.*]++(?: \([^()\n]*+\))?: )"
)


_lexer = cache(get_lexer_by_name)


def _template(source: Mapped) -> list[Block]:
    """The page around PHP's code."""
    edits, done = [], 0
    for start, kind, value in _lexer("php").get_tokens_unprocessed(source.text):
        if kind is Other:
            edits += [Edit(done, start, STAND_IN)] * (start > done)
            done = start + len(value)
    page = source[:done].edited(edits).sub(_BLADE, "\n")
    return html.read_body(page) if regex.search(r"</[a-zA-Z]", page.text) else []


def _without_file_checks(source: Mapped) -> Mapped:
    """LLVM's tests name the prefixes of their expected lines themselves."""
    prefixes = {name for names in _CHECK_PREFIXES.findall(source.text) for name in names.split(",")}
    found = _PREFIXED.finditer(source.text) if prefixes else ()
    return source.edited(Edit(*prefix.span(), "CHECK") for prefix in found if prefix[0] in prefixes)


def _comments(text: str, lexer: str) -> Iterator[Span]:
    """Each comment. Line comments that follow one another on lines of their own count as one."""
    current, by_line, alone = None, False, False
    tokens: Iterator[tuple[int, Any, str]] = _lexer(lexer).get_tokens_unprocessed(text)
    for start, kind, value in tokens:
        if not (kind in Comment or kind in String.Doc) or kind in _NOT_COMMENTS or not value:
            continue
        marked = bool(_LINE_MARKER.match(value)) and not _ENCLOSED.match(value.lstrip())
        if current:
            gap = text[current.end - 1 : start]  # Some lexers count the line feed as comment.
            same_comment = len(gap) == 1 and not (by_line and gap == "\n")
            next_line = (
                by_line and alone and marked and gap.count("\n") == 1 and not gap[1:].strip()
            )
            if same_comment or next_line:
                current = Span(current.start, start + len(value))
                continue
            yield current
        current, by_line = Span(start, start + len(value)), marked
        alone = not text[text.rfind("\n", 0, start) + 1 : start].strip()
    if current:
        yield current


def _inside(comment: Mapped) -> Mapped:
    """A comment without its markers and its margin."""
    comment = comment.stripped()
    if not (enclosed := _ENCLOSED.match(comment.text)):
        return dedented(comment.sub(_LINE_MARKER, ""))
    inside = comment[slice(*enclosed.span(1))]
    first_line = len(inside.text.partition("\n")[0])
    rest = (
        inside[first_line:] if comment.text[0] not in "/(" else inside[first_line:].sub(_STARS, "")
    )
    return Mapped.join([inside[:first_line].sub(regex.compile(r"\A\s++"), ""), dedented(rest)])


def _read_comment(inside: Mapped) -> list[Block]:
    switches = regex.finditer(r"(?m)^[ \t]*+virgola:.*+", inside.text)
    remarks = [Block(inside[slice(*switch.span())], Kind.REMARK) for switch in switches]
    inside = inside.sub(_INLINE_TAG, STAND_IN).sub(_SECTION_BODY, "").sub(_LABEL, "\n\n")
    inside = inside.sub(_FOR_TOOLS, "\n").sub(_NOT_PROSE, "\n")
    return remarks + as_fragments(markdown.read_body(inside), Role.COMMENT)


def read(lexer: str, source: Mapped) -> list[Block]:
    if max(map(len, source.text.split("\n"))) > MAX_CODE_LINE:
        raise InputError(
            f"it has a line longer than the limit for code, {MAX_CODE_LINE:,} characters"
        )
    if _GENERATED.search(source.text, endpos=2_000):
        return []
    blocks: list[Block] = []
    if lexer == "php":
        source = source.sub(
            _END_OF_PHP, "\n?>"
        )  # It ends a line comment too, unknown to the lexer.
        blocks = _template(source)
    if lexer in ("javascript", "jsx", "tsx") and regex.search(r"</[\w.]*+>|/>", source.text):
        from virgola.prose import jsx  # Its grammar is loaded only where there are elements.

        blocks, source = jsx.split(source)
    source = _without_file_checks(source)
    for start, end in _comments(source.text + "\n", lexer):
        comment = source[start:end]
        blocks += metadata.cell_options(comment, markdown.read_body)
        if lexer != "go":
            blocks += _read_comment(_inside(comment.sub(_PRINTED, "")))
        elif not _CGO.match(source.text, end):
            blocks += _read_comment(_inside(comment.sub(_GO_LISTING, " " * 5)).sub(_GO_OUTPUT, ""))
    return blocks
