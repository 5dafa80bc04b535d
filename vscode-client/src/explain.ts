// The panel that explains the sentence at the cursor.
import * as vscode from "vscode";

import type { VirgolaClient } from "./client";
import { page } from "./page";
import { EXPLAIN, type Explanation } from "./protocol";

export class ExplainPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;

  constructor(private readonly media: vscode.Uri) {}

  async show(client: VirgolaClient, editor: vscode.TextEditor): Promise<void> {
    const at = client.code2ProtocolConverter.asTextDocumentPositionParams(
      editor.document,
      editor.selection.active,
    );
    const explanation = await client.sendRequest<Explanation | null>(EXPLAIN, at);
    if (!explanation) {
      void vscode.window.showInformationMessage(
        "Put the cursor in a sentence that Virgola checks.",
      );
      return;
    }
    if (!this.panel) {
      const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
      const options = {
        enableScripts: false,
        enableCommandUris: false,
        localResourceRoots: [this.media],
      };
      this.panel = vscode.window.createWebviewPanel(
        "virgola.explain",
        "Virgola: Explanation",
        place,
        options,
      );
      this.panel.iconPath = vscode.Uri.joinPath(this.media, "icon.png");
      this.panel.onDidDispose(() => (this.panel = undefined));
    }
    const { webview } = this.panel;
    const stylesheet = webview.asWebviewUri(vscode.Uri.joinPath(this.media, "explain.css"));
    webview.html = page(explanation, stylesheet.toString(), webview.cspSource);
    this.panel.reveal(undefined, true);
  }

  dispose(): void {
    this.panel?.dispose();
  }
}
