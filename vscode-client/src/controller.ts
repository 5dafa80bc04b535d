// Start, stop and pause the server, and tell the user once when it fails.
import * as vscode from "vscode";
import { DidChangeConfigurationNotification } from "vscode-languageclient/node";

import { chosenSettings, VirgolaClient } from "./client";
import { SetupError } from "./locate";
import { type ServerStatus, STATUS } from "./protocol";
import type { Setup } from "./setup";
import type { StatusItem } from "./status";

const CRASHED =
  "Virgola's checker stopped unexpectedly. Restart it, and if it stops again, look in the log for the cause.";
const OFFER =
  "Virgola needs its checker, which runs on this machine. Install it now? It downloads a few hundred MB, once, and asks again before each language's model.";

export class Controller {
  private client: VirgolaClient | undefined;
  private paused = false;
  private starts = 0;
  private stopped: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly setup: Setup,
    private readonly log: vscode.OutputChannel,
    private readonly status: StatusItem,
  ) {}

  get running(): VirgolaClient | undefined {
    return this.client?.isRunning() ? this.client : undefined;
  }

  async restart(mayInstall = false): Promise<void> {
    const stopping = this.stop();
    const start = this.starts;
    this.paused = false;
    this.status.set("starting");
    try {
      const found = this.setup.server(mayInstall, () => this.status.set("installing"));
      const [server] = await Promise.all([found, stopping]);
      if (start !== this.starts) {
        return;
      }
      if (!server) {
        this.status.set("not installed");
        if (!mayInstall) {
          void this.offerInstall();
        }
        return;
      }
      this.status.set("starting");
      this.log.appendLine(`Starting ${server}`);
      this.client = new VirgolaClient(server, this.log, () => void this.fail(start, CRASHED));
      this.client.onNotification(STATUS, (status: ServerStatus) => {
        if (start === this.starts) {
          this.status.set(status);
        }
      });
      await this.client.start();
    } catch (error) {
      this.log.appendLine(String(error));
      void this.fail(start, error instanceof SetupError ? error.message : CRASHED, mayInstall);
    }
  }

  /** Whatever a stopped server still reports is ignored, as `starts` has moved on. */
  async stop(): Promise<void> {
    this.starts += 1;
    this.stopped = Promise.all([this.stopped, this.client?.close()]);
    this.client = undefined;
    await this.stopped;
  }

  async togglePause(): Promise<void> {
    if (this.paused) {
      return this.restart();
    }
    this.paused = true;
    this.status.set("paused");
    return this.stop();
  }

  async settingsChanged(event: vscode.ConfigurationChangeEvent): Promise<void> {
    if (event.affectsConfiguration("virgola.serverPath") && !this.paused) {
      await this.restart();
    } else if (event.affectsConfiguration("virgola")) {
      const settings = { virgola: chosenSettings() };
      await this.running?.sendNotification(DidChangeConfigurationNotification.type, { settings });
    }
  }

  private async offerInstall(): Promise<void> {
    if ((await vscode.window.showInformationMessage(OFFER, "Install", "Not Now")) === "Install") {
      await this.restart(true);
    }
  }

  private async fail(start: number, message: string, mayInstall = false): Promise<void> {
    if (start !== this.starts) {
      return;
    }
    void this.stop();
    this.status.set("stopped");
    const retry = message === CRASHED ? "Restart" : "Try Again";
    const choice = await vscode.window.showErrorMessage(message, retry, "Show Log");
    if (choice === retry) {
      await this.restart(mayInstall);
    } else if (choice) {
      this.log.show();
    }
  }
}
