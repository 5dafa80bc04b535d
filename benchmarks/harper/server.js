// Harper's WebAssembly build behind the protocol, so that the benchmarks can drive it like the others.
import { LocalLinter, SuggestionKind } from "harper.js";
import { binary } from "harper.js/binary";
import { TextDocument } from "vscode-languageserver-textdocument";
import { createConnection, TextDocuments } from "vscode-languageserver/node.js";

const connection = createConnection(process.stdin, process.stdout);
const documents = new TextDocuments(TextDocument);
const linter = new LocalLinter({ binary });

function toDiagnostic(document, lint) {
  const { start, end } = lint.span();
  const range = { start: document.positionAt(start), end: document.positionAt(end) };
  const edits = lint.suggestions().map((fix) => ({
    range: fix.kind() === SuggestionKind.InsertAfter ? { start: range.end, end: range.end } : range,
    newText: fix.get_replacement_text(),
  }));
  return { range, message: lint.message(), severity: 2, data: edits };
}

connection.onInitialize(() => ({ capabilities: { codeActionProvider: true } }));
documents.onDidChangeContent(async ({ document }) => {
  const language = document.languageId === "markdown" ? "markdown" : "plaintext";
  const lints = await linter.lint(document.getText(), { language });
  const diagnostics = lints.map((lint) => toDiagnostic(document, lint));
  await connection.sendDiagnostics({ uri: document.uri, version: document.version, diagnostics });
});
connection.onCodeAction(({ textDocument, context }) =>
  context.diagnostics.flatMap((diagnostic) =>
    diagnostic.data.map((edit) => ({
      title: edit.newText,
      diagnostics: [diagnostic],
      edit: { changes: { [textDocument.uri]: [edit] } },
    })),
  ),
);
documents.listen(connection);
connection.listen();
