"""Text that a program wrote or will read, where it stands among prose. A fix would break it."""

import regex

from virgola.text.characters import STAND_IN
from virgola.text.mapped import Mapped

_LEVEL = r"(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERR(?:OR)?|SEVERE|CRIT(?:ICAL)?|FATAL|PANIC)"
_TIME = r"\d\d:\d\d:\d\d"
OUTPUT_LINE = regex.compile(
    rf"""(?mx)^[ \t]*+\K(?:
      \[?(?:\d{{2,4}}[-/.]\w{{2,3}}[-/.]\d{{2,4}}[T\ :_]
        |(?:[A-Z][a-z]{{2}}\ ++){{1,2}}\d\d?\ |[IWEF]\d{{4}}\ )
        {_TIME}
    | \[?[\d/.:,TZ+-]{{5,40}}+(?:\ [\d:.,]++)?\]?[ \t|-]++(?:\[[^\]\n]{{1,40}}\]\ )?\[?{_LEVEL}\b
    | \[{_TIME}(?:[.,]\d++)?\]\ [a-z\[] | {_TIME}[.,]\d{{3}} | \[\ *+\d++\.\d{{3,}}\]
    | \[\ ?(?i:{_LEVEL})\ *+\](?!\ [A-Z][a-z]++\ .*[.!]$) | \[(?!WARNING|NOTICE){_LEVEL}\ *+\]
    | {_LEVEL}(?::\S|\ *+[\[|]|\ \ |\t|:?\ [a-z\d]) | (?:TRACE|DEBUG|WARN|ERROR|FATAL|SEVERE):[ ]
    | (?:error|warning|fatal|panic)(?:\[\w++\]|\ [A-Z]++\d++)?:\ | npm\ (?:ERR!|WARN|error|warn)[ ]
    | [\w./\\-]++(?<=\.\w++)(?::\d++(?::\d++)?|\(\d++,\d++\)):[ ]
    | (?:Uncaught\ |Caused\ by:\ )?[\w.]++(?<=[a-z](?:Error|Exception|Warning)):[ ]
    | Traceback\ \(most | File\ "[^"\n]++",\ line\ \d | Exception\ in\ thread\
    | thread\ '.*'\ panicked
    | at\ [\w$<>.]++\ ?\([^()\n]*:\d++\) | (?:time|ts|level)=\S++\ \w++= | (?:\d++\.){{3}}\d++\ -[ ]
    | (?:not\ )?ok\ \d++\ -\ | ---\ (?:FAIL|PASS|SKIP): | (?:FAILED|PASSED)\ \S++(?<=::\S++)
    | (?:[\w.-]++@[\w.-]++:\S*)?\$\ [a-z.][^$\n]*+$ | >>>[ ]
    ).*+"""
)
"""A line of a log, of a compiler's or a test's output, or of a terminal."""

_LISTING = (
    r"(?:highlight|code(?:[-_]?(?:block|toggle))?|sourcecode|prism|mermaid|plantuml|graphviz|goat"
    r"|diagram|chart|katex|math(?:jax)?|latex|terminal|console|shell|text|comment|schema"
    r"|javascript|stylesheet|style)(?![\w-])"
)
_OPENER = r"\{(?:%-?|\{[<%])\s*+"
_TEMPLATE_LISTING = regex.compile(
    rf"""(?sx)(?<!`){_OPENER}(?P<name>{_LISTING})[^\n]{{0,300}}?(?<!/)[%>]\}}
    (?:[^{{]++|(?!{_OPENER}(?:end|/\s*+)?{_LISTING}|\{{%\ end\ )\{{)*+
    {_OPENER}(?:(?:end|/\s*+)(?P=name)|end)\s*+-?[%>]\}}\}}?"""
)


def without_listings(source: Mapped) -> Mapped:
    """Drop the code between the paired tags of Jekyll, Hugo and their like."""
    return source.sub(_TEMPLATE_LISTING, lambda text: "\n" if "\n" in text else STAND_IN)
