/** What a command is about: a file, a folder, the selection. */
import * as path from "node:path";
import * as vscode from "vscode";
import type { Location, Position } from "./protocol";

export function toLocation({ uri, range: { start, end } }: Location): vscode.Location {
  const range = new vscode.Range(start.line, start.character, end.line, end.character);
  return new vscode.Location(vscode.Uri.parse(uri), range);
}

export function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.scheme !== "file") throw new Error("Open a file of the project first.");
  return editor;
}

export function cursorOf(editor: vscode.TextEditor): Position {
  const { line, character } = editor.selection.start;
  return { line, character };
}

/** Returns the params for a whole file or folder; without one, for the symbol at the cursor. */
export function subjectOf(whole?: vscode.Uri): { textDocument: { uri: string }; position?: Position } {
  const uri = (whole ?? activeEditor().document.uri).toString();
  return { textDocument: { uri }, position: whole ? undefined : cursorOf(activeEditor()) };
}

export function selectedText(): string {
  const editor = vscode.window.activeTextEditor;
  return editor?.document.getText(editor.selection).trim() ?? "";
}

/** The editor offers no other way to read it than through the clipboard, which is put back. */
export async function selectedInTerminal(): Promise<string> {
  const { clipboard } = vscode.env;
  const before = await clipboard.readText();
  await vscode.commands.executeCommand("workbench.action.terminal.copySelection");
  const selected = await clipboard.readText();
  await clipboard.writeText(before);
  return selected;
}

/** The folder that holds `uri`, else the active file, else the only one, else the one that the user picks. */
export async function chooseFolder(uri?: vscode.Uri): Promise<vscode.WorkspaceFolder> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) throw new Error("Open a project's folder first.");
  const inside = uri ?? vscode.window.activeTextEditor?.document.uri;
  const holder = inside && vscode.workspace.getWorkspaceFolder(inside);
  if (uri && !holder) throw new Error(`${uri.fsPath} is in none of the open folders.`);
  const folder = holder ?? (folders.length === 1 ? folders[0] : await vscode.window.showWorkspaceFolderPick());
  if (!folder) throw new vscode.CancellationError();
  return folder;
}

/** As the server spells it; "" for the folder itself. */
export function pathIn(folder: vscode.WorkspaceFolder, uri: vscode.Uri): string {
  return path.relative(folder.uri.fsPath, uri.fsPath).replaceAll(path.sep, "/");
}

/** Writes a file whole or not at all. */
export async function writeWhole(file: vscode.Uri, text: string): Promise<void> {
  const draft = file.with({ path: `${file.path}.${crypto.randomUUID()}.tmp` });
  try {
    await vscode.workspace.fs.writeFile(draft, Buffer.from(text));
    await vscode.workspace.fs.rename(draft, file, { overwrite: true });
  } catch (error) {
    await vscode.workspace.fs.delete(draft).then(undefined, () => {});
    throw error;
  }
}
