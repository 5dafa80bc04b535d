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

export class Setup {
  private installing: Promise<boolean> | undefined;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.OutputChannel,
  ) {}

  /** The server's path, if there is one. A first install needs `consent`, and an update does not. */
  async server(consent: boolean, onInstall: () => void): Promise<string | undefined> {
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
      this.context.globalStorageUri.fsPath,
      this.context.asAbsolutePath("dist"),
    );
    const state = environment.state();
    if (state === "current") {
      return environment.server;
    }
    if (state === "absent" && !consent && !this.installing) {
      return undefined;
    }
    onInstall();
    // Two restarts share one install.
    this.installing ??= install(environment, folders, this.log).finally(
      () => (this.installing = undefined),
    );
    return (await this.installing) ? environment.server : undefined;
  }
}
