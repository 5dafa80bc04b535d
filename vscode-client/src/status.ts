// The status bar item, and the menu behind it.
import * as vscode from "vscode";

import { SELECTOR } from "./client";
import type { ServerStatus } from "./protocol";

/** The states in which no server answers, each with its icon and what a command then says. */
const IDLE = {
  installing: ["loading~spin", "Virgola is being installed. Try again when that is done."],
  starting: ["loading~spin", "Virgola is starting. Try again in a moment."],
  paused: ["debug-pause", "Virgola is paused. Go on with “Virgola: Pause or Resume Checking”."],
  stopped: ["error", "Virgola is not running. Start it with “Virgola: Restart”."],
  "not installed": ["cloud-download", "Virgola is not installed. Run “Virgola: Restart” first."],
} as const;

export type Status = keyof typeof IDLE | ServerStatus;

const MENU = "virgola.showMenu";

function label(status: Status): string {
  if (typeof status === "string") {
    return `$(${IDLE[status][0]}) Virgola: ${status}`;
  }
  if (status.error) {
    return "$(warning) Virgola: no model";
  }
  const facts = [status.language, status.device, status.busy && "checking"].filter(Boolean);
  return `$(${status.busy ? "loading~spin" : "check"}) Virgola: ${facts.join(" · ")}`;
}

export class StatusItem {
  private readonly item = vscode.window.createStatusBarItem(
    "status",
    vscode.StatusBarAlignment.Right,
    90,
  );
  private status: Status = "starting";

  constructor(subscriptions: vscode.Disposable[]) {
    this.item.name = "Virgola";
    this.item.command = MENU;
    subscriptions.push(
      this.item,
      vscode.commands.registerCommand(MENU, () => this.showMenu()),
      vscode.window.onDidChangeActiveTextEditor(() => this.set(this.status)),
    );
  }

  get whyNotRunning(): string {
    return IDLE[typeof this.status === "string" ? this.status : "starting"][1];
  }

  set(status: Status): void {
    this.status = status;
    this.item.text = label(status);
    this.item.tooltip = (typeof status !== "string" && status.error) || "Virgola's commands";
    const document = vscode.window.activeTextEditor?.document;
    if (document && !vscode.languages.match(SELECTOR, document)) {
      this.item.hide();
    } else {
      this.item.show();
    }
  }

  private async showMenu(): Promise<void> {
    const choice = await vscode.window.showQuickPick([
      { label: "Explain this sentence", command: "virgola.explain" },
      { label: "Fix all in this file", command: "virgola.fixAll" },
      {
        label: this.status === "paused" ? "Resume checking" : "Pause checking",
        command: "virgola.togglePause",
      },
      {
        label: this.status === "not installed" ? "Install…" : "Restart",
        command: "virgola.restart",
      },
      { label: "Show log", command: "virgola.showLog" },
    ]);
    if (choice) {
      await vscode.commands.executeCommand(choice.command);
    }
  }
}
