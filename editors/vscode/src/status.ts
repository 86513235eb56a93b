/** The status bar item, and the details behind it. */
import * as vscode from "vscode";
import type { FolderStatus, Status } from "./protocol";
import { Reported, type Server } from "./server";
import { count, plain } from "./text";

const LOOKS = {
  indexing: { icon: "sync~spin", words: "indexing", colour: undefined },
  embedding: { icon: "sync~spin", words: "embedding", colour: undefined },
  ready: { icon: "map", words: "", colour: undefined },
  degraded: { icon: "warning", words: "words only", colour: "statusBarItem.warningBackground" },
  failed: { icon: "error", words: "failed", colour: "statusBarItem.errorBackground" },
};
const SEPARATOR = vscode.QuickPickItemKind.Separator;

type Item = vscode.QuickPickItem & { run?: () => unknown };

export function createStatusBar(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "Repo Map";
  item.command = "repomap.showStatus";
  const listener = server.onStatus(({ state, message, done = 0, total = 0 }) => {
    const { icon, words, colour } = LOOKS[state];
    const isBusy = state === "indexing" || state === "embedding";
    const share = isBusy && total > 0 ? ` ${Math.floor((100 * done) / total)}%` : "";
    item.text = `$(${icon}) Repo Map${words && `: ${words}${share}`}`;
    item.tooltip = plain(message) || "Searchable by words and meaning";
    item.backgroundColor = colour ? new vscode.ThemeColor(colour) : undefined;
    item.show();
  });
  return vscode.Disposable.from(item, listener);
}

function fact(icon: string, label: string, description: string): Item {
  return { iconPath: new vscode.ThemeIcon(icon), label, description: plain(description) };
}

/** A row cuts a long message short, so choosing it shows the whole. */
function messageItem(icon: string, label: string, message: string): Item {
  const run = () => message && vscode.window.showInformationMessage(plain(message));
  return { iconPath: new vscode.ThemeIcon(icon), label, detail: plain(message), run };
}

function tally(counts: Record<string, number>): string {
  return Object.entries(counts)
    .map(([name, amount]) => `${amount.toLocaleString("en")} ${name}`)
    .join(", ");
}

function folderItems(folder: FolderStatus): Item[] {
  const vectors = `${folder.embedded.toLocaleString("en")} of ${count(folder.embeddable, "vector")}`;
  return [
    { label: plain(vscode.workspace.getWorkspaceFolder(vscode.Uri.file(folder.root))?.name ?? ""), kind: SEPARATOR },
    fact("files", count(folder.files, "file"), tally(folder.filesByExtension)),
    fact("symbol-method", count(folder.symbols, "symbol"), tally(folder.symbolsByKind)),
    fact("sparkle", vectors, [folder.model, folder.backend].filter(Boolean).join(", ")),
    fact("exclude", "Skipped", tally(folder.skipped) || "nothing"),
    fact("database", `${(folder.cacheBytes / 1e6).toFixed(1)} MB`, folder.cacheDir),
  ];
}

export async function showStatus(server: Server): Promise<void> {
  const status = await server.request("repomap/status", {}).catch((error): Status => {
    if (!(error instanceof Reported)) throw error;
    return { state: "failed", message: error.message, notices: [], folders: [] };
  });
  const command = (id: string) => () => vscode.commands.executeCommand(id);
  const state = status.state.charAt(0).toUpperCase() + status.state.slice(1);
  const items: Item[] = [
    messageItem(LOOKS[status.state].icon, state, status.message),
    ...status.notices.map((notice) => messageItem("info", "Notice", notice)),
    ...status.folders.flatMap(folderItems),
    { label: "", kind: SEPARATOR },
    { ...fact("refresh", "Rebuild Index", ""), run: command("repomap.reindex") },
    { ...fact("debug-restart", "Restart Server", ""), run: command("repomap.restart") },
    { ...fact("output", "Show Log", ""), run: () => server.log.show() },
  ];
  const title = `Repo Map ${status.folders[0]?.version ?? ""}`;
  await (await vscode.window.showQuickPick(items, { title, matchOnDescription: true }))?.run?.();
}

export async function reindex(server: Server): Promise<void> {
  await server.request("repomap/reindex", {});
  vscode.window.setStatusBarMessage("Rebuilding the index", 4000);
}
