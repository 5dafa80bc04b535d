"""Code actions: the fixes, and the ways for the writer to overrule a finding."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from lsprotocol import types as lsp

from virgola.errors import InputError, StorageError
from virgola.lsp.convert import to_diagnostic, to_span, to_workspace_edit
from virgola.lsp.session import Session
from virgola.lsp.snapshot import Snapshot
from virgola.settings.store import Ignore, Store
from virgola.text.findings import RULES, Finding, first_fixes

QUICK_FIX = lsp.CodeActionKind.QuickFix
FIX_ALL = "source.fixAll.virgola"
ADD_WORD, IGNORE_FINDING, DISABLE_RULE = (
    "virgola.addWord",
    "virgola.ignoreFinding",
    "virgola.disableRule",
)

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
    in_project = session.profile(snapshot).project is not None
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


async def code_actions(session: Session, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    snapshot, context = session.snapshots.get(params.text_document.uri), params.context
    actions: list[lsp.CodeAction] = []
    if not snapshot:
        return actions
    with suppress(InputError):
        if _wanted(QUICK_FIX, context.only):
            span = to_span(snapshot.lines, params.range)
            findings = await session.findings(snapshot, span)
            # Of two findings side by side, the one that was asked about comes first.
            asked = [(d.range, d.code) for d in context.diagnostics]
            findings.sort(
                key=lambda f: (
                    (to_diagnostic(snapshot.lines, f).range, f.rule) not in asked,
                    not f.span.overlaps(span),
                )
            )
            actions += _quick_fixes(session, snapshot, findings)
        # A menu, or a save, gets what is known by now. Only a request by name waits for the rest.
        named = context.only is not None
        if _wanted(FIX_ALL, context.only) and (named or actions):
            wait = named and context.trigger_kind != lsp.CodeActionTriggerKind.Automatic
            if edits := first_fixes(await session.findings(snapshot, wait=wait)):
                edit = to_workspace_edit(
                    session.client, snapshot.uri, snapshot.version, snapshot.lines, edits
                )
                actions.append(lsp.CodeAction("Fix all Virgola findings", FIX_ALL, edit=edit))
    return actions if session.snapshots.get(snapshot.uri) is snapshot else []


def overrule(session: Session, command: str, uri: str, *arguments: str) -> None:
    """Store the writer's decision in the document's project or, outside one, for the user."""
    snapshot = session.snapshots.get(uri) or Snapshot(uri, "", 0, "", session.client.encoding)
    store = session.profile(snapshot).project or Store.of_user()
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
