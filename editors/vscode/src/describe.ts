/** Have the chat model describe the code, once the user has seen how much of it goes where. */
import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { usesEditorModel } from "./chatModel";
import type { Server } from "./server";
import { plain } from "./text";
import { chooseFolder } from "./workspace";

declare module "./protocol" {
  interface Requests {
    "repomap/describe": [
      { uri: string; clientModel: boolean; dryRun?: boolean; progressToken?: string },
      { plan: { requests: number; summary: string }; failure: string; summary: string },
    ];
  }
}

interface Describing {
  token: string;
  done: number;
  total: number;
}

export async function describe(server: Server): Promise<void> {
  const folder = await chooseFolder();
  const params = { uri: folder.uri.toString(), clientModel: usesEditorModel() };
  const { plan } = await server.ask("Choosing what to describe", "repomap/describe", { ...params, dryRun: true });
  if (plan.requests === 0) return void vscode.window.showInformationMessage(`Repo Map: ${plain(plan.summary)}`);
  const question = `Describe the code in ${folder.name}?`;
  if (!(await vscode.window.showWarningMessage(question, { modal: true, detail: plan.summary }, "Describe"))) return;

  const progressToken = randomUUID();
  const options = { location: vscode.ProgressLocation.Notification, title: "Repo Map: describing", cancellable: true };
  const { failure, summary } = await vscode.window.withProgress(options, async (progress, cancellation) => {
    let shown = 0;
    const listener = (await server.start()).onNotification("repomap/describing", (part: Describing) => {
      if (part.token !== progressToken) return;
      progress.report({
        message: `${part.done} of ${part.total}`,
        increment: (100 * (part.done - shown)) / part.total,
      });
      shown = part.done;
    });
    const asking = server.request("repomap/describe", { ...params, progressToken }, cancellation);
    return asking.finally(() => listener.dispose());
  });
  if (failure) throw new Error(`${failure} ${summary}`);
  void vscode.window.showInformationMessage(`Repo Map: ${plain(summary)}`);
}
