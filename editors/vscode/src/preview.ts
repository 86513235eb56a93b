/** Look at places without going there, then either go or put everything back. */
import * as vscode from "vscode";

function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}

function keyOf(column: vscode.ViewColumn | undefined, uri: vscode.Uri): string {
  return `${column} ${uri}`;
}

function keyOfTab(tab: vscode.Tab): string {
  return tab.input instanceof vscode.TabInputText ? keyOf(tab.group.viewColumn, tab.input.uri) : "";
}

export async function jump({ uri, range }: vscode.Location, viewColumn?: vscode.ViewColumn): Promise<void> {
  const selection = new vscode.Range(range.start, range.start);
  const editor = await vscode.window.showTextDocument(uri, { selection, viewColumn, preview: false });
  editor.revealRange(selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

export class Preview {
  private readonly origin = vscode.window.activeTextEditor;
  private readonly originTop = this.origin?.visibleRanges[0]?.start;
  private readonly originSelections = this.origin?.selections;
  private readonly originWasPreview = vscode.window.tabGroups.activeTabGroup.activeTab?.isPreview;
  private readonly openBefore = new Set(allTabs().map(keyOfTab));
  private readonly shown = new Set<string>();
  private readonly highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.rangeHighlightBackground"),
  });
  private readonly landing = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.findMatchHighlightBackground"),
  });
  private wanted: vscode.Location | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private viewColumn?: vscode.ViewColumn) {}

  /** Editors open one after the other, and those that the user has already moved past are skipped. */
  show(location: vscode.Location, lines: vscode.Range): void {
    this.wanted = location;
    const open = async () => {
      if (this.wanted !== location) return;
      const options = { preview: true, preserveFocus: true, viewColumn: this.viewColumn };
      const editor = await vscode.window.showTextDocument(location.uri, options);
      this.viewColumn = editor.viewColumn;
      this.shown.add(keyOf(editor.viewColumn, location.uri));
      editor.setDecorations(this.highlight, [lines]);
      editor.setDecorations(this.landing, [location.range]);
      editor.revealRange(location.range, vscode.TextEditorRevealType.InCenter);
    };
    this.queue = this.queue.then(open).catch(() => undefined); // a file that is gone is reported if it is chosen
  }

  async end(chosen: vscode.Location | undefined): Promise<void> {
    this.wanted = undefined;
    await this.queue;
    this.highlight.dispose();
    this.landing.dispose();
    if (chosen) {
      await jump(chosen, this.viewColumn);
      this.shown.delete(keyOf(this.viewColumn, chosen.uri));
    } else if (this.shown.size > 0) {
      await this.restore();
    }
    const isLeftOver = (tab: vscode.Tab) => this.shown.has(keyOfTab(tab)) && !this.openBefore.has(keyOfTab(tab));
    await vscode.window.tabGroups.close(allTabs().filter((tab) => isLeftOver(tab) && !tab.isDirty));
  }

  private async restore(): Promise<void> {
    // An editor without a column is part of a diff or a panel, which closing the previews brings back.
    if (!this.origin?.viewColumn) return;
    const options = { viewColumn: this.origin.viewColumn, preview: this.originWasPreview };
    const editor = await vscode.window.showTextDocument(this.origin.document.uri, options);
    if (this.originSelections) editor.selections = this.originSelections;
    if (this.originTop && this.shown.has(keyOf(editor.viewColumn, editor.document.uri))) {
      await vscode.commands.executeCommand("revealLine", { lineNumber: this.originTop.line, at: "top" });
    }
  }
}
