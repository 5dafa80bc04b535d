"""The commands that run or fetch models. Each returns its exit status."""

import json
import sys
from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from itertools import chain
from pathlib import Path

from virgola.checks.language import LEARNER
from virgola.cli.applying import ask_and_fix, fix_files, print_patch
from virgola.cli.checking import Checked, Run
from virgola.cli.options import Options
from virgola.cli.reports import REPORTS, counted, left_out, statistics, summary
from virgola.cli.sources import STDIN
from virgola.cli.status import CLEAN, COULD_NOT_CHECK, FOUND
from virgola.cli.terminal import Progress, complain
from virgola.engine.checker import Checker, known_languages, own_models
from virgola.engine.explaining import full_form
from virgola.engine.findings import collect, rulings
from virgola.errors import InputError, ModelError
from virgola.inference.model import Model
from virgola.inference.sessions import Hardware
from virgola.prose.formats import PLAIN
from virgola.settings.baseline import Baseline
from virgola.settings.schema import AUTO, json_schema
from virgola.text.characters import printable
from virgola.text.findings import Severity


def _run(arguments: Namespace, options: Options) -> Run:
    paths = arguments.paths or ["."]
    if STDIN in map(Path, paths) and (options.changed is not None or options.interactive):
        raise InputError("--changed and --interactive need files, and cannot read standard input")
    return Run(paths, arguments.stdin_filename, arguments.model, options)


def _report(files: list[Checked], run: Run, options: Options) -> None:
    """Beside a report for a program, what is for a person goes to standard error."""
    if options.format == "text" and options.statistics:
        lines = chain(statistics(files), summary(files, run.failures))
    else:
        lines = chain(REPORTS[options.format](files, run.failures))
    for line in lines:
        print(line)
    if options.format != "text":
        for line in statistics(files) if options.statistics else ():
            print(line, file=sys.stderr)
        for note in left_out(files):
            complain(note)


def _record(files: list[Checked], path: Path, options: Options) -> None:
    Baseline(path).record({Path(file.name): file.findings for file in files}, options.runs)
    found = counted(sum(len(file.findings) for file in files), "finding")
    complain(f"{path} now holds the {found} of {counted(len(files), 'file')}")
    if not Options(config=options.config).profile_in(Path.cwd()).baseline:
        complain("to leave them out, name it in the setting `baseline`, or pass --baseline")
    for note in left_out(files):
        complain(note)


def check(arguments: Namespace) -> int:
    options = Options.of(arguments)
    run = _run(arguments, options)
    run.add_included()
    files = list(run)
    if options.write_baseline:
        _record(files, options.write_baseline, options)
    if not options.write_baseline or options.statistics or options.format != "text":
        _report(files, run, options)
    if run.failures:
        return COULD_NOT_CHECK
    warns = any(f.severity is Severity.WARNING for file in files for f in file.findings)
    return FOUND if warns and not options.write_baseline else CLEAN


def fix(arguments: Namespace) -> int:
    options = Options.of(arguments)
    if not (arguments.paths or options.diff or options.interactive or options.changed):
        raise InputError("name what to fix. `virgola fix .` changes every file under this folder")
    run = _run(arguments, options)
    (print_patch if options.diff else ask_and_fix if options.interactive else fix_files)(run)
    run.name_included()
    return COULD_NOT_CHECK if run.failures else CLEAN


def explain(arguments: Namespace) -> int:
    options = Options.of(arguments)
    profile = replace(options.profile_in(Path.cwd()), path=None)
    with closing(Progress()) as progress:
        checker = Checker(progress.report, own_models(arguments.model))
        checker.use(profile.settings)
        document = checker.read(arguments.sentence, PLAIN, options.language or AUTO)
        if not document.sentences:
            raise InputError("there is no sentence to explain in a language that Virgola checks")
        results, sections = checker.results(document.sentences, thorough=True), []
        for sentence in document.sentences:
            sections.append(full_form(checker.explain(sentence)))
            if ruled := rulings(sentence, document, results, profile):
                lines = (f"{r.verdict:<8} [{r.rule}] {r.change}: {r.reason}" for r in ruled)
                sections.append("\n".join(["What became of each proposal", *map(printable, lines)]))
    reported = [
        f"{found.severity} [{found.rule}] {found.message} ({found.confidence:.0%} sure)"
        for found in collect(document, results, profile).findings
    ]
    print(*sections, "\n".join(reported) or "Nothing is reported.", sep="\n\n")
    return CLEAN


def download(arguments: Namespace) -> int:
    known = known_languages(own_models(arguments.model))
    settings = Options.of(arguments).profile_in(Path.cwd()).settings
    hardware = Hardware(settings.device, settings.threads)
    for code in known if arguments.all else arguments.languages or ["en"]:
        if code not in known:
            raise ModelError(
                f"there is no model for {code!r}. This release has: {', '.join(known)}"
            )
        language = known[code]
        # A machine with no network could not prepare the other edition later.
        if (arguments.all or arguments.source) and not arguments.edition:
            editions = [language, language.in_edition(LEARNER)]
        else:
            editions = [language.in_edition(settings.edition)]
        with closing(Progress()) as progress:
            for folder in dict.fromkeys(edition.folder for edition in editions):
                model = Model(folder, progress.report, arguments.source, hardware=hardware)
                device = model.splice_model.device
        print(f"{code}: ready, runs on {device}")
    return CLEAN


def schema(arguments: Namespace) -> int:
    print(json.dumps(json_schema(), indent=2))
    return CLEAN
