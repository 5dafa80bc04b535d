"""`fix --interactive`: ask about each finding in turn, as `git add -p` does about each hunk."""

import sys
from collections.abc import Callable
from dataclasses import replace

from virgola.cli.checking import Checked
from virgola.cli.excerpts import excerpt
from virgola.cli.reports import headline
from virgola.cli.review import Review
from virgola.cli.terminal import complain
from virgola.engine.patterns import Cover
from virgola.engine.settling import Moves
from virgola.errors import InputError, StorageError
from virgola.settings.store import Ignore, Store, word_key
from virgola.text.characters import printable
from virgola.text.edits import Edit, apply_edits
from virgola.text.findings import Finding, Fix
from virgola.text.positions import LineIndex

_WORD_RULES = ("spelling", "dialect")
_HELP = {
    "y": "take the fix",
    "n": "skip this finding",
    "e": "type what is to replace the marked text",
    "w": "add the word to the word list",
    "i": "ignore this finding from now on",
    "a": "take this fix, and all the later ones of its kind",
    "q": "quit, and keep the fixes that were taken",
}


class Quit(Exception):
    """The writer has had enough."""


class Draft:
    """One file, with the fixes that have been taken so far."""

    def __init__(self, file: Checked, review: Review, save: Callable[[list[Edit]], None]) -> None:
        self.file, self.review, self._save = file, review, save
        self.store = review.profile.project or Store.of_user()
        self.edits: list[Edit] = []
        self.ignored: list[Finding] = []

    def save(self) -> None:
        self._save(self.edits)

    def is_free(self, fix: Fix) -> bool:
        spans = [edit.span for edit in fix.edits]
        return not any(e.span == s or e.span.overlaps(s) for e in self.edits for s in spans)

    def show(self, finding: Finding) -> None:
        """In the text as it stands now."""
        moves, text = Moves(self.edits), apply_edits(self.file.text, self.edits)
        fixes = (
            Fix(fix.title, tuple(Edit(*moves.span(edit.span), edit.text) for edit in fix.edits))
            for fix in finding.fixes
        )
        moved = replace(finding, span=moves.span(finding.span), fixes=tuple(fixes))
        file, lines = replace(self.file, text=text), LineIndex(text)
        sentence = moves.span(self.file.sentence_of(finding))
        print("", headline(file, lines, moved), sep="\n")
        print(*excerpt(lines, file.format, moved, sentence), sep="\n")
        for number, fix in enumerate(finding.fixes if len(finding.fixes) > 1 else (), 1):
            print(f"{number:>5}) {fix.title}")

    def renew_ignores(self) -> None:
        """A fix beside an ignored finding changes the context by which it is remembered."""
        if self.ignored and self.edits:
            moves = Moves(self.edits)
            places = {(moves.span(finding.span), finding.rule) for finding in self.ignored}
            for found in self.review.outcome_of(apply_edits(self.file.text, self.edits)).findings:
                if (found.span, found.rule) in places:
                    self.store.add_ignore(Ignore(found.rule, found.text, found.context))


class Dialogue:
    """What the writer decides for a word or a kind holds in the later files too."""

    def __init__(self) -> None:
        self._kinds: set[tuple[str, bool]] = set()
        """Each is a rule, and whether its findings are only likely."""
        self._words: set[str] = set()
        self._ignores: set[Ignore] = set()
        self._answered = False

    def _ask(self, prompt: str) -> str:
        try:
            answer = input(prompt)
        except EOFError:
            print()
            if self._answered or sys.stdin.isatty():
                raise Quit from None
            raise InputError("--interactive needs a terminal, or answers on a pipe") from None
        self._answered = True
        return answer.strip()

    def _own_fix(self, finding: Finding, draft: Draft) -> Fix | None:
        typed = self._ask(f"Replace “{printable(finding.text)}” with (nothing goes back): ")
        if not typed:
            return None
        edits = draft.review.replacing(finding, typed) if printable(typed) == typed else None
        if edits is None or not draft.is_free(fix := Fix(typed, tuple(edits))):
            print("That cannot be written here without harm to the markup. Use an editor.")
            return None
        return fix

    def _obey(self, key: str, finding: Finding, draft: Draft) -> bool:
        """False if the finding is still to be decided."""
        if key == "q":
            raise Quit
        if key == "w":
            draft.store.add_word(finding.text)
            self._words.add(word_key(finding.text))
        elif key == "i":
            draft.store.add_ignore(ignore := Ignore(finding.rule, finding.text, finding.context))
            self._ignores.add(ignore)
            draft.ignored.append(finding)
        elif key == "e":
            if not (fix := self._own_fix(finding, draft)):
                return False
            draft.edits += fix.edits
        elif key != "n":
            draft.edits += finding.fixes[int(key) - 1 if key.isdigit() else 0].edits
            if key == "a":
                self._kinds |= {(finding.rule, False), (finding.rule, finding.likely)}
        return True

    def _decide(self, finding: Finding, draft: Draft, count: str) -> None:
        absent = "ya" * (not finding.fixes) + "w" * (finding.rule not in _WORD_RULES)
        keys = [key for key in _HELP if key not in absent]
        numbers = [str(number) for number in range(1, len(finding.fixes) + 1)]
        listed = ",".join([*keys, *[f"1-{len(numbers)}"] * (len(numbers) > 1), "?"])
        question = "Take this fix" if finding.fixes else "There is no fix. What now"
        draft.show(finding)
        while True:
            key = self._ask(f"({count}) {question} [{listed}]? ").lower()
            key = {"yes": "y", "no": "n", "s": "n", "quit": "q"}.get(key, key)
            if key not in (*keys, *numbers):
                print(*(f"{key} - {_HELP[key]}" for key in keys), sep="\n")
                print("A number takes that fix.\n" * (len(numbers) > 1), end="")
                continue
            try:
                if self._obey(key, finding, draft):
                    return
            except StorageError as error:
                complain(str(error))

    def _is_settled(self, finding: Finding, draft: Draft) -> bool:
        return (
            (finding.rule in _WORD_RULES and word_key(finding.text) in self._words)
            or Ignore(finding.rule, finding.text, finding.context) in self._ignores
            or Cover(edit.span for edit in draft.edits).hides(finding.span)
            or not all(map(draft.is_free, finding.fixes[:1]))
        )

    def go_through(self, draft: Draft) -> None:
        """The file is saved before each question, so that no way of stopping loses an answer."""
        findings = draft.file.findings
        try:
            for number, found in enumerate(findings, 1):
                if self._is_settled(found, draft):
                    continue
                finding = replace(found, fixes=tuple(filter(draft.is_free, found.fixes)))
                if finding.fixes and (finding.rule, finding.likely) in self._kinds:
                    draft.edits += finding.fixes[0].edits
                else:
                    draft.save()
                    self._decide(finding, draft, f"{number}/{len(findings)}")
        finally:
            draft.save()
            draft.renew_ignores()
