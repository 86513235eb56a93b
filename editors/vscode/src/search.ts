/** Where Is…, and code like this. */
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { PlacePicker, pickPlace, type Row } from "./placePicker";
import type { Answer, Hit } from "./protocol";
import type { Server } from "./server";
import { citation, messageOf, shortName } from "./text";
import { activeEditor, chooseFolder, cursorOf, pathIn, selectedText } from "./workspace";

const TYPING_MILLISECONDS = 120;
const ICONS: Record<string, string> = {
  "": "file",
  impl: "symbol-class",
  macro: "symbol-function",
  section: "book",
  test: "beaker",
  type: "symbol-interface",
};

function limit(): number {
  return vscode.workspace.getConfiguration("repomap.where").get("limit", 8);
}

function hitRow(hit: Hit): Row {
  const shownPath = vscode.workspace.asRelativePath(vscode.Uri.parse(hit.location.uri)); // names the folder, if several
  return {
    icon: ICONS[hit.kind] ?? `symbol-${hit.kind}`,
    label: shortName(hit.symbol) || path.posix.basename(hit.path),
    description: citation({ ...hit, path: shownPath }),
    detail: hit.why,
    location: hit.location,
    lines: [hit.startLine, hit.endLine],
  };
}

function rowsOf({ found, hits, notice }: Answer): Row[] {
  const description = hits.length > 0 ? "the nearest leads follow" : "";
  const warning = found ? [] : [{ icon: "warning", label: "Not found", description, detail: notice }];
  return [...warning, ...hits.map(hitRow)];
}

function titleOf(title: string, { found, notice }: Answer): string {
  return found && notice ? `${title} · ${notice}` : title;
}

/** Searches every workspace folder, or only below `within`. */
export async function where(server: Server, within?: vscode.Uri): Promise<void> {
  const below = within && pathIn(await chooseFolder(within), within);
  const scope = { uri: within?.toString(), path: below || undefined };
  const title = within ? `Where in ${below || path.basename(within.fsPath)} Is…` : "Where Is…";
  const picker = new PlacePicker(title, { filters: false });
  const { input } = picker;
  let latest = new vscode.CancellationTokenSource();

  async function search(query: string, token: vscode.CancellationToken): Promise<void> {
    input.busy = query !== "";
    await sleep(TYPING_MILLISECONDS);
    if (token.isCancellationRequested) return;
    let shown = { title, rows: [] as Row[] };
    try {
      if (query) {
        const answer = await server.request("repomap/where", { query, limit: limit(), ...scope }, token);
        shown = { title: titleOf(title, answer), rows: rowsOf(answer) };
      }
    } catch (error) {
      shown.rows = [{ icon: "error", label: "No answer", detail: messageOf(error) }];
    }
    if (token.isCancellationRequested) return;
    input.busy = false;
    input.title = shown.title;
    picker.setRows(shown.rows);
  }

  let asked = "";
  function ask(): void {
    if (asked === input.value.trim()) return;
    asked = input.value.trim();
    latest.cancel();
    latest = new vscode.CancellationTokenSource();
    picker.settled = search(asked, latest.token);
  }

  input.placeholder = "Ask in your own words, or give a name. path:src/ and lang:go narrow the search";
  input.value = selectedText();
  input.onDidChangeValue(ask);
  input.onDidHide(() => latest.cancel());
  ask();
  await picker.run().finally(() => latest.cancel());
}

export async function similar(server: Server): Promise<void> {
  const editor = activeEditor();
  const { uri } = editor.document;
  const position = cursorOf(editor);
  const params = { textDocument: { uri: uri.toString() }, position, limit: limit() };
  const answer = await server.ask("Finding code like this", "repomap/similar", params);
  await pickPlace(titleOf(`Code Like ${path.basename(uri.fsPath)}:${position.line + 1}`, answer), rowsOf(answer));
}
