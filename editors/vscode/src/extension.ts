import * as vscode from "vscode";
import { registerMcpServers } from "./agents";
import { chooseChatModel } from "./chatModel";
import { describe } from "./describe";
import { DiagramPanel } from "./diagram/panel";
import { SERVER_SETTINGS } from "./executable";
import { Explainer } from "./explain";
import { reporting } from "./failures";
import { HistoryView, showCommit } from "./history";
import { ImpactView } from "./impact";
import { showPath } from "./importPath";
import { copyContext, writeMap } from "./orientation";
import { deepen, similar, where } from "./search";
import { Server } from "./server";
import { createStatusBar, reindex, showStatus } from "./status";
import { registerSymbols } from "./symbols";
import { typeCommand } from "./testCommands";
import { TraceView } from "./trace";
import { selectedInTerminal } from "./workspace";

let server: Server | undefined;

/** Menus pass what was clicked; the explorer's also passes all that is selected there. */
type Command = (clicked?: vscode.Uri, explorerSelection?: unknown) => unknown;

function registerCommands(server: Server, context: vscode.ExtensionContext): vscode.Disposable[] {
  const bundles = vscode.Uri.joinPath(context.extensionUri, "dist");
  const diagram = new DiagramPanel(server, bundles);
  const trace = new TraceView(server, bundles);
  const history = new HistoryView(server);
  const impact = new ImpactView(server);
  const explainer = new Explainer(server);
  const commands: Record<string, Command> = {
    where: () => where(server),
    whereInFolder: (folder) => where(server, folder),
    wherePasted: async () => where(server, undefined, await vscode.env.clipboard.readText()),
    whereFromTerminal: async () => where(server, undefined, await selectedInTerminal()),
    whereDeep: deepen,
    similar: () => similar(server),
    explain: () => explainer.explain(),
    showDiagram: (focus) => diagram.show(focus), // not "diagram": the client registers the server's command as that
    showImpact: (clicked, explorerSelection) => impact.showFor(Array.isArray(explorerSelection) ? clicked : undefined),
    showImpactOfChanges: () => impact.showChanges(),
    widenImpact: () => impact.lookFurther(),
    closeImpact: () => impact.close(),
    showEntries: () => trace.showEntry(),
    traceCalls: () => trace.showAtCursor(false),
    traceCallers: () => trace.showAtCursor(true),
    reverseTrace: () => trace.reverse(),
    drawTrace: () => trace.showPicture(),
    closeTrace: () => trace.close(),
    showHistory: (clicked, explorerSelection) =>
      history.showFor(Array.isArray(explorerSelection) ? clicked : undefined),
    closeHistory: () => history.close(),
    chooseChatModel,
    showPath: () => showPath(server),
    copyContext: (file) => copyContext(server, file),
    writeMap: () => writeMap(server),
    describe: () => describe(server),
    showStatus: () => showStatus(server),
    reindex: () => reindex(server),
    install: () => server.install(),
    restart: () => server.restart(),
  };
  const registered = Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`repomap.${name}`, (clicked, selection) =>
      reporting(() => run(clicked instanceof vscode.Uri ? clicked : undefined, selection)),
    ),
  );
  // For the rows of trees, which pass arguments of their own.
  const forRows = Object.entries<(...args: never[]) => unknown>({ showCommit, typeCommand }).map(([name, run]) =>
    vscode.commands.registerCommand(`repomap.${name}`, (...args: never[]) => reporting(() => run(...args))),
  );
  return [diagram, impact, trace, history, explainer, ...registered, ...forRows];
}

function startAfresh(): void {
  if (vscode.workspace.workspaceFolders?.length) void reporting(() => server?.restart());
}

export function activate(context: vscode.ExtensionContext): void {
  server = new Server(context);
  context.subscriptions.push(
    server.log,
    createStatusBar(server),
    registerSymbols(server),
    registerMcpServers(server),
    ...registerCommands(server, context),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(SERVER_SETTINGS) && startAfresh()),
  );
  startAfresh();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
