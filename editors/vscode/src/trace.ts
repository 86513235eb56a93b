/** The calls from or to a place, as a tree. Those of a route come with who requests and tests it. */
import * as vscode from "vscode";
import { CallsPanel } from "./diagram/callsPanel";
import { pickEntry } from "./entries";
import type { Entry, Requests, Step, Trace } from "./protocol";
import type { Server } from "./server";
import { guessMark } from "./text";
import { Collapsed, Expanded, fileNode, group, iconNode, type Node, TreePane } from "./treePane";
import { chooseFolder, subjectOf, toLocation } from "./workspace";

type Params = Requests["repomap/trace"][0];

const ICONS: Record<string, string> = {
  start: "target",
  call: "symbol-method",
  request: "globe",
  middleware: "shield",
  query: "database",
  file: "file",
};

function requesterGroups({ requestedBy, testedBy }: Entry): Node[] {
  const nodes = (places: Entry["testedBy"]) =>
    places.map(({ path, line, location }) => fileNode(path, location, `line ${line}`));
  return [...group("Requested By", nodes(requestedBy)), ...group("Tested By", nodes(testedBy))];
}

/** Returns a step's definition as a target for the server. */
function placeOf({ definition }: Step): string {
  const { uri, range } = toLocation(definition);
  return `${uri.fsPath}:${range.start.line + 1}`;
}

export class TraceView extends TreePane {
  private shown: { params: Params; trace: Trace } | undefined;
  private readonly picture: CallsPanel;

  constructor(
    private readonly server: Server,
    bundles: vscode.Uri,
  ) {
    super("Trace");
    this.picture = new CallsPanel(bundles);
  }

  async showAtCursor(callers: boolean): Promise<void> {
    await this.trace({ ...subjectOf(), callers });
  }

  async showEntry(): Promise<void> {
    const { uri } = await chooseFolder();
    const entry = await pickEntry(this.server, uri);
    if (!entry) return;
    const from = `${entry.path}:${entry.line}`;
    await this.trace({ textDocument: { uri: uri.toString() }, from, callers: false }, requesterGroups(entry));
  }

  async reverse(): Promise<void> {
    if (this.shown) await this.trace({ ...this.shown.params, callers: !this.shown.params.callers });
  }

  async showPicture(): Promise<void> {
    if (!this.shown) return;
    const { params, trace } = this.shown;
    const folder = await chooseFolder(vscode.Uri.parse(params.textDocument.uri));
    this.picture.show({ trace, root: folder.uri.toString(), callers: params.callers });
  }

  private async trace(params: Params, more: Node[] = []): Promise<void> {
    await this.show(
      () => this.server.request("repomap/trace", params),
      (trace) => {
        this.shown = { params, trace };
        this.describe(params.callers ? "Callers" : "Calls");
        const isFolded = trace.steps.some((step) => step.folded > 0); // here a click unfolds, which needs no notice
        return { roots: [...this.nodesOf(trace, params), ...more], notice: isFolded ? "" : trace.notice };
      },
    );
  }

  private nodesOf({ steps }: Trace, { textDocument, callers }: Params): Node[] {
    const roots: Node[] = [];
    const nodes: Node[] = [];
    for (const step of steps) {
      const { symbol, route, kind, path, line, location, definition } = step;
      const label = symbol.startsWith(route) ? symbol : `${route} ${symbol}`;
      const site = `${path}:${line}`;
      const description = [site, guessMark(step)].filter(Boolean).join(" · ");
      const node = iconNode(ICONS[kind] ?? "arrow-right", label, description, callers ? location : definition);
      node.tooltip = `${symbol}\n${kind} at ${site}`;
      if (step.folded > 0) {
        const further = { textDocument, from: placeOf(step), callers };
        node.collapsibleState = Collapsed;
        node.load = async () => {
          const starts = this.nodesOf(await this.server.request("repomap/trace", further), further);
          return starts.flatMap((start) => start.children);
        };
      }
      const parent = nodes[step.parent];
      if (parent) parent.collapsibleState = Expanded;
      (parent?.children ?? roots).push(node);
      nodes.push(node);
    }
    return roots;
  }
}
