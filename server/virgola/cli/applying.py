"""What `fix` does with each checked file: write it, print it, print its patch, or ask."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from virgola.cli.checking import Checked, Run
from virgola.cli.fixing import rewrite, unified_diff
from virgola.cli.interactive import Dialogue, Draft, Quit
from virgola.cli.naming import patch_folder
from virgola.cli.reports import counted, left_out
from virgola.cli.review import Review
from virgola.cli.sources import STDIN
from virgola.cli.terminal import complain
from virgola.engine.settling import settled
from virgola.prose.anchors import changed_anchors
from virgola.text.characters import printable
from virgola.text.edits import Edit, apply_edits
from virgola.text.findings import Finding
from virgola.text.positions import LineIndex


def _write_verbatim(text: str) -> None:
    """A pipe gets the exact bytes. A terminal gets nothing that it would obey."""
    if sys.stdout.isatty():
        text = "\n".join(printable(line.removesuffix("\r")) for line in text.split("\n"))
    sys.stdout.buffer.write(text.encode(errors="replace"))


def _stored(file: Checked, edits: Sequence[Edit] = ()) -> str:
    return file.bom + apply_edits(file.text, edits)


def _sure_edits(run: Run, file: Checked, review: Review | None) -> list[Edit]:
    edits, held = list[Edit](), list[Finding]()
    if review:
        with run.guarding(file.name):
            edits, held = settled(file.text, file.findings, lambda t: review.outcome_of(t).findings)
    lines = LineIndex(file.text)
    for finding in held:
        place = f"{file.name}:{lines.position(finding.span.start)[0] + 1}"
        complain(f"{place}: “{finding.text}” is left as it is, since its fix draws a warning too")
    return edits


def _tell(file: Checked, edits: Sequence[Edit], written: bool) -> None:
    if edits and written:
        complain(f"{file.name}: {counted(len(edits), 'change')}")
    for was, now in changed_anchors(_stored(file), _stored(file, edits), file.format):
        complain(
            f"{file.name}: the anchor #{was} becomes #{now}. Mend any link to it in other files"
        )
    for note in left_out([file]):
        complain(f"{file.name}: {note}")


def fix_files(run: Run) -> None:
    for file, review in run.reviews():
        edits = _sure_edits(run, file, review)
        try:
            if file.path == STDIN:
                _write_verbatim(_stored(file, edits))
            elif edits:
                rewrite(file.path, _stored(file), _stored(file, edits))
        except BrokenPipeError:
            raise
        except OSError as error:
            run.fail(file.name, f"not fixed: {error.strerror}")
        else:
            _tell(file, edits, written=file.path != STDIN)


def print_patch(run: Run) -> None:
    folder, is_empty = patch_folder(list(map(run.name_of, run.paths))), True
    for file, review in run.reviews():
        if edits := _sure_edits(run, file, review):
            name = Path(os.path.realpath(file.name)).relative_to(folder).as_posix()
            _write_verbatim(unified_diff(name, _stored(file), _stored(file, edits)))
            is_empty = False
        _tell(file, edits, written=False)
    if folder != Path.cwd() and not is_empty:
        complain(f"apply the patch in {folder}")


class _Saver:
    def __init__(self, file: Checked) -> None:
        self._file = file
        self.edits: list[Edit] = []
        """Those that are on the disk."""

    def __call__(self, edits: list[Edit]) -> None:
        file = self._file
        # Ctrl-C may come between a write and the note of it.
        if edits != self.edits and file.path.read_bytes() != _stored(file, edits).encode():
            rewrite(file.path, _stored(file, self.edits), _stored(file, edits))
        self.edits = list(edits)


def ask_and_fix(run: Run) -> None:
    dialogue = Dialogue()
    for file, review in run.reviews():
        saver = _Saver(file)
        try:
            if review and file.findings:
                run.progress.clear()
                dialogue.go_through(Draft(file, review, saver))
        except Quit:
            return
        except OSError as error:
            run.fail(file.name, f"not fixed: {error.strerror}")
        finally:
            _tell(file, saver.edits, written=True)
