"""The formats that Virgola reads, and how a file name or an editor's language selects one."""

from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import PurePath

import regex

from virgola.errors import InputError
from virgola.prose.blocks import Block, Kind
from virgola.prose.latex_macros import NO_MACROS, Macros
from virgola.prose.limits import check_size
from virgola.prose.tidy import as_saved_plainly, tidy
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
    macros: Macros = NO_MACROS
    preamble: str = ""
    """The definitions of macros in the document's other files."""
    languages: tuple[str, ...] = ()
    """Those that the file which includes this one declares."""

    def using(self, macros: Macros) -> "Format":
        """The format as a project's `latex` setting would have it read."""
        return replace(self, macros=macros) if self.module == "latex" else self


def _code(lexer: str, names: str, language_ids: str = "") -> Format:
    return Format("code", names, language_ids or lexer, lexer)


PLAIN = Format("plain", ".txt .text readme", "plaintext text")
NOT_PROSE = Format("", "", "")
FORMATS = (
    PLAIN,
    Format("markdown", ".md .markdown .mdown .mkd .mdx .qmd .rmd", "markdown mdx quarto rmd"),
    Format("latex", ".tex .ltx .latex", "latex tex plaintex"),
    Format("rst", ".rst .rest", "restructuredtext rst"),
    Format("asciidoc", ".adoc .asciidoc", "asciidoc"),
    Format("org", ".org", "org"),
    Format("notebook", ".ipynb", "jupyter"),
    Format("html", ".html .htm .xhtml", "html"),
    Format("typst", ".typ", "typst"),
    Format("commit", "commit_editmsg merge_msg tag_editmsg squash_msg", "git-commit gitcommit"),
    _code("bash", ".sh .bash .zsh", "shellscript sh bash zsh"),
    _code("c", ".c .h"),
    _code("clojure", ".clj .cljs .cljc"),
    _code("cmake", ".cmake"),
    _code("cpp", ".cc .cpp .cxx .hh .hpp .cu"),
    _code("csharp", ".cs", "csharp cs c-sharp"),
    _code("css", ".css"),
    _code("dart", ".dart"),
    _code("docker", "dockerfile containerfile", "dockerfile"),
    _code("elixir", ".ex .exs"),
    _code("elm", ".elm"),
    _code("erlang", ".erl .hrl"),
    _code("fortran", ".f90 .f95 .f03 .f08"),
    _code("fsharp", ".fs .fsi .fsx"),
    _code("go", ".go"),
    _code("graphql", ".graphql .gql"),
    _code("groovy", ".groovy .gradle"),
    _code("haskell", ".hs"),
    _code("java", ".java"),
    _code("javascript", ".js .mjs .cjs"),
    _code("jsx", ".jsx", "javascriptreact jsx"),
    _code("julia", ".jl"),
    _code("kotlin", ".kt .kts"),
    _code("less", ".less"),
    _code("lisp", ".lisp .el"),
    _code("lua", ".lua"),
    _code("make", ".mk makefile", "makefile make"),
    _code("nim", ".nim"),
    _code("nix", ".nix"),
    _code("objective-c", ".m .mm", "objective-c objective-cpp objc"),
    _code("ocaml", ".ml .mli"),
    _code("perl", ".pl .pm"),
    _code("php", ".php .phtml"),
    _code("powershell", ".ps1"),
    _code("protobuf", ".proto", "proto proto3 protobuf"),
    _code("python", ".py .pyi"),
    _code("r", ".r"),
    _code("ruby", ".rb"),
    _code("rust", ".rs"),
    _code("scala", ".scala"),
    _code("scheme", ".scm"),
    _code("scss", ".scss"),
    _code("solidity", ".sol"),
    _code("sql", ".sql"),
    _code("swift", ".swift"),
    _code("terraform", ".tf"),
    _code("toml", ".toml"),
    _code("tsx", ".tsx", "typescriptreact tsx"),
    _code("typescript", ".ts .mts .cts"),
    _code("yaml", ".yaml .yml"),
    _code("zig", ".zig"),
)
_BY_NAME = {name: format for format in FORMATS for name in format.names.split()}
_BY_LANGUAGE = {name: format for format in FORMATS for name in format.language_ids.split()}

_FOR_PROGRAMS = regex.compile(
    r"""(?x)(?:(?:(?:dev|tests?|docs?|ci|prod|build|lint|pip|extra|optional)[-_.])?
        (?:requirements|constraints)(?:[-_.][\w.-]+)?
      | cmakelists | cmakecache | conanfile | meson_options | compile_flags | install_manifest
      | robots | (?:app-)?ads | runtime | top_level | entry_points | dependency_links | requires
      | (?:md5|sha\d*+|check)sums? | (?:spelling_)?wordlist
      | apt | packages | bindep | security | version | manifest | \w*suppressions | cmake\w++
    )\.txt | git-rebase-todo"""
)
"""Files of builds and servers whose names make them look like text."""


def find_format(path: PurePath | None, language_id: str = "") -> Format | None:
    """An editor calls every file that it does not know plain text, so there the name decides."""
    by_name = _BY_NAME.get((path.suffix or path.name).lower()) if path else None
    if path and (
        _FOR_PROGRAMS.fullmatch(path.name.lower())
        or (by_name is PLAIN and path.parent.name == "requirements" and path.stem.islower())
    ):
        by_name = NOT_PROSE
    by_language = _BY_LANGUAGE.get(language_id)
    return by_name or by_language if by_language in (None, PLAIN) else by_language


def _read(source: Mapped, format: Format) -> list[Block]:
    reader = import_module(f"virgola.prose.{format.module}")
    if format.module == "latex":
        return reader.read(source, format.macros, format.preamble)
    return reader.read(format.lexer, source) if format.lexer else reader.read(source)


def read_blocks(source: str, format: Format) -> list[Block]:
    """The blocks of a document in the order of their starts, ready to be split into sentences."""
    check_size(len(source))
    if "\0" in source:
        raise InputError("it is a binary file, or text in UTF-16: it holds NUL bytes")
    blocks = _read(as_saved_plainly(Mapped.whole(source)), format) if format.module else []
    tidied = (b if b.kind is Kind.REMARK else replace(b, prose=tidy(b.prose)) for b in blocks)
    return sorted((block for block in tidied if block.prose), key=lambda b: b.prose.starts[0])
