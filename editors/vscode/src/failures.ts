import * as vscode from "vscode";
import { Reported } from "./server";
import { messageOf, plain } from "./text";

/** Run something that the user asked for, and tell them once if it fails. */
export async function reporting(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Reported || error instanceof vscode.CancellationError)) {
      void vscode.window.showErrorMessage(`Repo Map: ${plain(messageOf(error))}`);
    }
  }
}
