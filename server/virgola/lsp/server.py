"""Connect the protocol's methods to a session, and serve them over standard input and output."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn, cast

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from virgola import __version__
from virgola.checks.language import load_language
from virgola.engine.checker import own_models
from virgola.lsp import actions, explain, syncing
from virgola.lsp.convert import SOURCE, Client
from virgola.lsp.editor_settings import are_ours
from virgola.lsp.protocol import Protocol
from virgola.lsp.session import Session
from virgola.lsp.uris import path_of
from virgola.text.positions import Encoding

_SWITCH_SECONDS = 0.0002


class Server(LanguageServer):
    session: Session
    models: Sequence[Path] = ()
    cached = False
    shut_down = False


def _workspaces(server: Server) -> list[Any]:
    uris = [*server.workspace.folders, server.workspace.root_uri]
    return [path for uri in uris if uri and (path := path_of(uri))]


def _initialize(ls: Server, params: lsp.InitializeParams) -> None:
    chosen = ls.workspace.position_encoding
    client = Client.of(params.capabilities, cast(Encoding, getattr(chosen, "value", chosen)))
    ls.session = Session(ls, client, _workspaces(ls), ls.models, ls.cached)
    ls.session.settings.start_with(params.initialization_options)


def _initialized(ls: Server, params: lsp.InitializedParams) -> None:
    ls.session.ask_for_settings()
    ls.session.analysis.send_status()
    ls.session.watching.start()


def _shutdown(ls: Server, params: None) -> None:
    ls.shut_down = True
    ls.session.analysis.checker.cache.flush()


def _did_open(ls: Server, params: lsp.DidOpenTextDocumentParams) -> None:
    syncing.open_document(ls.session, params.text_document)


def _did_change(ls: Server, params: lsp.DidChangeTextDocumentParams) -> None:
    syncing.change_document(ls.session, params.text_document, params.content_changes)


def _did_close(ls: Server, params: lsp.DidCloseTextDocumentParams) -> None:
    ls.session.close(params.text_document.uri)


def _did_open_notebook(ls: Server, params: lsp.DidOpenNotebookDocumentParams) -> None:
    for cell in params.cell_text_documents:
        syncing.open_document(ls.session, cell, params.notebook_document.uri)


def _did_change_notebook(ls: Server, params: lsp.DidChangeNotebookDocumentParams) -> None:
    if params.change.cells:
        syncing.change_cells(ls.session, params.notebook_document.uri, params.change.cells)


def _did_close_notebook(ls: Server, params: lsp.DidCloseNotebookDocumentParams) -> None:
    for cell in params.cell_text_documents:
        ls.session.close(cell.uri)


def _did_save(ls: Server, params: object) -> None:
    ls.session.unfinished.release(tell=False)
    ls.session.analysis.retry_model()
    ls.session.refresh()


def _did_change_configuration(ls: Server, params: lsp.DidChangeConfigurationParams) -> None:
    if are_ours(params.settings):
        ls.session.configure(params.settings)
    else:
        ls.session.ask_for_settings()


def _did_change_surroundings(ls: Server, params: object) -> None:
    ls.session.workspaces = _workspaces(ls)
    ls.session.refresh()


async def _diagnostic(
    ls: Server, params: lsp.DocumentDiagnosticParams
) -> lsp.RelatedFullDocumentDiagnosticReport:
    return lsp.RelatedFullDocumentDiagnosticReport(
        await ls.session.diagnostics(params.text_document.uri)
    )


async def _code_action(ls: Server, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    return await actions.code_actions(ls.session, params)


async def _hover(ls: Server, params: lsp.HoverParams) -> lsp.Hover | None:
    return await explain.hover(ls.session, params)


async def _explain(ls: Server, params: lsp.TextDocumentPositionParams) -> dict[str, Any] | None:
    return await explain.explain(ls.session, params.text_document.uri, params.position)


async def _apply_fixes(ls: Server, *arguments: Any) -> None:
    [uri] = actions.strings(actions.APPLY_FIXES, arguments)
    if fixes := await actions.fixes_to_apply(ls.session, uri):
        ls.workspace_apply_edit(fixes)


def _register_command(server: Server, command: str) -> None:
    @server.command(command)
    def run(ls: Server, *arguments: Any) -> None:
        actions.run_command(ls.session, command, arguments)


def create_server() -> Server:
    server = Server(
        SOURCE,
        __version__,
        text_document_sync_kind=lsp.TextDocumentSyncKind.Incremental,
        notebook_document_sync=syncing.NOTEBOOKS,
        protocol_cls=Protocol,
    )
    syncs: dict[str, Any] = {
        lsp.TEXT_DOCUMENT_DID_OPEN: _did_open,
        lsp.TEXT_DOCUMENT_DID_CHANGE: _did_change,
        lsp.TEXT_DOCUMENT_DID_CLOSE: _did_close,
        lsp.NOTEBOOK_DOCUMENT_DID_OPEN: _did_open_notebook,
        lsp.NOTEBOOK_DOCUMENT_DID_CHANGE: _did_change_notebook,
        lsp.NOTEBOOK_DOCUMENT_DID_CLOSE: _did_close_notebook,
    }
    # pygls ends lines at U+2028 and form feeds too, so its copies of the documents would drift.
    for method in syncs:
        del server.protocol.fm.builtin_features[method]
    handlers: dict[str, Any] = {
        lsp.INITIALIZE: _initialize,
        lsp.INITIALIZED: _initialized,
        lsp.SHUTDOWN: _shutdown,
        **syncs,
        lsp.TEXT_DOCUMENT_DID_SAVE: _did_save,
        lsp.NOTEBOOK_DOCUMENT_DID_SAVE: _did_save,
        lsp.WORKSPACE_DID_CHANGE_CONFIGURATION: _did_change_configuration,
        lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES: _did_change_surroundings,
        lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: _did_change_surroundings,
        lsp.TEXT_DOCUMENT_DIAGNOSTIC: _diagnostic,
        lsp.TEXT_DOCUMENT_CODE_ACTION: _code_action,
        lsp.TEXT_DOCUMENT_HOVER: _hover,
        explain.EXPLAIN: _explain,
    }
    options = {
        lsp.TEXT_DOCUMENT_DIAGNOSTIC: lsp.DiagnosticOptions(False, False, identifier=SOURCE),
        lsp.TEXT_DOCUMENT_CODE_ACTION: lsp.CodeActionOptions([actions.QUICK_FIX, actions.FIX_ALL]),
    }
    for method, handler in handlers.items():
        server.feature(method, options.get(method))(handler)
    for command in actions.COMMANDS:
        if command != actions.APPLY_FIXES:
            _register_command(server, command)
    server.command(actions.APPLY_FIXES)(_apply_fixes)
    return server


def serve(models: Sequence[Path], cached: bool = True) -> NoReturn:
    """Raises ModelError if one of the user's `models` is no model folder."""
    folders = [load_language(folder).folder for folder in own_models(models)]
    # One stray print would corrupt the protocol, so it gets a private copy of standard output.
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # A model's thread waits this long for the interpreter after each graph, while text is read.
    sys.setswitchinterval(_SWITCH_SECONDS)
    server = create_server()
    server.models, server.cached = folders, cached
    server.start_io(sys.stdin.buffer, channel)
    # A download may be under way on another thread. It is safe to cut, and slow to wait for.
    os._exit(0 if server.shut_down else 1)
