"""The formats that Virgola reads, and how a file name or an editor's language selects one."""

from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import PurePath

import regex

from virgola.errors import InputError
from virgola.prose.blocks import Block, Kind
from virgola.prose.latex_macros import Macros
from virgola.prose.limits import check_size
from virgola.prose.tidy import tidy
from virgola.text.characters import UNKNOWN
from virgola.text.mapped import Mapped


@dataclass(frozen=True)
class Format:
    module: str
    """The reader in this package, imported when it is first needed."""
    names: str
    """Extensions and whole file names, in lower case."""
    language_ids: str
    """What editors call it. The first is VS Code's name."""
    lexer: str | None = None
    macros: Macros = Macros()  # noqa: RUF009 (it is a tuple)

    def using(self, macros: Macros) -> "Format":
        """The format as a project's `latex` setting would have it read."""
        return replace(self, macros=macros) if self.module == "latex" else self


def _code(lexer: str, names: str, language_ids: str = "") -> Format:
    return Format("code", names, language_ids or lexer, lexer)


PLAIN = Format("plain", ".txt .text readme", "plaintext text")
FORMATS = (
    PLAIN,
    Format("markdown", ".md .markdown .mdown .mkd .mdx .qmd .rmd", "markdown mdx quarto rmd"),
    Format("latex", ".tex .ltx .latex", "latex tex plaintex"),
    Format("rst", ".rst .rest", "restructuredtext rst"),
    Format("html", ".html .htm .xhtml", "html"),
    Format("typst", ".typ", "typst"),
    Format("commit", "commit_editmsg merge_msg tag_editmsg squash_msg", "git-commit gitcommit"),
    _code("bash", ".sh .bash .zsh", "shellscript sh bash zsh"),
    _code("c", ".c .h"),
    _code("cpp", ".cc .cpp .cxx .hh .hpp .cu"),
    _code("csharp", ".cs", "csharp cs c-sharp"),
    _code("css", ".css"),
    _code("dart", ".dart"),
    _code("go", ".go"),
    _code("haskell", ".hs"),
    _code("java", ".java"),
    _code("javascript", ".js .mjs .cjs"),
    _code("jsx", ".jsx", "javascriptreact jsx"),
    _code("julia", ".jl"),
    _code("kotlin", ".kt .kts"),
    _code("lua", ".lua"),
    _code("perl", ".pl .pm"),
    _code("php", ".php"),
    _code("powershell", ".ps1"),
    _code("python", ".py .pyi"),
    _code("r", ".r"),
    _code("ruby", ".rb"),
    _code("rust", ".rs"),
    _code("scala", ".scala"),
    _code("sql", ".sql"),
    _code("swift", ".swift"),
    _code("toml", ".toml"),
    _code("tsx", ".tsx", "typescriptreact tsx"),
    _code("typescript", ".ts .mts .cts"),
    _code("yaml", ".yaml .yml"),
)
_BY_NAME = {name: format for format in FORMATS for name in format.names.split()}
_BY_LANGUAGE = {name: format for format in FORMATS for name in format.language_ids.split()}

_SAVED_FORM = regex.compile(r"[\ufeff\r\p{Cs}](?:(?<=\r)\n)?")


def find_format(path: PurePath | None, language_id: str = "") -> Format | None:
    """An editor calls every file that it does not know plain text, so there the name decides."""
    by_name = _BY_NAME.get((path.suffix or path.name).lower()) if path else None
    by_language = _BY_LANGUAGE.get(language_id)
    return by_name or by_language if by_language in (None, PLAIN) else by_language


def read_blocks(source: str, format: Format) -> list[Block]:
    """The blocks of a document in the order of their starts, ready to be split into sentences."""
    check_size(len(source))
    if "\0" in source:
        raise InputError("it is a binary file, or text in UTF-16: it holds NUL bytes")
    # No reader has to know of byte order marks, line endings or broken surrogate pairs.
    clean = Mapped.whole(source).sub(
        _SAVED_FORM, lambda s: {"\r": "\n", "\ufeff": ""}.get(s[0], UNKNOWN)
    )
    reader = import_module(f"virgola.prose.{format.module}")
    blocks = reader.read(format.lexer, clean) if format.lexer else reader.read(clean)
    tidied = (b if b.kind is Kind.REMARK else replace(b, prose=tidy(b.prose)) for b in blocks)
    return sorted((block for block in tidied if block.prose), key=lambda b: b.prose.starts[0])
