/** Go to Symbol in Workspace. The language client's own provider would go away with a crashed server. */
import * as vscode from "vscode";
import type { Server } from "./server";
import { toLocation } from "./workspace";

export function registerSymbols(server: Server): vscode.Disposable {
  return vscode.languages.registerWorkspaceSymbolProvider({
    async provideWorkspaceSymbols(query, token) {
      if (server.isMissing) return []; // each key would offer to install it again
      const symbols = await server.request("workspace/symbol", { query }, token).catch(() => []);
      // The picker drops a symbol whose name does not match all that was typed.
      const isQualified = query.includes(".");
      return symbols.map(({ name, kind, containerName, location }) => {
        const label = isQualified && containerName ? `${containerName}.${name}` : name;
        return new vscode.SymbolInformation(label, kind - 1, isQualified ? "" : containerName, toLocation(location));
      });
    },
  });
}
