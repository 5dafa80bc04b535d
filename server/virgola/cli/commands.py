"""What each command does. Each returns its exit status."""

import json
import sys
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from virgola.cli.checking import Run
from virgola.cli.fixing import rewrite, unified_diff
from virgola.cli.options import Options
from virgola.cli.reports import REPORTS, counted, left_out
from virgola.cli.sources import STDIN
from virgola.cli.status import COULD_NOT_CHECK
from virgola.cli.terminal import Progress, complain
from virgola.engine.checker import Checker, known_languages, own_models
from virgola.engine.explaining import full_form
from virgola.engine.findings import collect
from virgola.errors import InputError, ModelError
from virgola.inference.model import Model
from virgola.inference.sessions import Hardware
from virgola.prose.anchors import changed_anchors
from virgola.prose.formats import PLAIN
from virgola.settings.profile import Profile, find_project, load_profile
from virgola.settings.schema import Settings, json_schema
from virgola.text.characters import printable
from virgola.text.edits import apply_edits
from virgola.text.findings import Severity, first_fixes


def check(arguments: Namespace) -> int:
    run = Run(arguments.paths, arguments.stdin_filename, arguments.model, Options.of(arguments))
    run.add_included()
    files = list(run)
    for line in REPORTS[arguments.format](files, run.failures):
        print(line)
    if arguments.format != "text":
        for note in left_out(files):
            complain(note)
    if run.failures:
        return COULD_NOT_CHECK
    return int(any(f.severity is not Severity.HINT for file in files for f in file.findings))


def _write_verbatim(text: str) -> None:
    """A pipe gets the exact bytes. A terminal gets nothing that it would obey."""
    if sys.stdout.isatty():
        text = "\n".join(printable(line.removesuffix("\r")) for line in text.split("\n"))
    sys.stdout.buffer.write(text.encode(errors="replace"))


def fix(arguments: Namespace) -> int:
    run = Run(arguments.paths, arguments.stdin_filename, arguments.model, Options.of(arguments))
    for file in run:
        edits = first_fixes(file.findings)
        old, new = file.bom + file.text, file.bom + apply_edits(file.text, edits)
        if arguments.diff:
            _write_verbatim(unified_diff(file.name, old, new))
        elif file.path == STDIN:
            _write_verbatim(new)
        elif edits:
            try:
                rewrite(file.path, old, new)
                complain(f"{file.name}: {counted(len(edits), 'change')}")
            except OSError as error:
                run.fail(file.name, f"not fixed: {error.strerror}")
                continue
        for was, now in changed_anchors(old, new, file.format):
            complain(
                f"{file.name}: the anchor #{was} becomes #{now}. Mend any link to it in other files"
            )
        for note in left_out([file]):
            complain(f"{file.name}: {note}")
    run.name_included()
    return COULD_NOT_CHECK if run.failures else 0


def _settings_here() -> Settings:
    return load_profile(find_project(Path.cwd())).settings


def explain(arguments: Namespace) -> int:
    with closing(Progress()) as progress:
        checker = Checker(progress.report, own_models(arguments.model))
        checker.use(_settings_here())
        document = checker.read(arguments.sentence, PLAIN)
        if not document.sentences:
            raise InputError("there is no sentence to explain in a language that Virgola checks")
        sections = [full_form(checker.explain(sentence)) for sentence in document.sentences]
        findings, _ = collect(document, checker.results(document.sentences), Profile())
    reported = [f"[{f.rule}] {f.message} ({f.confidence:.0%} sure)" for f in findings]
    print(*sections, "\n".join(reported) or "Nothing is reported.", sep="\n\n")
    return 0


def download(arguments: Namespace) -> int:
    known, settings = known_languages(own_models(arguments.model)), _settings_here()
    hardware = Hardware(settings.device, settings.threads)
    for code in known if arguments.all else arguments.languages or ["en"]:
        if code not in known:
            raise ModelError(
                f"there is no model for {code!r}. This release has: {', '.join(known)}"
            )
        with closing(Progress()) as progress:
            model = Model(known[code].folder, progress.report, arguments.source, hardware=hardware)
            device = model.splice_model.device
        print(f"{code}: ready, runs on {device}")
    return 0


def schema(arguments: Namespace) -> int:
    print(json.dumps(json_schema(), indent=2))
    return 0
