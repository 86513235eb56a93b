/** The tab with the picture of a trace. */
import * as vscode from "vscode";
import { reporting } from "../failures";
import { jump } from "../preview";
import { toLocation } from "../workspace";
import type { FromCalls, ToCalls } from "./messages";
import { loadPage, otherColumn } from "./page";

export class CallsPanel {
  private panel: vscode.WebviewPanel | undefined;
  private shown: ToCalls | undefined;

  constructor(private readonly bundles: vscode.Uri) {}

  show(calls: ToCalls): void {
    this.shown = calls;
    this.panel ??= this.create();
    void this.panel.webview.postMessage(calls);
    this.panel.reveal();
  }

  private create(): vscode.WebviewPanel {
    const options = { retainContextWhenHidden: true };
    const panel = vscode.window.createWebviewPanel("repomap.calls", "Calls", vscode.ViewColumn.Active, options);
    panel.onDidDispose(() => {
      this.panel = undefined;
    });
    panel.webview.onDidReceiveMessage((message: FromCalls) =>
      reporting(() =>
        message.type === "ready"
          ? panel.webview.postMessage(this.shown)
          : jump(toLocation(message.location), otherColumn(panel)),
      ),
    );
    loadPage(panel, this.bundles, "calls.js");
    return panel;
  }
}
