/** What a change reaches, as a tree: each file, with its symbols, hangs under the one that it is reached through. */
import * as path from "node:path";
import * as vscode from "vscode";
import type { Impact, ImpactRow, Location, Requests } from "./protocol";
import type { Server } from "./server";
import { activeEditor, cursorOf, toLocation } from "./workspace";

const VIEW = "repomap.impact";
const FEW_ROWS = 12;
const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

type Params = Requests["repomap/impact"][0];
type Node = vscode.TreeItem & { children: Node[] };

function opener(location: Location): vscode.Command {
  const { uri, range } = toLocation(location);
  const selection = new vscode.Range(range.start, range.start);
  return { title: "Open", command: "vscode.open", arguments: [uri, { selection }] };
}

function tooltipOf({ location, line, text }: ImpactRow): string {
  return `${vscode.workspace.asRelativePath(toLocation(location).uri)}:${line}\n${text.trim()}`;
}

function described(words: string, { confirmed }: ImpactRow): string {
  return [words, confirmed ? "" : "by name only"].filter(Boolean).join(" · ");
}

function symbolNode(row: ImpactRow): Node {
  const dot = row.symbol.includes(" ") ? -1 : row.symbol.lastIndexOf("."); // a title is no qualified name
  return {
    label: row.symbol.slice(dot + 1),
    description: described(row.symbol.slice(0, Math.max(0, dot)), row),
    tooltip: tooltipOf(row),
    iconPath: new vscode.ThemeIcon("symbol-method"),
    command: opener(row.location),
    children: [],
  };
}

function fileNode(nearest: ImpactRow): Node {
  const { dir, base } = path.posix.parse(nearest.path);
  return {
    label: base,
    description: described(dir, nearest),
    tooltip: tooltipOf(nearest),
    resourceUri: vscode.Uri.from({ scheme: "repomap", path: `/${nearest.path}` }), // only chooses the icon
    iconPath: vscode.ThemeIcon.File,
    command: opener(nearest.location),
    children: [],
  };
}

function groupNode(label: string, rows: ImpactRow[]): Node {
  const group: Node = { label, description: String(rows.length), children: [] };
  const files = new Map<string, Node>();
  const nearestFirst = rows.toSorted((a, b) => a.distance - b.distance);
  for (const row of nearestFirst) {
    if (files.has(row.path)) continue;
    const file = fileNode(row);
    file.children = nearestFirst.filter(({ path, symbol }) => path === row.path && symbol).map(symbolNode);
    ((row.distance > 1 && files.get(row.via)) || group).children.push(file);
    files.set(row.path, file);
  }
  for (const file of files.values()) {
    const hasRoom = rows.length <= FEW_ROWS || (group.children.length <= 2 && group.children.includes(file));
    if (file.children.length > 0) file.collapsibleState = hasRoom ? Expanded : Collapsed;
  }
  if (rows.length > 0) group.collapsibleState = Expanded;
  return group;
}

function targetNode({ path: file, symbol, location }: Impact["target"]): Node {
  return {
    label: symbol || file,
    description: symbol && file,
    iconPath: new vscode.ThemeIcon("target"),
    command: opener(location),
    children: [],
  };
}

function groupsOf({ dependents, tests, documents, dependencies }: Impact): Node[] {
  const others = [
    groupNode("Tests", tests),
    groupNode("Documents", documents),
    groupNode("Dependencies", dependencies),
  ];
  for (const group of others) {
    if (group.children.length > FEW_ROWS) group.collapsibleState = Collapsed; // or it pushes the next out of sight
  }
  return [groupNode("Dependents", dependents), ...others.filter((group) => group.children.length > 0)];
}

export class ImpactView implements vscode.Disposable {
  private roots: Node[] = [];
  private further: Params | undefined;
  private turns = 0;
  private readonly changes = new vscode.EventEmitter<undefined>();
  private readonly view = vscode.window.createTreeView<Node>(VIEW, {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: this.changes.event,
      getTreeItem: (node) => node,
      getChildren: (node) => node?.children ?? this.roots,
    },
  });

  constructor(private readonly server: Server) {}

  /** For a whole file or folder; without one, for the symbol at the cursor. */
  async show(whole?: vscode.Uri): Promise<void> {
    const uri = (whole ?? activeEditor().document.uri).toString();
    await this.trace({ textDocument: { uri }, position: whole ? undefined : cursorOf(activeEditor()) });
  }

  async lookFurther(): Promise<void> {
    if (this.further) await this.trace(this.further);
  }

  async close(): Promise<void> {
    await vscode.commands.executeCommand("setContext", "repomap.hasImpact", false);
  }

  dispose(): void {
    this.view.dispose();
  }

  /** The view opens before its rows change: VS Code loses rows if it loads the same tree twice at once. */
  private async trace(params: Params): Promise<void> {
    const turn = ++this.turns;
    await vscode.commands.executeCommand("setContext", "repomap.hasImpact", true);
    await vscode.commands.executeCommand(`${VIEW}.focus`);
    try {
      const ask = () => this.server.request("repomap/impact", params);
      const impact = await vscode.window.withProgress({ location: { viewId: VIEW } }, ask);
      if (turn === this.turns) this.display(impact, params);
    } finally {
      if (this.roots.length === 0 && turn === this.turns) await this.close();
    }
  }

  private display(impact: Impact, params: Params): void {
    const rows = [...impact.dependents, ...impact.tests, ...impact.dependencies];
    const { path: file, symbol } = impact.target;
    const depth = 1 + rows.reduce((most, row) => Math.max(most, row.distance), 0);
    // By name, since an edit may move the symbol away from the position that was asked about.
    this.further = { textDocument: params.textDocument, target: symbol ? `${file}::${symbol}` : file, depth };
    this.roots = [targetNode(impact.target), ...groupsOf(impact)];
    for (const root of this.roots) root.id = `${this.turns} ${root.label}`; // so that no row stays folded as it was
    this.view.message = impact.notice;
    this.changes.fire(undefined);
  }
}
