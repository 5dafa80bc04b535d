"""What LaTeX's macros and environments mean for prose. One that is not here reads as a word."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from virgola.prose.blocks import Role


class Macros(NamedTuple):
    """What a project says of its own macros and environments, by name."""

    prose: tuple[str, ...] = ()
    word: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()

    def with_names(self, use: str, names: Iterable[str]) -> "Macros":
        """A name may come with its backslash or its star, and leaves any list that it was in."""
        new = tuple(name.lstrip("\\").rstrip("*") for name in names)
        kept = (tuple(name for name in old if name not in new) for old in self)
        return Macros(
            *(old + new * (key == use) for key, old in zip(self._fields, kept, strict=True))
        )


NO_MACROS = Macros()


class Use(Enum):
    """How a macro or an environment is read."""

    PROSE = auto()
    ASIDE = auto()
    """Prose that is no part of the sentence around it."""
    WORD = auto()
    SKIP = auto()


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


STYLES = _names("""
    emph textbf textit textsl textsc textrm textsf textup textmd textnormal text underline uline
    mbox hl textcolor colorbox href hyperref alert textquote enquote textcquote structure only
    uncover visible onslide ul fbox
""")
"""The last argument is part of the sentence."""

HEADINGS = _names("""
    part chapter section subsection subsubsection paragraph subparagraph title subtitle frametitle
    framesubtitle addchap addsec
""")
ASIDES = _names("""
    footnote footnotetext thanks marginpar caption subcaption captionof multicolumn sidenote endnote
    marginnote todo
""")
"""The last argument is a text of its own, in the middle of another."""

BREAKS = _names("""
    item par maketitle tableofcontents listoffigures listoftables newpage clearpage appendix hline
    cline toprule midrule bottomrule cmidrule includegraphics input include bibliography bibitem
    bibliographystyle printbibliography author date institute affiliation address email keywords
    documentclass usepackage newcommand renewcommand providecommand newenvironment renewenvironment
    newtheorem DeclareMathOperator hypersetup lstset tikzset addcontentsline and lstinputlisting
    subfile import subimport inputminted verbatiminput
""")
"""These end a block, and their arguments are not prose."""

SILENT = _names("""
    label index vspace hspace noindent indent centering raggedright raggedleft smallskip medskip
    bigskip hfill vfill protect relax xspace nocite footnotemark color setlength setcounter
    addtocounter pagestyle thispagestyle selectlanguage textsuperscript textsubscript nolinebreak
    pagebreak phantom phantomsection pause - / @ ! sout st xout
    deleted typeout message PackageError PackageWarning
""")

DECLARATIONS = _names("""
    bf it em sl sc rm sf bfseries itshape slshape scshape rmfamily sffamily upshape mdseries
    normalfont tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge
""")
"""Silent too, but a group after one of these is not its argument."""

CHARACTERS = {
    **{sign: sign for sign in "%&$#_{}"},
    **dict.fromkeys((" ", "\n", ",", ";", ":", "quad", "qquad", "newline", "linebreak"), " "),
    **{"dots": "…", "ldots": "…", "textendash": "–", "textemdash": "—", "S": "§"},
    **{"ss": "ß", "o": "ø", "ae": "æ", "oe": "œ", "aa": "å", "l": "ł", "i": "i"},
}

ACCENTS = {
    **{"`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", "=": "\u0304", "u": "\u0306"},
    **{".": "\u0307", '"': "\u0308", "r": "\u030a", "H": "\u030b", "v": "\u030c", "c": "\u0327"},
}

MATHS_ENVIRONMENTS = _names("""
    equation align alignat flalign gather multline eqnarray displaymath math dmath IEEEeqnarray
""")
CODE_ENVIRONMENTS = _names("""
    verbatim Verbatim BVerbatim LVerbatim spverbatim lstlisting minted alltt comment tikzpicture
    tikzcd pspicture picture circuitikz forest asy algorithmic thebibliography filecontents
    tcblisting semiverbatim luacode pycode pyconsole sageblock Sinput Soutput Highlighting CCSXML
""")
ENVIRONMENTS = dict.fromkeys(MATHS_ENVIRONMENTS, Use.WORD) | dict.fromkeys(
    CODE_ENVIRONMENTS, Use.SKIP
)
TITLED_ENVIRONMENTS = _names("frame block alertblock exampleblock")
"""The groups after the opening are titles."""
TITLED = HEADINGS | _names("item caption subcaption subfloat subfigure example conjecture exercise")
"""The option of these, and of theorems, is a title or a label."""
PARAGRAPH_ENVIRONMENTS = _names("""
    document abstract quote quotation proof theorem lemma corollary proposition definition remark
""")
"""Text in any other environment may be a fragment."""

ROLES = {
    **dict.fromkeys(_names("heading caption subcaption captionof"), Role.TITLE),
    **dict.fromkeys(_names("itemize enumerate description compactitem compactenum"), Role.ITEM),
    **dict.fromkeys(_names("tabular tabularx tabulary longtable tblr multicolumn"), Role.CELL),
}

KNOWN = STYLES | HEADINGS | ASIDES - {"todo"} | BREAKS | DECLARATIONS
"""A document may define these anew, but they are still read as they always are."""

WITH_ARGUMENTS = HEADINGS | ASIDES | _names("label index includegraphics input include texttt")
"""A space may stand between one of these and its argument."""

NAMED_CITATIONS = _names("citet textcite citeauthor citealt citeyear citetitle")
CODE = _names("texttt code cmd command file filename ensuremath")
"""An unknown macro's last argument is checked on its own if it reads like prose. These are not."""
