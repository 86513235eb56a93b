/** A language model of VS Code as the server's chat model. The prompts are the server's. */
import * as vscode from "vscode";
import { plain } from "./text";

const SETTING = "repomap.chatModel";

export interface ChatParams {
  token: string;
  messages: { role: string; content: string }[];
}

function chosen(): string {
  return vscode.workspace.getConfiguration().get(SETTING, "");
}

function keyOf({ vendor, id }: vscode.LanguageModelChat): string {
  return `${vendor}/${id}`;
}

export function usesEditorModel(): boolean {
  return chosen() !== "";
}

export async function chooseChatModel(): Promise<void> {
  const models = await vscode.lm.selectChatModels();
  const items = [
    ...models.map((model) => ({ label: plain(model.name), description: plain(model.vendor), key: keyOf(model) })),
    { label: "The [chat] Server in repomap's Settings", key: undefined },
  ];
  const placeHolder =
    models.length > 0
      ? "It gets your question, and for Explain and Describe excerpts of the code"
      : "No extension offers a language model";
  const item = await vscode.window.showQuickPick(items, { title: "Chat Model", placeHolder });
  if (!item) return;
  await vscode.workspace.getConfiguration().update(SETTING, item.key, vscode.ConfigurationTarget.Global);
  vscode.window.setStatusBarMessage(`Chat model: ${item.label}`, 10_000);
}

/** Answers `repomap/chat`. These models have no system role, so instructions are sent as the user's. */
export async function chat(
  { messages }: ChatParams,
  send: (text: string) => Promise<void>,
  token: vscode.CancellationToken,
): Promise<void> {
  const model = (await vscode.lm.selectChatModels()).find((each) => keyOf(each) === chosen());
  if (!model) throw new Error(`${chosen()} is not on offer. Run “Repo Map: Choose Chat Model”`);
  const { Assistant, User } = vscode.LanguageModelChatMessage;
  const turns = messages.map(({ role, content }) => (role === "assistant" ? Assistant(content) : User(content)));
  const justification = "You chose this model to write hints, explanations and descriptions.";
  for await (const text of (await model.sendRequest(turns, { justification }, token)).text) await send(text);
}
