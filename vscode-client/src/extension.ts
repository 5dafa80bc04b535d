// The entry point: commands and events.
import * as vscode from "vscode";

import type { VirgolaClient } from "./client";
import { Controller } from "./controller";
import { ExplainPanel } from "./explain";
import { fixAll, fixOnSave } from "./fixes";
import { Setup } from "./setup";
import { StatusItem } from "./status";

let stop: (() => Promise<void>) | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const { commands, window, workspace } = vscode;
  const log = window.createOutputChannel("Virgola");
  const status = new StatusItem(context.subscriptions);
  const controller = new Controller(new Setup(context, log), log, status);
  const panel = new ExplainPanel(vscode.Uri.joinPath(context.extensionUri, "media"));

  const inEditor =
    (run: (client: VirgolaClient, editor: vscode.TextEditor) => Promise<void>) => async () => {
      if (!controller.running) {
        void window.showInformationMessage(status.whyNotRunning);
      } else if (window.activeTextEditor) {
        await run(controller.running, window.activeTextEditor);
      }
    };

  context.subscriptions.push(
    log,
    panel,
    commands.registerCommand("virgola.explain", inEditor(panel.show.bind(panel))),
    commands.registerCommand("virgola.fixAll", inEditor(fixAll)),
    commands.registerCommand("virgola.togglePause", () => controller.togglePause()),
    commands.registerCommand("virgola.restart", () => controller.restart()),
    commands.registerCommand("virgola.showLog", () => log.show()),
    workspace.onDidChangeConfiguration((event) => controller.settingsChanged(event)),
    workspace.onWillSaveTextDocument((event) => fixOnSave(controller.running, event)),
  );
  stop = () => controller.stop();
  void controller.restart();
}

export async function deactivate(): Promise<void> {
  await stop?.();
}
