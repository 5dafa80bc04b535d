"""Follow the editor's changes to text documents, and to the cells of notebooks."""

from collections.abc import Iterable
from dataclasses import replace

from lsprotocol import types as lsp

from virgola.lsp.convert import to_edit
from virgola.lsp.session import Session
from virgola.lsp.snapshot import Snapshot

NOTEBOOKS = lsp.NotebookDocumentSyncOptions([lsp.NotebookDocumentFilterWithNotebook("*")], True)


def open_document(
    session: Session, item: lsp.TextDocumentItem, notebook: str | None = None
) -> None:
    language_id, encoding = (
        getattr(item.language_id, "value", item.language_id),
        session.client.encoding,
    )
    session.analysis.retry_model()
    session.put(
        Snapshot(item.uri, language_id, item.version, item.text, encoding, notebook=notebook)
    )


def change_document(
    session: Session,
    document: lsp.VersionedTextDocumentIdentifier,
    changes: Iterable[lsp.TextDocumentContentChangeEvent],
) -> None:
    if snapshot := session.find(document.uri):
        for change in changes:
            edit = to_edit(snapshot.lines, change)
            session.analysis.anticipate(snapshot, edit)
            snapshot = snapshot.after(edit)
            if session.publisher.can_update(snapshot):
                session.unfinished.edited(snapshot.uri, edit, snapshot.text)
        session.put(replace(snapshot, version=document.version))


def change_cells(session: Session, notebook: str, cells: lsp.NotebookDocumentCellChanges) -> None:
    """Each cell is checked as a document of its own, so their order does not matter."""
    if cells.structure:
        for closed in cells.structure.did_close or ():
            session.close(closed.uri)
        for item in cells.structure.did_open or ():
            open_document(session, item, notebook)
    for content in cells.text_content or ():
        change_document(session, content.document, content.changes)
