// The language client: which documents it sends, and which settings.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { homedir } from "node:os";
import * as vscode from "vscode";
import {
  CloseAction,
  DocumentDiagnosticRequest,
  type DynamicFeature,
  ErrorAction,
  type InitializeParams,
  LanguageClient,
  type LanguageClientOptions,
  type StaticFeature,
} from "vscode-languageclient/node";

import manifest from "../package.json";

const LANGUAGES = manifest.activationEvents.map((event) => event.replace("onLanguage:", ""));
const SERVER_KEYS = Object.keys(manifest.contributes.configuration[0]?.properties ?? {});
const SCHEMES = ["file", "untitled", "vscode-notebook-cell"];
const EXIT_WAITS_MS = 2000;

export const SELECTOR = LANGUAGES.flatMap((language) =>
  SCHEMES.map((scheme) => ({ language, scheme })),
);

/** Only what the user has set. A default sent from here would overrule their virgola.toml. */
export function chosenSettings(): Record<string, unknown> {
  const configuration = vscode.workspace.getConfiguration();
  const chosen = SERVER_KEYS.filter((key) => {
    const values = configuration.inspect(key);
    return (values?.workspaceValue ?? values?.globalValue) !== undefined;
  });
  return Object.fromEntries(
    chosen.map((key) => [key.replace("virgola.", ""), configuration.get(key)]),
  );
}

async function launch(server: string, signal: AbortSignal): Promise<ChildProcess> {
  const child = spawn(server, ["serve"], {
    cwd: homedir(),
    signal,
    killSignal: "SIGKILL",
    windowsHide: true,
  });
  // Being killed is an error too, but the closed connection already tells of that.
  child.on("error", () => undefined);
  await once(child, "spawn");
  return child;
}

export class VirgolaClient extends LanguageClient {
  private readonly life: AbortController;
  private started: Promise<void> | undefined;

  constructor(server: string, log: vscode.OutputChannel, onClosed: () => void) {
    const options: LanguageClientOptions = {
      documentSelector: SELECTOR,
      outputChannel: log,
      initializationOptions: chosenSettings,
      initializationFailedHandler: () => false,
      middleware: { workspace: { configuration: ({ items }) => items.map(chosenSettings) } },
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          onClosed();
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
    };
    const life = new AbortController();
    super("virgola", "Virgola", () => launch(server, life.signal), options);
    this.life = life;
  }

  override start(): Promise<void> {
    return (this.started ??= super.start());
  }

  /** The library cannot stop a server that is starting, which would go on to claim our commands. */
  async close(): Promise<void> {
    if (!this.isRunning()) {
      this.life.abort();
    }
    await this.started?.catch(() => undefined);
    await this.dispose(EXIT_WAITS_MS).catch(() => undefined);
    setTimeout(() => this.life.abort(), EXIT_WAITS_MS);
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { virgolaStatus: true, virgolaDownloads: true };
  }

  /** A pull is answered only when all is checked. Without pulls, findings appear as they come. */
  override registerFeature(feature: StaticFeature | DynamicFeature<unknown>): void {
    const method = "registrationType" in feature && feature.registrationType.method;
    if (method !== DocumentDiagnosticRequest.method) {
      super.registerFeature(feature);
    }
  }

  /** One failure makes the library show several messages. They go to the log, and we show one. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}
