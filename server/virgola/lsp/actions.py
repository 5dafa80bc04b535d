"""Code actions: the fixes, and the ways for the writer to overrule a finding."""

from collections.abc import Iterator, Sequence

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcInvalidParams

from virgola.errors import StorageError
from virgola.lsp.convert import to_diagnostic, to_range, to_span, to_workspace_edit
from virgola.lsp.fixing import all_fixes
from virgola.lsp.report import Report
from virgola.lsp.session import Session
from virgola.lsp.snapshot import Snapshot
from virgola.settings.store import Ignore, Store
from virgola.text.edits import Span
from virgola.text.findings import RULES, Finding, first_fixes

QUICK_FIX = lsp.CodeActionKind.QuickFix
FIX_ALL = "source.fixAll.virgola"
ADD_WORD, IGNORE_FINDING, DISABLE_RULE = (
    "virgola.addWord",
    "virgola.ignoreFinding",
    "virgola.disableRule",
)
DOWNLOAD_MODEL = "virgola.downloadModel"
APPLY_FIXES = "virgola.applyFixes"
COMMANDS = {
    ADD_WORD: ("uri", "word", "scope"),
    IGNORE_FINDING: ("uri", "rule", "text", "context"),
    DISABLE_RULE: ("uri", "rule"),
    DOWNLOAD_MODEL: ("language",),
    APPLY_FIXES: ("uri",),
}
"""Each with its arguments."""

_FIX_ALL_TITLE = "Fix all Virgola findings"
_WORD_RULES = ("spelling", "dialect")


def _wanted(kind: str, only: Sequence[str] | None) -> bool:
    """A kind includes those under it: `source` asks for `source.fixAll` too."""
    return only is None or any((kind + ".").startswith(asked + ".") for asked in only)


def _overrulings(finding: Finding, uri: str, in_project: bool) -> Iterator[lsp.Command]:
    if finding.rule in _WORD_RULES:
        for scope, whose in (("user", "your"), ("project", "the project’s"))[: 1 + in_project]:
            yield lsp.Command(
                f"Add “{finding.text}” to {whose} word list",
                ADD_WORD,
                arguments=[uri, finding.text, scope],
            )
    yield lsp.Command(
        "Ignore this finding",
        IGNORE_FINDING,
        arguments=[uri, finding.rule, finding.text, finding.context],
    )
    where = "in this project" if in_project else "everywhere"
    yield lsp.Command(
        f"Turn off the rule “{finding.rule}” {where}", DISABLE_RULE, arguments=[uri, finding.rule]
    )


def _quick_fixes(
    session: Session, snapshot: Snapshot, findings: list[Finding]
) -> list[lsp.CodeAction]:
    """All fixes come before all overrulings, so that the first action always mends the text."""
    in_project = bool(findings and session.project(snapshot))
    fixes, overrulings = [], []
    for finding in findings:
        diagnostics = [to_diagnostic(snapshot.lines, finding)]
        for rank, fix in enumerate(finding.fixes):
            edit = to_workspace_edit(
                session.client, snapshot.uri, snapshot.version, snapshot.lines, fix.edits
            )
            fixes.append(
                lsp.CodeAction(fix.title, QUICK_FIX, diagnostics, is_preferred=rank == 0, edit=edit)
            )
        for command in _overrulings(finding, snapshot.uri, in_project):
            overrulings.append(
                lsp.CodeAction(command.title, QUICK_FIX, diagnostics, command=command)
            )
    return fixes + overrulings


def _downloads(report: Report, span: Span) -> Iterator[lsp.CodeAction]:
    for gap in report.gaps:
        if gap.needs_consent and gap.span.touches(span):
            title = f"Download the {gap.language.name} model"
            command = lsp.Command(title, DOWNLOAD_MODEL, arguments=[gap.language.code])
            diagnostic = gap.diagnostic(report.snapshot.lines)
            yield lsp.CodeAction(title, QUICK_FIX, [diagnostic], command=command)


def _offer_to_fix_all(session: Session, uri: str, findings: list[Finding]) -> list[lsp.CodeAction]:
    """A command, since choosing the fixes runs the model, and no quick fix may wait for that."""
    if not (session.client.applies_edits and first_fixes(findings)):
        return []
    command = lsp.Command(_FIX_ALL_TITLE, APPLY_FIXES, arguments=[uri])
    return [lsp.CodeAction(_FIX_ALL_TITLE, FIX_ALL, command=command)]


async def fixes_to_apply(session: Session, uri: str) -> lsp.ApplyWorkspaceEditParams | None:
    report = await session.report(uri, complete=True)
    edit = await all_fixes(session, report.snapshot, report.findings) if report else None
    return lsp.ApplyWorkspaceEditParams(edit, _FIX_ALL_TITLE) if edit else None


async def code_actions(session: Session, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    """From the findings in hand. Only the writer's own request for all fixes waits for the rest."""
    context, actions = params.context, list[lsp.CodeAction]()
    automatic = context.trigger_kind == lsp.CodeActionTriggerKind.Automatic
    # Writers turn `source.fixAll` on for their code's linters, which is no leave to change prose.
    fix_all = FIX_ALL in (context.only or ())
    report = await session.report(params.text_document.uri, complete=fix_all and not automatic)
    if not report:
        return actions
    snapshot, span = report.snapshot, to_span(report.snapshot.lines, params.range)
    if automatic and context.only is None:  # Editors ask this wherever the cursor goes.
        session.unfinished.moved(snapshot.uri, span)
    known = session.shown(report) if automatic else report.findings
    if _wanted(QUICK_FIX, context.only):
        # Of two findings side by side, the one that was asked about comes first.
        asked = [(d.range, d.code) for d in context.diagnostics]
        findings = sorted(
            (finding for finding in known if finding.span.touches(span)),
            key=lambda f: (
                (to_range(snapshot.lines, f.span), f.rule) not in asked,
                not f.span.overlaps(span),
            ),
        )
        actions += [*_quick_fixes(session, snapshot, findings), *_downloads(report, span)]
    if fix_all and (edit := await all_fixes(session, snapshot, known, on_save=automatic)):
        actions.append(lsp.CodeAction(_FIX_ALL_TITLE, FIX_ALL, edit=edit))
    elif context.only is None and actions and report.complete:
        actions += _offer_to_fix_all(session, snapshot.uri, known)
    return actions


def strings(command: str, arguments: Sequence[object]) -> list[str]:
    texts = [argument for argument in arguments if isinstance(argument, str)]
    if not len(texts) == len(arguments) == len(COMMANDS[command]):
        raise JsonRpcInvalidParams(f"{command} takes these strings: {', '.join(COMMANDS[command])}")
    return texts


def run_command(session: Session, command: str, arguments: Sequence[object]) -> None:
    texts = strings(command, arguments)
    if command != DOWNLOAD_MODEL:
        overrule(session, command, *texts)
    elif texts[0] in session.analysis.checker.languages:
        session.analysis.supply.consent.give(texts[0])
    else:
        raise JsonRpcInvalidParams(f"There is no model for {texts[0]!r}.")


def overrule(session: Session, command: str, uri: str, *arguments: str) -> None:
    """Store the writer's decision in the document's project or, outside one, for the user."""
    snapshot = session.find(uri) or Snapshot(uri, "", 0, "", session.client.encoding)
    store = session.project(snapshot) or Store.of_user()
    try:
        if command == ADD_WORD:
            word, scope = arguments
            (store if scope == "project" else Store.of_user()).add_word(word)
        elif command == IGNORE_FINDING:
            store.add_ignore(Ignore(*arguments))
        elif arguments[0] in RULES:
            store.disable_rule(arguments[0])
    except StorageError as error:
        session.notices.show(str(error))
    session.refresh()
