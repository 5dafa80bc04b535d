"""A table's column may show errors on purpose, as under "Wrong" in a style guide."""

import regex

_SHOWS_ERRORS = regex.compile(
    r"""(?i)\W*+(?:(?:common|frequent|forma|frase|grafia|esempio)\ |常见|常見|よくある)?(?:
      wrong|incorrect|bad|poor|don['’]?ts?|do\ not|avoid|before|instead\ of
    | not\ (?:this|recommended)
    | mis-?spell(?:ing|ed)s?|misspelt|typos?|mistakes?|ungrammatical|erroneous
    | sbagliat[oaie]|errat[oaie]|scorrett[oaie]|(?:da\ )?evitare|prima|refus[oi]|invece\ di
    | 错误|錯誤|错|錯|误|誤り?|错别字|錯別字|病句|不正[确確]|不推[荐薦]|避免|修[改正]前
    | 間違い|誤[用字記]|悪い|非推奨|変更前|NG
    )(?:\ ?(?:examples?|forms?|spellings?|usage|words?|sentences?|text|use|say|write
        |示?例|写法|寫法|用法|表[記現]))?\W*+
    | \W*[❌✗✘👎]\W*""",
    regex.VERBOSE,
)


class Columns:
    """Follows a table cell by cell."""

    def __init__(self) -> None:
        self._column = 0
        self._has_text = self._in_body = False
        self._wrong: set[int] = set()

    def next_cell(self) -> None:
        self._column += 1

    def next_row(self) -> None:
        self._column, self._in_body = 0, self._has_text

    def is_prose(self, cell: str) -> bool:
        self._has_text = True
        if not self._in_body and _SHOWS_ERRORS.fullmatch(cell):
            self._wrong.add(self._column)
        return not (self._in_body and self._column in self._wrong)
