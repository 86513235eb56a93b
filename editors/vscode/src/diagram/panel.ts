/** The diagram's tab: it keeps the viewer's structure up to date, and does for it what needs the editor. */
import * as vscode from "vscode";
import { reporting } from "../failures";
import { importRow, pickPlace } from "../placePicker";
import { jump } from "../preview";
import type { Location } from "../protocol";
import type { Server } from "../server";
import { chooseFolder, pathIn, toLocation, writeWhole } from "../workspace";
import type { FromWebview, SavedView, ToWebview } from "./messages";
import { loadPage, otherColumn } from "./page";

const VIEW_TYPE = "repomap.diagram";
const QUIET_MILLISECONDS = 300;

export class DiagramPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private shown: ToWebview | undefined;
  private latest = new vscode.CancellationTokenSource();
  private timer: NodeJS.Timeout | undefined;
  private readonly serializer = vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
    deserializeWebviewPanel: (panel, saved: SavedView | undefined) => reporting(() => this.restore(panel, saved)),
  });

  constructor(
    private readonly server: Server,
    private readonly bundles: vscode.Uri,
  ) {}

  /** Show the whole folder, or what is around the file or folder `focus`. */
  async show(focus?: vscode.Uri): Promise<void> {
    const folder = await chooseFolder(focus);
    const loading = () => this.load(folder.uri.toString(), focus ? pathIn(folder, focus) : "");
    await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "Drawing" }, loading);
    const options = { retainContextWhenHidden: true };
    if (!this.panel)
      this.adopt(vscode.window.createWebviewPanel(VIEW_TYPE, "Dependencies", vscode.ViewColumn.Active, options));
    this.panel?.reveal();
  }

  dispose(): void {
    this.serializer.dispose();
  }

  private async restore(panel: vscode.WebviewPanel, saved: SavedView | undefined): Promise<void> {
    if (!saved || this.panel) return void panel.dispose();
    this.adopt(panel);
    await this.load(saved.folder);
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    const files = vscode.workspace.createFileSystemWatcher("**");
    const ifDrawn = (uri: vscode.Uri) => this.isDrawn(uri) && this.refreshSoon();
    const listeners = vscode.Disposable.from(
      files,
      files.onDidCreate(() => this.refreshSoon()),
      files.onDidDelete(() => this.refreshSoon()),
      files.onDidChange(ifDrawn),
      vscode.workspace.onDidChangeTextDocument(({ document }) => ifDrawn(document.uri)),
      vscode.workspace.onDidSaveTextDocument(() => this.refreshSoon()),
      panel.onDidChangeViewState(() => this.refreshSoon()),
      panel.webview.onDidReceiveMessage((message: FromWebview) => reporting(() => this.handle(message))),
    );
    panel.onDidDispose(() => {
      listeners.dispose();
      this.panel = undefined;
    });
    loadPage(panel, this.bundles, "diagram.js");
  }

  private isDrawn(uri: vscode.Uri): boolean {
    const folder = vscode.workspace.getWorkspaceFolder(uri);
    const path = folder && pathIn(folder, uri);
    return this.shown?.structure.boxes.some((box) => box.path === path) ?? false;
  }

  private refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (!this.panel?.visible || !this.shown || !this.server.isRunning) return;
      this.load(this.shown.folder).catch((error) => this.server.log.debug(String(error)));
    }, QUIET_MILLISECONDS);
  }

  private async load(folder: string, focus?: string): Promise<void> {
    if (focus !== undefined) {
      this.latest.cancel(); // only a command supersedes what is under way; a refresh must not undo one
      this.latest = new vscode.CancellationTokenSource();
    }
    const { token } = this.latest;
    const structure = await this.server.request("repomap/structure", { uri: folder }, token);
    if (token.isCancellationRequested) throw new vscode.CancellationError();
    const isSame = JSON.stringify(structure) === JSON.stringify(this.shown?.structure);
    if (focus === undefined && this.shown && (isSame || folder !== this.shown.folder)) return;
    this.shown = { folder, structure, focus };
    void this.panel?.webview.postMessage(this.shown); // not awaited: a restored webview loads only once this returns
  }

  private async handle(message: FromWebview): Promise<unknown> {
    if (!this.shown) return;
    const folder = vscode.Uri.parse(this.shown.folder);
    switch (message.type) {
      case "ready":
        return this.panel?.webview.postMessage(this.shown);
      case "openFile":
        return jump(toLocation(startOfLine(folder, message.path, 1)), otherColumn(this.panel));
      case "listImports": {
        const rows = message.imports.map((each) =>
          importRow({ ...each, location: startOfLine(folder, each.from, each.line) }),
        );
        return pickPlace(message.title, rows, otherColumn(this.panel));
      }
      case "copyMermaid": {
        const argument = { ...message.options, uri: this.shown.folder };
        const { mermaid } = await this.server.ask("Drawing", "workspace/executeCommand", {
          command: "repomap.diagram",
          arguments: [argument],
        });
        await vscode.env.clipboard.writeText(mermaid);
        return vscode.window.setStatusBarMessage("$(check) Copied the diagram as Mermaid", 4000);
      }
      case "saveSvg": {
        const defaultUri = vscode.Uri.joinPath(folder, "dependencies.svg");
        const file = await vscode.window.showSaveDialog({ defaultUri, filters: { SVG: ["svg"] } });
        return file && writeWhole(file, message.svg);
      }
    }
  }
}

function startOfLine(folder: vscode.Uri, path: string, line: number): Location {
  const start = { line: line - 1, character: 0 };
  return { uri: vscode.Uri.joinPath(folder, path).toString(), range: { start, end: start } };
}
