/** Find a server that runs and is new enough: the one in the settings, else the one we installed, else on PATH. */
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { version as NEEDED_VERSION } from "../package.json";

export const SERVER_SETTINGS = "repomap.server";

const VARIABLES = { model: "REPOMAP_MODEL", cacheDir: "REPOMAP_CACHE_DIR", configFile: "REPOMAP_CONFIG" };
const PROBE_MILLISECONDS = 60_000;

/** There is no server to start, which installing one would mend. */
export class NoServerError extends Error {}

/** These settings have machine scope, so VS Code ignores a workspace's values for them. */
function setting(name: string): string {
  return String(vscode.workspace.getConfiguration(SERVER_SETTINGS).get(name) ?? "").trim();
}

/** Return the environment variables that the settings stand for. */
export function serverVariables(): Record<string, string> {
  const given = Object.entries(VARIABLES).filter(([name]) => setting(name));
  return Object.fromEntries(given.map(([name, variable]) => [variable, setting(name)]));
}

/** Return the server's command. `environment` is the folder that `installServer` fills. */
export async function findExecutable(environment: string): Promise<string> {
  const named = setting("path").replace(/^~(?=[/\\])/, () => homedir());
  const installed = path.join(environment, process.platform === "win32" ? "Scripts/repomap.exe" : "bin/repomap");
  const candidates = named ? [named] : [installed, "repomap", path.join(homedir(), ".local", "bin", "repomap")];
  let problem: string | undefined;
  for (const command of candidates) {
    const found = await problemOf(command);
    if (!found) return command;
    if (named || found !== NOT_FOUND) problem ??= `The server “${command}” ${found}.`;
  }
  throw new NoServerError(
    `${problem ?? "The server is not installed."} Install it (about 2 GB, in a folder of its own), or set its path.`,
  );
}

const NOT_FOUND = "was not found";

/** Return what is wrong with a command, as the end of a sentence, or "". */
async function problemOf(command: string): Promise<string> {
  try {
    // Never in the workspace: a relative path, or any name on Windows, would be looked up there.
    const options = { cwd: homedir(), timeout: PROBE_MILLISECONDS };
    const said = (await promisify(execFile)(command, ["--version"], options)).stdout.trim();
    const version = /^repomap (\S+)$/.exec(said)?.[1];
    if (!version) return `is another program: it calls itself “${said.split("\n")[0]}”`;
    const isOld = version.localeCompare(NEEDED_VERSION, "en", { numeric: true }) < 0;
    return isOld ? `is version ${version}, and this extension needs ${NEEDED_VERSION}` : "";
  } catch (error) {
    const { code, stderr, message } = error as NodeJS.ErrnoException & { stderr?: string };
    if (code !== "ENOENT") return `does not run (${(stderr?.trim() || message.trim()).split("\n").at(-1)})`;
    const folders = path.basename(command) === command ? (process.env.PATH ?? "").split(path.delimiter) : [""];
    const exists = folders.some((folder) => existsSync(path.resolve(homedir(), folder, command)));
    return exists ? "does not run: the interpreter that its first line names is gone" : NOT_FOUND;
  }
}
