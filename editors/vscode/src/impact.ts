/** What a change reaches, as a tree: each row hangs under the file that it is reached through. */
import * as path from "node:path";
import * as vscode from "vscode";
import type { Impact, ImpactRow } from "./protocol";
import type { Server } from "./server";
import { activeEditor, cursorOf, toLocation } from "./workspace";

const VIEW = "repomap.impact";
const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;

type Node = vscode.TreeItem & { children: Node[] };

function rowNode(row: ImpactRow): Node {
  const { uri, range } = toLocation(row.location);
  const selection = new vscode.Range(range.start, range.start);
  const doubt = row.confirmed ? "" : "by name only · ";
  return {
    label: path.posix.basename(row.path),
    description: doubt + (row.symbol || row.text.trim()),
    tooltip: `${row.path}\n${doubt}${vscode.workspace.asRelativePath(uri)}:${range.start.line + 1}\n${row.text.trim()}`,
    resourceUri: vscode.Uri.from({ scheme: "repomap", path: `/${row.path}` }), // only chooses the icon
    iconPath: vscode.ThemeIcon.File,
    command: { title: "Open", command: "vscode.open", arguments: [uri, { selection }] },
    collapsibleState: None,
    children: [],
  };
}

function groupNode(label: string, rows: ImpactRow[]): Node {
  const group: Node = { label, description: String(rows.length), children: [] };
  group.collapsibleState = rows.length > 0 ? Expanded : None;
  const nearest = new Map<string, Node>();
  for (const row of rows.toSorted((a, b) => a.distance - b.distance)) {
    const node = rowNode(row);
    const parent = row.distance > 1 ? nearest.get(row.via) : undefined;
    if (parent) parent.collapsibleState = Collapsed;
    (parent ?? group).children.push(node);
    if (!nearest.has(row.path)) nearest.set(row.path, node);
  }
  return group;
}

function groupsOf({ dependents, tests, documents = [], dependencies }: Impact): Node[] {
  return [
    groupNode("Dependents", dependents),
    groupNode("Tests", tests),
    ...(documents.length > 0 ? [groupNode("Documents", documents)] : []),
    groupNode("Dependencies", dependencies),
  ];
}

export class ImpactView implements vscode.Disposable {
  private groups: Node[] = [];
  private readonly changes = new vscode.EventEmitter<undefined>();
  private readonly view = vscode.window.createTreeView<Node>(VIEW, {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: this.changes.event,
      getTreeItem: (node) => node,
      getChildren: (node) => node?.children ?? this.groups,
    },
  });

  constructor(private readonly server: Server) {}

  /** For a whole file or folder; without one, for the symbol at the cursor. */
  async show(whole?: vscode.Uri): Promise<void> {
    const uri = (whole ?? activeEditor().document.uri).toString();
    const params = { textDocument: { uri }, position: whole ? undefined : cursorOf(activeEditor()) };
    const impact = await this.server.ask("Tracing the impact", "repomap/impact", params);
    const { symbol, path: file } = impact.target;
    this.groups = groupsOf(impact);
    this.view.message = `${symbol ? `${symbol} in ${file}` : file}. ${impact.notice}`.trim().replace(/\.$/, "");
    this.changes.fire(undefined);
    await vscode.commands.executeCommand("setContext", "repomap.hasImpact", true);
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  async close(): Promise<void> {
    await vscode.commands.executeCommand("setContext", "repomap.hasImpact", false);
  }

  dispose(): void {
    this.view.dispose();
  }
}
