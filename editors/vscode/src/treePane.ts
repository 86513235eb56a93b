/** A tree in the side bar that shows one answer at a time, and is hidden until it has one. */
import * as path from "node:path";
import * as vscode from "vscode";
import { reporting } from "./failures";
import type { Location } from "./protocol";
import { toLocation } from "./workspace";

export const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
export const FEW_ROWS = 12;

/** With `load`, the children are asked for when the node is first opened. */
export type Node = vscode.TreeItem & { children: Node[]; load?: () => Promise<Node[]> };

export interface Content {
  roots: Node[];
  notice: string;
}

export function opener(location: Location): vscode.Command {
  const { uri, range } = toLocation(location);
  const selection = new vscode.Range(range.start, range.start);
  return { title: "Open", command: "vscode.open", arguments: [uri, { selection }] };
}

export function iconNode(icon: string, label: string, description = "", location?: Location | null): Node {
  const command = location ? opener(location) : undefined;
  return { label, description, iconPath: new vscode.ThemeIcon(icon), command, children: [] };
}

export function fileNode(file: string, location: Location, remark = ""): Node {
  const { dir, base } = path.posix.parse(file);
  return {
    label: base,
    description: [dir, remark].filter(Boolean).join(" · "),
    resourceUri: vscode.Uri.from({ scheme: "repomap", path: `/${file}` }), // only chooses the icon
    iconPath: vscode.ThemeIcon.File,
    command: opener(location),
    children: [],
  };
}

/** Returns the group, or nothing if it is empty. A long one is folded, or it would push the next out of sight. */
export function group(label: string, children: Node[], size = children.length): Node[] {
  const collapsibleState = children.length > FEW_ROWS ? Collapsed : Expanded;
  return children.length > 0 ? [{ label, description: String(size), children, collapsibleState }] : [];
}

export class TreePane implements vscode.Disposable {
  private roots: Node[] = [];
  private turns = 0;
  private readonly changes = new vscode.EventEmitter<undefined>();
  private readonly id: string;
  private readonly view: vscode.TreeView<Node>;

  /** `name` is as in the view `repomap.impact`, which the context key `repomap.hasImpact` shows. */
  constructor(private readonly name: "Impact" | "Trace" | "History") {
    this.id = `repomap.${name.toLowerCase()}`;
    this.view = vscode.window.createTreeView<Node>(this.id, {
      showCollapseAll: true,
      treeDataProvider: {
        onDidChangeTreeData: this.changes.event,
        getTreeItem: (node) => node,
        getChildren: (node) => (node ? childrenOf(node) : this.roots),
      },
    });
  }

  /** Shows the answer unless a later one is wanted by then. The view opens first: VS Code loses rows if it loads a tree twice at once. */
  async show<Answer>(ask: () => Promise<Answer>, display: (answer: Answer) => Content): Promise<void> {
    const turn = ++this.turns;
    await vscode.commands.executeCommand("setContext", `repomap.has${this.name}`, true);
    await vscode.commands.executeCommand(`${this.id}.focus`);
    try {
      const answer = await vscode.window.withProgress({ location: { viewId: this.id } }, ask);
      if (turn !== this.turns) return;
      const { roots, notice } = display(answer);
      for (const [at, root] of roots.entries()) root.id = `${turn} ${at}`; // so that no row stays folded as it was
      this.roots = roots;
      this.view.message = notice;
      this.changes.fire(undefined);
    } finally {
      if (this.roots.length === 0 && turn === this.turns) await this.close();
    }
  }

  describe(description: string): void {
    this.view.description = description;
  }

  async close(): Promise<void> {
    await vscode.commands.executeCommand("setContext", `repomap.has${this.name}`, false);
  }

  dispose(): void {
    this.view.dispose();
  }
}

async function childrenOf(node: Node): Promise<Node[]> {
  await reporting(async () => {
    if (node.load && node.children.length === 0) node.children = await node.load();
  });
  return node.children;
}
