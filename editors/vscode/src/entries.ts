/** Pick one of the places where the system starts. */
import * as vscode from "vscode";
import { PlacePicker, type Row } from "./placePicker";
import type { Entry } from "./protocol";
import type { Server } from "./server";
import { count, messageOf } from "./text";

const ICONS: Record<string, string> = { route: "globe", command: "terminal", workflow: "github-action", main: "play" };

function entryRow({ kind, name, handler, path, line, location, requestedBy, testedBy }: Entry): Row {
  const facts = [
    kind !== "route" && kind,
    `${path}:${line}`,
    requestedBy.length > 0 && `requested from ${count(requestedBy.length, "place")}`,
    testedBy.length > 0 && `tested in ${count(testedBy.length, "place")}`,
  ];
  const detail = facts.filter(Boolean).join(" · ");
  return { icon: ICONS[kind] ?? "gear", label: name, description: handler === name ? "" : handler, detail, location };
}

/** Returns the entry that the user chose, having jumped to its handler. */
export async function pickEntry(server: Server, folder: vscode.Uri): Promise<Entry | undefined> {
  const picker = new PlacePicker("Entry Points", { filters: false });
  const { input } = picker;
  const entryOf = new WeakMap<Row, Entry>(); // the list may change again while the chosen row opens
  let latest = new vscode.CancellationTokenSource();

  async function list(query: string): Promise<void> {
    latest.cancel();
    latest = new vscode.CancellationTokenSource();
    const { token } = latest;
    input.busy = true;
    const { entries, notice } = await server
      .request("repomap/entries", { uri: folder.toString(), query }, token)
      .catch((error) => ({ entries: [], notice: messageOf(error) }));
    if (token.isCancellationRequested) return;
    const rows = entries.map((entry) => {
      const row = entryRow(entry);
      entryOf.set(row, entry);
      return row;
    });
    picker.setRows([...rows, ...(notice ? [{ icon: "info", label: notice }] : [])]);
    input.busy = false;
  }

  input.placeholder = "Type words, or a request such as GET /users/42";
  input.onDidChangeValue((query) => {
    picker.settled = list(query);
  });
  picker.settled = list("");
  const row = await picker.run().finally(() => latest.cancel());
  return row && entryOf.get(row);
}
