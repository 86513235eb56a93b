/** The one language server of this window, which serves all its folders. */
import { homedir } from "node:os";
import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  LSPErrorCodes,
  ResponseError,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";
import { type ChatParams, chat } from "./chatModel";
import { findExecutable, NoServerError, SERVER_SETTINGS, serverVariables } from "./executable";
import { installServer } from "./install";
import type { Explaining, Requests, Status } from "./protocol";
import { messageOf, plain } from "./text";

const CRASHED = "The server stopped unexpectedly. Restart it; if it stops again, the log says why.";

/** A failure that the user has been told about already. */
export class Reported extends Error {}

export class Server {
  readonly log = vscode.window.createOutputChannel("Repo Map", { log: true });
  private readonly statuses = new vscode.EventEmitter<Status>();
  readonly onStatus = this.statuses.event;
  private readonly explanations = new vscode.EventEmitter<Explaining>();
  readonly onExplaining = this.explanations.event;
  private running: Promise<LanguageClient> | undefined;
  private stopping: Promise<unknown> = Promise.resolve();
  private installing: Promise<void> | undefined;
  private dismissCrash: () => void = () => undefined;
  private readonly environment: string;
  private readonly starts = new vscode.EventEmitter<void>();
  readonly onStart = this.starts.event;
  isMissing = false;
  /** The executable that started last. */
  command = "";

  constructor(private readonly context: vscode.ExtensionContext) {
    this.environment = vscode.Uri.joinPath(context.globalStorageUri, "server").fsPath;
  }

  get isRunning(): boolean {
    return this.running !== undefined;
  }

  /** Starts the server if it is not running, so any command recovers from a crash. */
  async request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method][0],
    token?: vscode.CancellationToken,
  ): Promise<Requests[Method][1]> {
    const client = await this.start();
    try {
      return await (token ? client.sendRequest(method, params, token) : client.sendRequest(method, params));
    } catch (error) {
      if (token?.isCancellationRequested) throw new vscode.CancellationError();
      throw client.isRunning() ? error : new Reported(CRASHED);
    }
  }

  /** A request with progress in the status bar. */
  async ask<Method extends keyof Requests>(
    title: string,
    method: Method,
    params: Requests[Method][0],
  ): Promise<Requests[Method][1]> {
    const options = { location: vscode.ProgressLocation.Window, title };
    return vscode.window.withProgress(options, () => this.request(method, params));
  }

  async start(): Promise<LanguageClient> {
    if (!vscode.workspace.workspaceFolders?.length) throw new Error("Open a project's folder first.");
    this.running ??= this.launch().catch((error: Error) => {
      this.isMissing = error instanceof NoServerError;
      this.fail(error.message);
      this.offerRemedies(error.message);
      throw new Reported(error.message);
    });
    return this.running;
  }

  async stop(): Promise<void> {
    const running = this.running;
    this.running = undefined;
    if (running) this.stopping = running.then((client) => client.dispose()).catch(() => undefined);
    await this.stopping;
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  /** Install or update the private server, and switch to it. */
  async install(): Promise<void> {
    const bundles = vscode.Uri.joinPath(this.context.extensionUri, "dist").fsPath;
    this.installing ??= this.stop() // Windows cannot replace the files of a running program
      .then(() => installServer(bundles, this.environment, this.log))
      .finally(() => {
        this.installing = undefined;
      });
    await this.installing;
    const settings = vscode.workspace.getConfiguration(SERVER_SETTINGS);
    if (settings.get("path")) await settings.update("path", undefined, vscode.ConfigurationTarget.Global);
    await this.start();
  }

  private async launch(): Promise<LanguageClient> {
    this.statuses.fire({ state: "indexing", message: "Starting the server", notices: [], folders: [] });
    await this.stopping; // two clients at once would both register the server's commands
    await this.installing?.catch(() => undefined);
    const command = await findExecutable(this.environment);
    const options = { cwd: homedir(), env: { ...process.env, ...serverVariables() } };
    const client: LanguageClient = new LanguageClient(
      "repomap",
      "Repo Map",
      { command, args: ["lsp"], options },
      {
        documentSelector: [{ scheme: "file" }],
        initializationOptions: { statusNotifications: true },
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        middleware: {
          handleWorkDoneProgress: () => undefined, // our status bar item shows it
          provideWorkspaceSymbols: () => [], // symbols.ts does
          didOpen: async (document, next) => {
            await next(document);
            // VS Code keeps a document whose file is gone, which the server would take for a new, unsaved one.
            const textDocument = { uri: client.code2ProtocolConverter.asUri(document.uri) };
            if (!document.isDirty) await client.sendNotification("textDocument/didSave", { textDocument });
          },
        },
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue, handled: true }),
          closed: () => {
            if (client.isRunning()) this.reportCrash();
            return { action: CloseAction.DoNotRestart, handled: true };
          },
        },
      },
    );
    client.onNotification("repomap/statusChanged", (status: Status) => this.statuses.fire(status));
    client.onNotification("repomap/explaining", (part: Explaining) => this.explanations.fire(part));
    client.onRequest("repomap/chat", (params: ChatParams, token: vscode.CancellationToken) =>
      chat(params, (text) => client.sendNotification("repomap/chatText", { token: params.token, text }), token).catch(
        (error) => Promise.reject(new ResponseError(LSPErrorCodes.RequestFailed, messageOf(error))),
      ),
    );
    await client.start().catch((error: Error) => {
      throw new Error(`The server did not start (${error.message}). The log says why.`);
    });
    this.isMissing = false;
    this.command = command;
    this.dismissCrash();
    this.starts.fire();
    return client;
  }

  private fail(message: string): void {
    this.running = undefined;
    this.log.error(message);
    this.statuses.fire({ state: "failed", message, notices: [], folders: [] });
  }

  /** Shown as progress, the one kind of notification that an extension can take away again. */
  private reportCrash(): void {
    this.fail(CRASHED);
    const title = `Repo Map: ${CRASHED.replace("Restart it", "[$&](command:repomap.restart)")}`;
    const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    void vscode.window.withProgress(options, (progress) => {
      progress.report({ increment: 100 });
      return new Promise<void>((resolve) => {
        this.dismissCrash = resolve;
      });
    });
  }

  private offerRemedies(message: string): void {
    const command = (name: string) => () => vscode.commands.executeCommand(`repomap.${name}`);
    const remedies: Record<string, () => unknown> = {
      ...(this.isMissing ? { Install: command("install") } : { Restart: command("restart") }),
      "Open Settings": () => vscode.commands.executeCommand("workbench.action.openSettings", SERVER_SETTINGS),
      "Show Log": () => this.log.show(),
    };
    void vscode.window
      .showErrorMessage(`Repo Map: ${plain(message)}`, ...Object.keys(remedies))
      .then((choice) => choice && remedies[choice]?.());
  }
}
