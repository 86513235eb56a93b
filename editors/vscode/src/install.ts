/** Install the wheel that this extension carries, by running the install.py beside it. */
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { readdir } from "node:fs/promises";
import * as path from "node:path";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import { plain } from "./text";

const RUNNERS: [string, ...string[]][] = [
  ["uv", "run", "--no-project"],
  process.platform === "win32" ? ["py", "-3"] : ["python3"],
  ["python"],
];

async function startScript(folder: string, args: string[]): Promise<ChildProcessWithoutNullStreams> {
  for (const [command, ...options] of RUNNERS) {
    const child = spawn(command, [...options, "install.py", ...args], { cwd: folder });
    const hasStarted = await once(child, "spawn").catch(() => false);
    if (hasStarted) return child;
  }
  throw new Error("Installing the server needs Python or uv on PATH.");
}

export async function installServer(bundles: string, environment: string, log: vscode.OutputChannel): Promise<void> {
  const wheel = (await readdir(bundles)).find((name) => name.endsWith(".whl")) ?? "";
  const options = { location: vscode.ProgressLocation.Notification, title: "Repo Map", cancellable: true };
  await vscode.window.withProgress(options, async (progress, token) => {
    const child = await startScript(bundles, [environment, "--wheel", path.join(bundles, wheel)]);
    token.onCancellationRequested(() => child.kill());
    let cause = "";
    createInterface(child.stdout).on("line", (step) => progress.report({ message: plain(step) }));
    createInterface(child.stderr).on("line", (line) => {
      log.appendLine(line);
      cause = line;
    });
    const [status] = await once(child, "close");
    if (token.isCancellationRequested) throw new vscode.CancellationError();
    if (status !== 0) throw new Error(`The server was not installed. ${cause}`);
  });
}
