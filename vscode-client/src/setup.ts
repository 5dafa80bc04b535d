// Decide which server to run, and install one if there is none.
import * as vscode from "vscode";

import { PrivateEnvironment } from "./install";
import { findServer, searchFolders } from "./locate";

async function install(
  environment: PrivateEnvironment,
  folders: string[],
  log: vscode.OutputChannel,
): Promise<boolean> {
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: "Installing Virgola",
    cancellable: true,
  };
  return vscode.window.withProgress(options, async (progress, token) => {
    const abort = new AbortController();
    token.onCancellationRequested(() => abort.abort());
    try {
      await environment.install(folders, {
        log: (text) => log.append(text),
        step: (message) => progress.report({ message }),
        signal: abort.signal,
      });
    } catch (error) {
      if (!abort.signal.aborted) {
        throw error;
      }
    }
    return !abort.signal.aborted;
  });
}

/** The server's path, if there is one. A first install needs `consent`, and an update does not. */
export async function obtainServer(
  context: vscode.ExtensionContext,
  log: vscode.OutputChannel,
  consent: boolean,
): Promise<string | undefined> {
  const { workspace } = vscode;
  const roots = (workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const folders = searchFolders(process.env.PATH, workspace.isTrusted ? [] : roots);
  // The setting is machine-scoped, so VS Code never takes its value from a workspace.
  const found = findServer(
    workspace.getConfiguration("virgola").get("serverPath", "").trim(),
    folders,
  );
  if (found) {
    return found;
  }
  const environment = new PrivateEnvironment(
    context.globalStorageUri.fsPath,
    context.asAbsolutePath("dist"),
  );
  const state = environment.state();
  if (state === "absent" && !consent) {
    return undefined;
  }
  return state === "current" || (await install(environment, folders, log))
    ? environment.server
    : undefined;
}
