/** The commits that shaped a file or a symbol, and the files that change with it. */
import * as path from "node:path";
import * as vscode from "vscode";
import type { CoChange, Commit, Target } from "./protocol";
import type { Server } from "./server";
import { Expanded, fileNode, group, iconNode, type Node, TreePane } from "./treePane";
import { chooseFolder, subjectOf } from "./workspace";

const ICONS: Record<string, string> = { added: "diff-added", renamed: "diff-renamed" };

/** What the built-in Git extension exports. */
interface Git {
  enabled: boolean;
  getAPI(version: 1): { toGitUri(file: vscode.Uri, revision: string): vscode.Uri };
}

export function targetNode({ path: file, symbol, location }: Target): Node {
  return iconNode("target", symbol || file, symbol && file, location);
}

export function changedWithGroup(files: CoChange[]): Node[] {
  const nodes = files.map(({ path, location, commits, of }) => fileNode(path, location, `${commits} of ${of} commits`));
  return group("Often in the Same Commits", nodes);
}

/** Shows what a commit did to a file, which was called `before` until then. */
export async function showCommit(file: vscode.Uri, before: vscode.Uri, { id, change }: Commit): Promise<void> {
  const git = await vscode.extensions.getExtension<Git>("vscode.git")?.activate();
  if (!git?.enabled) throw new Error(`Showing commit ${id} needs VS Code's Git support, which is turned off.`);
  const api = git.getAPI(1);
  const [left, right] = [api.toGitUri(before, `${id}^`), api.toGitUri(file, id)];
  const title = `${path.basename(file.fsPath)} (${id.slice(0, 8)})`;
  if (change === "added") await vscode.commands.executeCommand("vscode.open", right, {}, title);
  else await vscode.commands.executeCommand("vscode.diff", left, right, title);
}

export class HistoryView extends TreePane {
  constructor(private readonly server: Server) {
    super("History");
  }

  /** For a whole file or folder; without one, for the symbol at the cursor. */
  async showFor(whole?: vscode.Uri): Promise<void> {
    const subject = subjectOf(whole);
    const uri = vscode.Uri.parse(subject.textDocument.uri);
    const folder = await chooseFolder(uri);
    const isFolder = whole && (await vscode.workspace.fs.stat(whole)).type === vscode.FileType.Directory;
    await this.show(
      () => this.server.request("repomap/history", { ...subject, limit: 50 }),
      ({ target, commits, changedWith, notice }) => {
        const nodes = commits.map((commit, at) => {
          const files = [commit, commits[at + 1] ?? commit].map((each) => vscode.Uri.joinPath(folder.uri, each.path));
          const command = { title: "Show Commit", command: "repomap.showCommit", arguments: [...files, commit] };
          return { ...commitNode(commit), command: isFolder ? undefined : command };
        });
        const head = { ...targetNode(target), children: nodes, collapsibleState: Expanded };
        return { roots: [head, ...changedWithGroup(changedWith)], notice };
      },
    );
  }
}

function commitNode({ id, date, author, subject, change }: Commit): Node {
  const node = iconNode(ICONS[change] ?? "git-commit", subject, `${date} · ${author}`);
  return { ...node, tooltip: `${subject}\n${id.slice(0, 8)} · ${date} · ${author}` };
}
