/** The map file, and a file's context for a colleague or a coding agent. */
import * as vscode from "vscode";
import type { Server } from "./server";
import { count, plain } from "./text";
import { activeEditor, chooseFolder, writeWhole } from "./workspace";

async function isLink(uri: vscode.Uri): Promise<boolean> {
  return vscode.workspace.fs.stat(uri).then(
    ({ type }) => (type & vscode.FileType.SymbolicLink) !== 0,
    () => false,
  );
}

export async function writeMap(server: Server): Promise<void> {
  const folder = await chooseFolder();
  const map = await server.ask("Making the map", "repomap/map", { uri: folder.uri.toString() });
  const file = vscode.Uri.joinPath(folder.uri, map.path);
  const isEdited = vscode.workspace.textDocuments.some(({ uri, isDirty }) => isDirty && uri.fsPath === file.fsPath);
  if (map.current && !isEdited) {
    vscode.window.setStatusBarMessage(`${map.path} is up to date`, 4000);
  } else {
    if (await isLink(file)) throw new Error(`${map.path} is a link, so it was not written. Remove it first.`);
    const question = `Replace ${map.path} in ${folder.name}?`;
    if ((map.exists || isEdited) && !(await vscode.window.showWarningMessage(question, { modal: true }, "Replace")))
      return;
    await writeWhole(file, map.markdown);
  }
  const { document } = await vscode.window.showTextDocument(file);
  if (document.isDirty) await vscode.commands.executeCommand("workbench.action.files.revert");
}

export async function copyContext(server: Server, uri = activeEditor().document.uri): Promise<void> {
  const params = { textDocument: { uri: uri.toString() }, tier: "deep" as const }; // the tier with imports and importers
  const { markdown, tokens } = await server.ask("Gathering the context", "repomap/context", params);
  await vscode.env.clipboard.writeText(markdown);
  const name = plain(vscode.workspace.asRelativePath(uri));
  vscode.window.setStatusBarMessage(`$(check) Copied the context for ${name}: about ${count(tokens, "token")}`, 6000);
}
