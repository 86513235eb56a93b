/** Offer `repomap mcp` to VS Code's agents, one server for each folder. */
import * as vscode from "vscode";
import { serverVariables } from "./executable";
import type { Server } from "./server";

/** What VS Code 1.101 added. Our typings are those of the oldest version that we support. */
interface McpApi {
  McpStdioServerDefinition?: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
  ) => object;
  lm: { registerMcpServerDefinitionProvider(id: string, provider: object): vscode.Disposable };
}

export function registerMcpServers(server: Server): vscode.Disposable {
  const { McpStdioServerDefinition: Definition, lm } = vscode as unknown as McpApi;
  if (!Definition) return vscode.Disposable.from();
  const changes = new vscode.EventEmitter<void>();
  const provider = lm.registerMcpServerDefinitionProvider("repomap", {
    onDidChangeMcpServerDefinitions: changes.event,
    provideMcpServerDefinitions() {
      const { command } = server;
      if (!command) return [];
      return (vscode.workspace.workspaceFolders ?? []).map(
        ({ name, uri }) => new Definition(`Repo Map: ${name}`, command, ["mcp", "-C", uri.fsPath], serverVariables()),
      );
    },
  });
  const announce = () => changes.fire();
  return vscode.Disposable.from(
    provider,
    changes,
    server.onStart(announce),
    vscode.workspace.onDidChangeWorkspaceFolders(announce),
  );
}
