/** Where Is…, and code like this. */
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { usesEditorModel } from "./chatModel";
import { PlacePicker, pickPlace, type Row } from "./placePicker";
import type { Answer, Hit } from "./protocol";
import { QuestionText } from "./questionBox";
import type { Server } from "./server";
import { citation, messageOf, shortName } from "./text";
import { activeEditor, chooseFolder, cursorOf, pathIn, selectedText } from "./workspace";

const TYPING_MILLISECONDS = 120;
const REFRESH_MILLISECONDS: Record<string, number> = { indexing: 500, embedding: 2000 };
const DEEP_MILLISECONDS = 1000; // so that half-typed questions do not go to the chat model
const DEEPER_KEY = "Alt+Enter asks again with hints";
const IS_ASKING = "repomap.isAsking";
const DEEPER = { iconPath: new vscode.ThemeIcon("sparkle"), tooltip: "Ask Again with Hints from Your Chat Model" };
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

function titleOf(title: string, { found, sure, deepFollows, notice, hints }: Answer): string {
  const areLeads = found && !sure;
  const step = deepFollows ? "Asking again with hints…" : areLeads && hints.length === 0 && DEEPER_KEY;
  const parts = [title, hints.length > 0 && `Hints: ${hints.join(" ")}`, areLeads && "Leads", step, found && notice];
  return parts.filter(Boolean).join(" · ");
}

let deepenOpenPicker: (() => void) | undefined;

/** Asks the open picker's question again, with hints from the chat model. Its hits stay until then. */
export function deepen(): void {
  deepenOpenPicker?.();
}

/** Searches every workspace folder, or only below `within`, starting with `opening`. */
export async function where(server: Server, within?: vscode.Uri, opening = selectedText()): Promise<void> {
  const below = within && pathIn(await chooseFolder(within), within);
  const scope = { uri: within?.toString(), path: below || undefined };
  const title = within ? `Where in ${below || path.basename(within.fsPath)} Is…` : "Where Is…";
  const picker = new PlacePicker(title, { filters: false });
  const { input } = picker;
  let latest = new vscode.CancellationTokenSource();

  const text = new QuestionText(opening);

  async function search(value: string, deep: boolean, token: vscode.CancellationToken): Promise<void> {
    input.busy = value !== "";
    const query = await text.of(value);
    await sleep(TYPING_MILLISECONDS);
    if (token.isCancellationRequested) return;
    await showAnswer(query, deep, token);
    if (!token.isCancellationRequested) input.busy = false;
  }

  /** Until the index is whole, the question is asked again, so that the list improves as words and vectors arrive. */
  async function showAnswer(query: string, deep: boolean, token: vscode.CancellationToken, last = ""): Promise<void> {
    let shown = { title, rows: [] as Row[] };
    let pause: number | undefined;
    let deepens = false;
    try {
      if (query) {
        const params = { query, deep, clientModel: usesEditorModel(), limit: limit(), ...scope };
        const answer = await server.request("repomap/where", params, token);
        shown = { title: titleOf(title, answer), rows: rowsOf(answer) };
        deepens = answer.deepFollows;
        pause = deepens ? DEEP_MILLISECONDS : deep ? undefined : REFRESH_MILLISECONDS[answer.state];
      }
    } catch (error) {
      shown.rows = [{ icon: "error", label: "No answer", detail: messageOf(error) }];
    }
    const isChoosing = last !== "" && input.activeItems.some((item) => item !== input.items[0]);
    if (token.isCancellationRequested || isChoosing) return;
    input.title = shown.title;
    const rows = JSON.stringify(shown.rows);
    if (rows !== last) picker.setRows(shown.rows);
    if (pause) setTimeout(() => token.isCancellationRequested || showAnswer(query, deepens, token, rows), pause);
  }

  let asked = "";
  function ask(): void {
    if (asked === input.value.trim()) return;
    asked = input.value.trim();
    picker.settled = search(asked, false, nextToken());
  }

  async function askDeeper(): Promise<void> {
    const plain = latest;
    await picker.settled;
    if (plain === latest) await search(asked, true, nextToken());
  }

  function nextToken(): vscode.CancellationToken {
    latest.cancel();
    latest = new vscode.CancellationTokenSource();
    return latest.token;
  }

  input.placeholder = "Ask in your own words, or paste a trace. path:src/ and lang:go narrow the search";
  input.value = text.shown;
  input.buttons = [DEEPER];
  input.onDidTriggerButton(askDeeper);
  input.onDidChangeValue(ask);
  input.onDidHide(() => latest.cancel());
  ask();
  deepenOpenPicker = askDeeper;
  void vscode.commands.executeCommand("setContext", IS_ASKING, true);
  await picker.run().finally(() => {
    latest.cancel();
    if (deepenOpenPicker === askDeeper) void vscode.commands.executeCommand("setContext", IS_ASKING, false);
  });
}

export async function similar(server: Server): Promise<void> {
  const editor = activeEditor();
  const { uri } = editor.document;
  const position = cursorOf(editor);
  const params = { textDocument: { uri: uri.toString() }, position, limit: limit() };
  const answer = await server.ask("Finding code like this", "repomap/similar", params);
  await pickPlace(titleOf(`Code Like ${path.basename(uri.fsPath)}:${position.line + 1}`, answer), rowsOf(answer));
}
