/** How the open file comes to depend on another. */
import * as vscode from "vscode";
import { importRow, pickPlace } from "./placePicker";
import type { Server } from "./server";
import { plain } from "./text";
import { activeEditor, chooseFolder, pathIn } from "./workspace";

export async function showPath(server: Server): Promise<void> {
  const { uri } = activeEditor().document;
  const folder = await chooseFolder(uri);
  const from = pathIn(folder, uri);
  const choices = await server
    .ask("Listing the files", "repomap/graph", { uri: folder.uri.toString() })
    .then(({ edges }) => {
      const imported = new Set(edges.filter(({ kind }) => kind !== "link").map(({ to }) => to));
      imported.delete(from);
      return [...imported].sort().map((path) => ({ label: plain(path), path }));
    });
  const options = { title: `Import Path from ${from} To…`, placeHolder: "The file that it depends on" };
  const to = (await vscode.window.showQuickPick(choices, options))?.path;
  if (!to) return;
  const params = { uri: folder.uri.toString(), from, to };
  const { found, hops, notice } = await server.ask("Following imports", "repomap/path", params);
  if (found) {
    await pickPlace(
      `${from} → ${to}`,
      hops.map((hop) => ({ ...importRow(hop), detail: hop.text.trim() })),
    );
  } else {
    void vscode.window.showInformationMessage(plain(notice));
  }
}
