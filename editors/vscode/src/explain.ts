/** A chat model's answer as read-only text with links. A rendered preview would fetch any image that it names. */
import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { usesEditorModel } from "./chatModel";
import type { Cited, Explanation } from "./protocol";
import { QuestionText } from "./questionBox";
import type { Server } from "./server";
import { citation } from "./text";
import { chooseFolder, selectedText, toLocation } from "./workspace";

const PAGE = vscode.Uri.from({ scheme: "repomap-explanation", path: "/Explanation.md" });

function pageText(query: string, { answer, reason, found, sure, hits, notice }: Explanation): string {
  const places = hits.map((hit) => `- ${[citation(hit), hit.symbol].filter(Boolean).join(" ")}\n  ${hit.why}`);
  const heading = hits.length > 0 && (sure ? "## Places" : found ? "## Leads" : "## Not found; nearest leads");
  const parts = [`# ${query.split("\n")[0]}`, answer, reason, notice !== reason && notice, heading, places.join("\n")];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

/** Links only for what the server vouches for: `path:line` or `path:first-last`, within a cited range. */
function linksIn(document: vscode.TextDocument, cited: Cited[]): vscode.DocumentLink[] {
  const text = document.getText();
  return [...text.matchAll(/:(\d+)(?:[-–]\d+)?/g)].flatMap((match) => {
    const line = Number(match[1]);
    const [place] = cited
      .filter(
        ({ path, startLine, endLine }) => text.endsWith(path, match.index) && startLine <= line && line <= endLine,
      )
      .sort((a, b) => b.path.length - a.path.length);
    if (!place) return [];
    const { uri, range } = toLocation(place.location);
    const fragment = line === place.startLine ? `L${range.start.line + 1},${range.start.character + 1}` : `L${line}`;
    const start = document.positionAt(match.index - place.path.length);
    const span = new vscode.Range(start, document.positionAt(match.index + match[0].length));
    return [new vscode.DocumentLink(span, uri.with({ fragment }))];
  });
}

async function reveal(): Promise<void> {
  const shown = vscode.window.visibleTextEditors.find((editor) => editor.document.uri.scheme === PAGE.scheme);
  await vscode.window.showTextDocument(PAGE, {
    viewColumn: shown?.viewColumn ?? vscode.ViewColumn.Beside,
    preview: false,
  });
}

export class Explainer implements vscode.Disposable {
  private latest = new vscode.CancellationTokenSource();
  private text = "";
  private cited: Cited[] = [];
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  private readonly providers = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(PAGE.scheme, {
      onDidChange: this.changes.event,
      provideTextDocumentContent: () => this.text,
    }),
    // VS Code drops the changes between its first reading of the text and the opening of the document.
    vscode.workspace.onDidOpenTextDocument(({ uri }) => {
      if (uri.scheme === PAGE.scheme) this.changes.fire(PAGE);
    }),
    vscode.languages.registerDocumentLinkProvider(
      { scheme: PAGE.scheme },
      { provideDocumentLinks: (document) => linksIn(document, this.cited) },
    ),
  );

  constructor(private readonly server: Server) {}

  async explain(): Promise<void> {
    const uri = (await chooseFolder()).uri.toString();
    const prompt = "path:src/ and lang:go narrow the search";
    const text = new QuestionText(selectedText());
    const typed = await vscode.window.showInputBox({ title: "Explain…", prompt, value: text.shown });
    const query = typed && (await text.of(typed));
    if (!query) return;
    this.latest.cancel();
    const cancellation = new vscode.CancellationTokenSource();
    this.latest = cancellation;
    const progressToken = randomUUID();
    let sofar: Explanation | undefined;
    const listener = this.server.onExplaining(({ token, answer, text = "" }) => {
      if (token !== progressToken || cancellation.token.isCancellationRequested) return;
      sofar = answer
        ? { ...answer, answer: "", citations: [], reason: "" }
        : sofar && { ...sofar, answer: sofar.answer + text };
      if (sofar) this.display(query, sofar);
      if (answer) void reveal();
    });
    const params = { query, uri, clientModel: usesEditorModel(), progressToken };
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: "Repo Map: explaining",
      cancellable: true,
    };
    await vscode.window.withProgress(options, async (_, token) => {
      token.onCancellationRequested(() => cancellation.cancel());
      const asking = this.server.request("repomap/explain", params, cancellation.token);
      this.display(query, await asking.finally(() => listener.dispose()));
      if (!sofar) await reveal();
    });
  }

  private display(query: string, explanation: Explanation): void {
    this.text = pageText(query, explanation);
    this.cited = [...explanation.citations, ...explanation.hits];
    this.changes.fire(PAGE);
  }

  dispose(): void {
    this.providers.dispose();
  }
}
