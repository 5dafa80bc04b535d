// The language client: which documents it sends, and which settings.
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

export const SELECTOR = LANGUAGES.flatMap((language) =>
  ["file", "untitled"].map((scheme) => ({ language, scheme })),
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

export class VirgolaClient extends LanguageClient {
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
    super(
      "virgola",
      "Virgola",
      { command: server, args: ["serve"], options: { cwd: homedir() } },
      options,
    );
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { virgolaStatus: true };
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
