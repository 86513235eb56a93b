/** Find the server that the user's settings name, and check that it runs. */
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import type { Executable } from "vscode-languageclient/node";

export const SERVER_SETTINGS = "repomap.server";

const VARIABLES = { model: "REPOMAP_MODEL", cacheDir: "REPOMAP_CACHE_DIR", configFile: "REPOMAP_CONFIG" };
const PROBE_MILLISECONDS = 60_000;
const REMEDY =
  "Install it with “uv tool install” or “pipx install” and the path of your clone of repomap, or set its path.";

/** These settings have machine scope, so VS Code ignores a workspace's values for them. */
function setting(name: string): string {
  return String(vscode.workspace.getConfiguration(SERVER_SETTINGS).get(name) ?? "").trim();
}

export async function findExecutable(): Promise<Executable> {
  const env = { ...process.env };
  for (const [name, variable] of Object.entries(VARIABLES)) {
    if (setting(name)) env[variable] = setting(name);
  }
  // Never the workspace: a relative path, or any name on Windows, would be looked up there.
  const options = { cwd: homedir(), env };
  const named = setting("path").replace(/^~(?=[/\\])/, () => homedir());
  const candidates = named ? [named] : ["repomap", path.join(homedir(), ".local", "bin", "repomap")];
  for (const command of candidates) {
    try {
      await promisify(execFile)(command, ["--version"], { ...options, timeout: PROBE_MILLISECONDS });
      return { command, args: ["lsp"], options };
    } catch (error) {
      const { code, stderr, message } = error as NodeJS.ErrnoException & { stderr?: string };
      if (code !== "ENOENT") {
        const cause = (stderr?.trim() || message.trim()).split("\n").at(-1);
        throw new Error(`The server “${command}” does not run (${cause}). ${REMEDY}`);
      }
    }
  }
  throw new Error(`The server “${candidates[0]}” was not found. ${REMEDY}`);
}
