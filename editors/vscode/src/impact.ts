/** What a change reaches, as a tree: each file, with its symbols, hangs under the one that it is reached through. */
import * as vscode from "vscode";
import { changedWithGroup, targetNode } from "./history";
import type { Impact, ImpactRow, Requests } from "./protocol";
import type { Server } from "./server";
import { testCommandsNode } from "./testCommands";
import { guessMark } from "./text";
import { Collapsed, Expanded, FEW_ROWS, fileNode, group, iconNode, type Node, TreePane } from "./treePane";
import { chooseFolder, subjectOf, toLocation } from "./workspace";

type Params = Requests["repomap/impact"][0];

function tooltipOf({ location, line, text }: ImpactRow): string {
  return `${vscode.workspace.asRelativePath(toLocation(location).uri)}:${line}\n${text.trim()}`;
}

function symbolNode(row: ImpactRow): Node {
  const dot = row.symbol.includes(" ") ? -1 : row.symbol.lastIndexOf("."); // a title is no qualified name
  const description = [row.symbol.slice(0, Math.max(0, dot)), guessMark(row)].filter(Boolean).join(" · ");
  return {
    ...iconNode("symbol-method", row.symbol.slice(dot + 1), description, row.location),
    tooltip: tooltipOf(row),
  };
}

function fileNodes(rows: ImpactRow[]): Node[] {
  const roots: Node[] = [];
  const files = new Map<string, Node>();
  const nearestFirst = rows.toSorted((a, b) => a.distance - b.distance);
  for (const row of nearestFirst) {
    if (files.has(row.path)) continue;
    const file = { ...fileNode(row.path, row.location, guessMark(row)), tooltip: tooltipOf(row) };
    file.children = nearestFirst.filter(({ path, symbol }) => path === row.path && symbol).map(symbolNode);
    ((row.distance > 1 && files.get(row.via)?.children) || roots).push(file);
    files.set(row.path, file);
  }
  for (const file of files.values()) {
    const hasRoom = rows.length <= FEW_ROWS || (roots.length <= 2 && roots.includes(file));
    if (file.children.length > 0) file.collapsibleState = hasRoom ? Expanded : Collapsed;
  }
  return roots;
}

function rootsOf(impact: Impact, testCommands: Node): Node[] {
  const rowGroup = (label: string, rows: ImpactRow[]) => group(label, fileNodes(rows), rows.length);
  const [dependents] = rowGroup("Dependents", impact.dependents);
  const gaps = impact.gaps.map(({ message, path, line, location }) => ({
    ...iconNode("warning", message, `${path}:${line}`, location),
    tooltip: message,
  }));
  return [
    ...(impact.target.path ? [targetNode(impact.target)] : group("Changes", impact.changes.map(targetNode))),
    dependents
      ? { ...dependents, collapsibleState: Expanded }
      : { label: "Dependents", description: "0", children: [] },
    ...group("Not Followed", gaps),
    ...rowGroup("Tests", impact.tests),
    testCommands,
    ...rowGroup("Documents", impact.documents),
    ...rowGroup("Dependencies", impact.dependencies),
    ...changedWithGroup(impact.changedWith),
  ];
}

export class ImpactView extends TreePane {
  private further: Params | undefined;

  constructor(private readonly server: Server) {
    super("Impact");
  }

  /** For a whole file or folder; without one, for the symbol at the cursor. */
  async showFor(whole?: vscode.Uri): Promise<void> {
    await this.trace(subjectOf(whole));
  }

  async showChanges(): Promise<void> {
    await this.trace({ textDocument: { uri: (await chooseFolder()).uri.toString() }, diff: "HEAD" });
  }

  async lookFurther(): Promise<void> {
    if (this.further) await this.trace(this.further);
  }

  private async trace(params: Params): Promise<void> {
    const { textDocument, diff } = params;
    const folder = await chooseFolder(vscode.Uri.parse(textDocument.uri));
    await this.show(
      () => this.server.request("repomap/impact", params),
      (impact) => {
        const rows = [...impact.dependents, ...impact.tests, ...impact.dependencies];
        const depth = 1 + rows.reduce((most, row) => Math.max(most, row.distance), 0);
        // By name, since an edit may move the symbol away from the position that was asked about.
        const { path, symbol } = impact.target;
        const same = diff ? { textDocument, diff } : { textDocument, target: symbol ? `${path}::${symbol}` : path };
        this.further = { ...same, depth };
        const askForTests = () => this.server.request("repomap/impact", { ...same, tests: true });
        return { roots: rootsOf(impact, testCommandsNode(folder.uri, askForTests)), notice: impact.notice };
      },
    );
  }
}
