// Fix all, on command and on save.
import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import { CodeAction, CodeActionRequest, CodeActionTriggerKind } from "vscode-languageclient/node";

import { SELECTOR, type VirgolaClient } from "./client";
import { FIX_ALL } from "./protocol";

const SAVE_WAITS_MS = 250;

/** No edits if the document changed while the server was answering. */
async function allFixes(
  client: VirgolaClient,
  document: vscode.TextDocument,
  triggerKind: CodeActionTriggerKind,
): Promise<vscode.TextEdit[]> {
  const version = document.version;
  const start = { line: 0, character: 0 };
  const actions = await client.sendRequest(CodeActionRequest.type, {
    textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(document),
    range: { start, end: start },
    context: { diagnostics: [], only: [FIX_ALL], triggerKind },
  });
  const edit = await client.protocol2CodeConverter.asWorkspaceEdit(
    actions?.find((a) => CodeAction.is(a))?.edit,
  );
  return edit && document.version === version ? edit.get(document.uri) : [];
}

export async function fixAll(client: VirgolaClient, editor: vscode.TextEditor): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  edit.set(
    editor.document.uri,
    await allFixes(client, editor.document, CodeActionTriggerKind.Invoked),
  );
  if (edit.size) {
    await vscode.workspace.applyEdit(edit);
  } else {
    vscode.window.setStatusBarMessage("Virgola has nothing to fix", 3000);
  }
}

/** The server answers an automatic request from what it already knows. If it is late, the save goes on. */
export function fixOnSave(
  client: VirgolaClient | undefined,
  event: vscode.TextDocumentWillSaveEvent,
): void {
  const { document, reason } = event;
  const wanted = vscode.workspace.getConfiguration("virgola", document).get("fixOnSave");
  const manual = reason === vscode.TextDocumentSaveReason.Manual;
  if (client && wanted && manual && vscode.languages.match(SELECTOR, document)) {
    const fixes = allFixes(client, document, CodeActionTriggerKind.Automatic).catch(() => []);
    event.waitUntil(Promise.race([fixes, delay(SAVE_WAITS_MS, [])]));
  }
}
