"""The language server: lifecycle, buffers, and the dispatch of requests to the workspace folders."""

import asyncio
import contextlib
import dataclasses
import functools
import logging
import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, BinaryIO, NoReturn, cast

import psutil
from lsprotocol import types
from pygls.io_ import StdoutWriter
from pygls.lsp.server import LanguageServer

from repomap.api.facade import RepoMap
from repomap.base.cancellation import run_cancellable
from repomap.base.errors import InvalidRequestError
from repomap.base.settings import Settings
from repomap.base.version import __version__
from repomap.base.wire import Encoding, to_wire
from repomap.lsp import context_requests, describe_requests, graph_requests, page_requests, search_requests
from repomap.lsp.client_model import ClientModel
from repomap.lsp.dispatch import Dispatcher, RequestHandler
from repomap.lsp.folders import Folders
from repomap.lsp.params import Handler, Params, path_of
from repomap.lsp.reporter import Reporter
from repomap.lsp.stdio import read_messages, take_stdin
from repomap.lsp.symbol_kinds import known_kinds, with_known_kind

Merge = Callable[[list[Any], Params], Any]

_THREADS = 8
log = logging.getLogger(__name__)


class Server(LanguageServer):
    def __init__(self, default_root: Path, output: BinaryIO) -> None:
        # Full sync: pygls's incremental sync misplaces edits after a form feed or U+2028.
        super().__init__("repomap", __version__, types.TextDocumentSyncKind.Full)
        self._default_root = default_root
        self._folders = Folders(Settings.load())
        self._threads = ThreadPoolExecutor(_THREADS, thread_name_prefix="repomap-request")
        self._status_threads = ThreadPoolExecutor(2, thread_name_prefix="repomap-status")  # behind no slow request
        self._tasks: list[asyncio.Task[None]] = []
        self._encoding: Encoding = "utf-16"
        self._sends_status = False
        self._client_model = ClientModel(self.protocol)
        self._dispatcher = Dispatcher(self.protocol, self._request_handlers(), output)
        self._register_notifications()
        self.protocol.set_writer(StdoutWriter(output))

    async def listen(self) -> None:
        async for body in read_messages(take_stdin()):
            self._dispatcher.receive(body)

    def close_folders(self) -> None:
        for task in self._tasks:
            task.cancel()
        for folder, repo in self._folders.opened:
            self._folders.remove(folder)
            repo.close()

    def report_server_error(self, error: Exception, source: Any) -> None:
        """Log the error. pygls would show it in a pop-up, though the caller has its reply."""
        log.error("%s", error)

    def _register_notifications(self) -> None:
        def on(method: str, handle: Callable[[Any], object]) -> None:
            self.feature(method)(lambda params: handle(params))  # pygls sets attributes, which a bound method refuses

        on(types.INITIALIZE, self._initialize)
        on(types.INITIALIZED, self._start_reporting)
        on(types.SHUTDOWN, self._shut_down)
        on(types.EXIT, lambda _: self.exit(0 if self._dispatcher.is_shut_down else 1))
        on(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, self._change_folders)
        self._dispatcher.document_handlers = {
            types.TEXT_DOCUMENT_DID_OPEN: lambda params: self._set_buffer(params, params.text_document.text),
            types.TEXT_DOCUMENT_DID_CHANGE: self._change_buffer,
            types.TEXT_DOCUMENT_DID_SAVE: lambda params: self._set_buffer(params, None),
            types.TEXT_DOCUMENT_DID_CLOSE: lambda params: self._set_buffer(params, None),
        }
        on("repomap/chatText", self._client_model.receive)
        # Registered with pygls only to be advertised; the dispatcher answers them.
        for method in (types.WORKSPACE_SYMBOL, *self._dispatcher.document_handlers):
            on(method, lambda _: None)
        for command in graph_requests.COMMANDS:
            self.command(command)(lambda *_: None)

    def _request_handlers(self) -> dict[str, RequestHandler]:
        def route(handler: Handler, merge: Merge | None = None) -> RequestHandler:
            return functools.partial(self._ask, handler, merge)

        single = {"repomap/similar": search_requests.similar} | graph_requests.REQUESTS | context_requests.REQUESTS
        single |= page_requests.REQUESTS | describe_requests.REQUESTS
        return {method: route(handler) for method, handler in single.items()} | {
            "repomap/where": route(search_requests.where, search_requests.merge_answers),
            "repomap/status": self._status,
            "repomap/reindex": self._reindex,
            types.WORKSPACE_SYMBOL: self._workspace_symbols,
            types.WORKSPACE_EXECUTE_COMMAND: self._execute_command,
        }

    def exit(self, status: int) -> NoReturn:
        self.close_folders()
        os._exit(status)  # a thread may still be reading stdin, or waiting on a chat model

    def _initialize(self, params: types.InitializeParams) -> None:
        self._dispatcher.is_initialized = True
        encoding = self.workspace.position_encoding or "utf-16"
        self._encoding = cast(Encoding, getattr(encoding, "value", encoding))
        options = params.initialization_options
        self._sends_status = isinstance(options, dict) and options.get("statusNotifications") is True
        uris = [folder.uri for folder in params.workspace_folders or ()] or [self.workspace.root_uri]
        for uri in uris:
            self._add_folder(uri)
        if params.process_id:
            self._tasks.append(asyncio.ensure_future(self._follow_editor(params.process_id)))

    def _start_reporting(self, _: object) -> None:
        reporter = Reporter(self, sends_status=self._sends_status)
        self._tasks.append(asyncio.ensure_future(reporter.run(lambda: self._status(None))))

    async def _follow_editor(self, process_id: int) -> None:
        """Exit with the editor, even if one of its other children keeps our input open."""
        if psutil.pid_exists(process_id):  # or it lives in another container
            while psutil.pid_exists(process_id):
                await asyncio.sleep(1)
            self.exit(1)

    def _add_folder(self, uri: str | None) -> None:
        try:
            self._folders.add(path_of(uri, "workspaceFolders") if uri else self._default_root)
        except InvalidRequestError as error:
            self._folders.refused[Path(str(uri))] = str(error)

    def _change_folders(self, params: types.DidChangeWorkspaceFoldersParams) -> None:
        for folder in params.event.removed:
            with contextlib.suppress(InvalidRequestError):
                if repo := self._folders.remove(path_of(folder.uri)):
                    self._threads.submit(repo.close)
        for folder in params.event.added:
            self._add_folder(folder.uri)

    def _shut_down(self, _: object) -> None:
        self._dispatcher.shut_down()
        self.close_folders()

    def _change_buffer(self, params: types.DidChangeTextDocumentParams) -> None:
        for change in params.content_changes[-1:]:  # each holds the whole text
            self._set_buffer(params, change.text)

    def _set_buffer(self, params: Any, text: str | None) -> None:
        with contextlib.suppress(InvalidRequestError):  # an untitled or virtual document
            self._folders.set_buffer(path_of(params.text_document.uri), text)

    async def _ask(self, handler: Handler, merge: Merge | None, raw: Any) -> Any:
        """Return the merged answers of all folders or, without `merge`, that of the one named or else the first."""

        def answer(folder: Path, repo: RepoMap) -> Any:
            def notify(method: str, value: object) -> None:
                loop.call_soon_threadsafe(self.protocol.notify, method, to_wire(value, folder, self._encoding))

            own = dataclasses.replace(params, client_model=client_model, notify=notify)
            return to_wire(handler(repo, own), folder, self._encoding)

        loop = asyncio.get_running_loop()
        client_model = functools.partial(self._client_model.stream, loop)
        params = Params.read(raw, self._encoding)
        chosen = self._folders.chosen(params.file)[: None if merge else 1]
        jobs = [run_cancellable(functools.partial(answer, folder, repo), self._threads) for folder, repo in chosen]
        outcomes = await asyncio.gather(*jobs, return_exceptions=True)
        replies = [outcome for outcome in outcomes if not isinstance(outcome, BaseException)]
        if not replies:
            raise outcomes[0]
        return merge(replies, params) if merge else replies[0]

    async def _workspace_symbols(self, raw: Any) -> list[dict[str, Any]]:
        symbols = await self._ask(search_requests.workspace_symbols, search_requests.merge_symbols, raw)
        known = known_kinds(self.client_capabilities)
        return [with_known_kind(symbol, known) for symbol in symbols]

    async def _execute_command(self, raw: Any) -> Any:
        params = Params.read(raw, self._encoding)
        command, arguments = params.required("command"), params.values.get("arguments") or [None]
        if not isinstance(command, str) or command not in graph_requests.COMMANDS:
            raise InvalidRequestError(f"`command` must be one of {', '.join(graph_requests.COMMANDS)}.")
        if not isinstance(arguments, list) or not isinstance(arguments[0] or {}, dict):
            raise InvalidRequestError("`arguments` must be a list that holds one object.")
        return await self._ask(graph_requests.COMMANDS[command], None, arguments[0] or None)

    async def _status(self, raw: Any) -> dict[str, Any]:
        return await self._gather_statuses(raw, RepoMap.status)

    async def _reindex(self, raw: Any) -> dict[str, Any]:
        return await self._gather_statuses(raw, lambda repo: repo.index(force=True, wait=False))

    async def _gather_statuses(self, raw: Any, read: Callable[[RepoMap], object]) -> dict[str, Any]:
        file = Params.read(raw, self._encoding).file
        chosen = self._folders.chosen(file) if file else self._folders.opened
        statuses = await run_cancellable(
            lambda: [to_wire(read(repo), folder) for folder, repo in chosen], self._status_threads
        )
        refusals = list(self._folders.refused.values()) or ([] if statuses else ["No folder is open."])
        return search_requests.merge_statuses(statuses, refusals)


def serve(default_root: Path) -> NoReturn:
    """Speak LSP on stdio until the editor leaves. `default_root` is opened if the editor names no folder."""
    logging.basicConfig(level=logging.WARNING, format="%(name)s: %(message)s")
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # it logs a traceback for every error reply
    output = open(sys.stdout.fileno(), "wb", closefd=False)  # noqa: SIM115
    sys.stdout = sys.stderr  # a stray print must not corrupt the protocol
    server = Server(default_root, output)
    try:
        asyncio.run(server.listen())
    except KeyboardInterrupt:
        server.exit(128 + signal.SIGINT)
    except BrokenPipeError:
        pass
    server.exit(1)
