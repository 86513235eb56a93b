/** The diagram's tab: it asks the server, and does for the webview what needs the editor. */
import * as vscode from "vscode";
import { reporting } from "../failures";
import { importRow, pickPlace } from "../placePicker";
import { jump } from "../preview";
import type { DiagramOptions, Import } from "../protocol";
import type { Server } from "../server";
import { chooseFolder, pathIn, toLocation } from "../workspace";
import type { FromWebview, ToWebview } from "./messages";
import { pageHtml } from "./page";

export class DiagramPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private shown: { folder: vscode.WorkspaceFolder; message: ToWebview } | undefined;
  private latest = new vscode.CancellationTokenSource();

  constructor(
    private readonly server: Server,
    private readonly bundles: vscode.Uri,
  ) {}

  /** Of the whole folder, or around the file or folder `focus`. */
  async show(focus?: vscode.Uri): Promise<void> {
    const folder = await chooseFolder(focus);
    await this.draw(folder, { focus: focus && pathIn(folder, focus) });
    this.panel ??= this.open();
    this.panel.reveal();
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private open(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel("repomap.diagram", "Dependencies", vscode.ViewColumn.Active, {
      enableScripts: true,
      retainContextWhenHidden: true,
      localResourceRoots: [this.bundles],
    });
    panel.webview.onDidReceiveMessage((message: FromWebview) => reporting(() => this.handle(message)));
    panel.onDidDispose(() => {
      this.panel = undefined;
    });
    panel.webview.html = pageHtml(panel.webview, this.bundles);
    return panel;
  }

  private async draw(folder: vscode.WorkspaceFolder, options: DiagramOptions): Promise<void> {
    this.latest.cancel();
    this.latest = new vscode.CancellationTokenSource();
    const { token } = this.latest;
    const argument = { ...options, focus: options.focus || undefined, uri: folder.uri.toString() };
    const diagram = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: "Drawing" },
      () =>
        this.server.request("workspace/executeCommand", { command: "repomap.diagram", arguments: [argument] }, token),
    );
    if (token.isCancellationRequested) throw new vscode.CancellationError();
    this.shown = { folder, message: { folder: folder.name, diagram, options } };
    await this.panel?.webview.postMessage(this.shown.message);
  }

  private async handle(message: FromWebview): Promise<unknown> {
    if (!this.shown) return;
    const { folder } = this.shown;
    const { diagram } = this.shown.message;
    switch (message.type) {
      case "ready":
        return this.panel?.webview.postMessage(this.shown.message);
      case "draw":
        return this.draw(folder, message.options);
      case "openFile": {
        const module = diagram.modules.find(({ id }) => id === message.id);
        return module && jump(toLocation(module.location), this.otherColumn());
      }
      case "listImports": {
        const edge = diagram.edges.find(({ id }) => id === message.id);
        return edge && this.list(`${edge.from} → ${edge.to}`, edge.imports);
      }
      case "listCycles":
        return this.list(
          "Imports That Make Cycles",
          diagram.cycles.flatMap((cycle) => cycle.imports),
        );
      case "copyMermaid":
        await vscode.env.clipboard.writeText(diagram.mermaid);
        return vscode.window.setStatusBarMessage("$(check) Copied the diagram as Mermaid", 4000);
      case "saveSvg": {
        const defaultUri = vscode.Uri.joinPath(folder.uri, "dependencies.svg");
        const file = await vscode.window.showSaveDialog({ defaultUri, filters: { SVG: ["svg"] } });
        return file && vscode.workspace.fs.writeFile(file, Buffer.from(message.svg));
      }
    }
  }

  private list(title: string, imports: Import[]): Promise<void> {
    return pickPlace(title, imports.map(importRow), this.otherColumn());
  }

  /** Files open next to the diagram, so that it stays in view. */
  private otherColumn(): vscode.ViewColumn {
    const other = vscode.window.tabGroups.all.find((group) => group.viewColumn !== this.panel?.viewColumn);
    return other?.viewColumn ?? vscode.ViewColumn.Beside;
  }
}
