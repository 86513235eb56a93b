/** The one language server of this window, which serves all its folders. */
import * as vscode from "vscode";
import { CloseAction, ErrorAction, LanguageClient, RevealOutputChannelOn } from "vscode-languageclient/node";
import { findExecutable, SERVER_SETTINGS } from "./executable";
import type { Requests, Status } from "./protocol";
import { plain } from "./text";

const CRASHED = "The server stopped unexpectedly. Restart it; if it stops again, the log says why.";

/** A failure that the user has been told about already. */
export class Reported extends Error {}

export class Server {
  readonly log = vscode.window.createOutputChannel("Repo Map", { log: true });
  private readonly statuses = new vscode.EventEmitter<Status>();
  readonly onStatus = this.statuses.event;
  private running: Promise<LanguageClient> | undefined;
  private stopping: Promise<unknown> = Promise.resolve();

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
      this.fail(error.message);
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

  private async launch(): Promise<LanguageClient> {
    this.statuses.fire({ state: "indexing", message: "Starting the server", notices: [], folders: [] });
    await this.stopping; // two clients at once would both register the server's commands
    const client: LanguageClient = new LanguageClient("repomap", "Repo Map", await findExecutable(), {
      documentSelector: [{ scheme: "file" }],
      initializationOptions: { statusNotifications: true },
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      middleware: { handleWorkDoneProgress: () => undefined }, // our status bar item shows it
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          if (client.isRunning()) this.fail(CRASHED);
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
    });
    client.onNotification("repomap/statusChanged", (status: Status) => this.statuses.fire(status));
    await client.start().catch((error: Error) => {
      throw new Error(`The server did not start (${error.message}). The log says why.`);
    });
    return client;
  }

  private fail(message: string): void {
    this.running = undefined;
    this.log.error(message);
    this.statuses.fire({ state: "failed", message, notices: [], folders: [] });
    const remedies = {
      Restart: () => vscode.commands.executeCommand("repomap.restart"),
      "Open Settings": () => vscode.commands.executeCommand("workbench.action.openSettings", SERVER_SETTINGS),
      "Show Log": () => this.log.show(),
    };
    void vscode.window
      .showErrorMessage(`Repo Map: ${plain(message)}`, ...(Object.keys(remedies) as (keyof typeof remedies)[]))
      .then((choice) => choice && remedies[choice]());
  }
}
