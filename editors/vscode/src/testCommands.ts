/** The commands that run the tests for a change, as rows of the impact. */
import * as vscode from "vscode";
import type { Impact } from "./protocol";
import { Collapsed, iconNode, type Node } from "./treePane";

/** The server is asked only when the node is opened. */
export function testCommandsNode(folder: vscode.Uri, ask: () => Promise<Impact>): Node {
  const typing = (label: string, command: string) => ({
    ...iconNode("terminal", label),
    command: { title: "Type into a Terminal", command: "repomap.typeCommand", arguments: [folder, command] },
  });
  async function load(): Promise<Node[]> {
    const { commands, script, untested, gaps, workflows, notice } = await ask();
    const nodes = [
      ...(script.includes("&&\n") ? [typing("All Commands", script.replaceAll("&&\n", "&& "))] : []),
      ...commands.map(({ command }) => typing(command, command)),
      ...untested.map(({ path, symbol, location }) => iconNode("warning", symbol || path, "no test found", location)),
      ...gaps.map(({ message, path, line, location }) => iconNode("warning", message, `${path}:${line}`, location)),
      ...workflows.map(({ name, reason, location }) => iconNode("github-action", name, reason, location)),
    ];
    return notice ? [...nodes, iconNode("info", notice)] : nodes;
  }
  return { label: "Commands That Run the Tests", collapsibleState: Collapsed, children: [], load };
}

/** The user presses Enter, since the command runs the workspace's code. A control character would press it for them. */
export function typeCommand(folder: vscode.Uri, command: string): void {
  const terminal = vscode.window.createTerminal({ name: "Tests", cwd: folder });
  terminal.show();
  terminal.sendText(command.replace(/\p{Cc}/gu, "?"), false);
}
