"""The language server: lifecycle, buffers, and the dispatch of requests to the workspace folders."""

import asyncio
import contextlib
import functools
import logging
import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, BinaryIO, NoReturn, cast

import psutil
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.io_ import StdoutWriter, run_async
from pygls.lsp.server import LanguageServer

from repomap.api.facade import RepoMap
from repomap.base.errors import InvalidRequestError, RepoMapError, UnknownTargetError
from repomap.base.settings import Settings
from repomap.base.version import __version__
from repomap.base.wire import Encoding, to_wire
from repomap.lsp import context_requests, graph_requests, page_requests, search_requests
from repomap.lsp.folders import Folders
from repomap.lsp.params import Handler, Params, path_of
from repomap.lsp.protocol import Protocol
from repomap.lsp.reporter import Reporter
from repomap.lsp.stdio import StdinReader

Merge = Callable[[list[Any], Params], Any]

_THREADS = 8
log = logging.getLogger(__name__)


class Server(LanguageServer):
    def __init__(self, default_root: Path) -> None:
        # Full sync: pygls's incremental sync misplaces edits after a form feed or U+2028.
        super().__init__("repomap", __version__, types.TextDocumentSyncKind.Full, protocol_cls=Protocol)
        self._default_root = default_root
        self._folders = Folders(Settings.load())
        self._threads = ThreadPoolExecutor(_THREADS, thread_name_prefix="repomap-request")
        self._status_thread = ThreadPoolExecutor(2, thread_name_prefix="repomap-status")  # never behind a slow request
        self._tasks: list[asyncio.Task[None]] = []
        self._encoding: Encoding = "utf-16"
        self._sends_status = False
        self._register_notifications()
        self._register_requests()

    async def listen(self, output: BinaryIO) -> None:
        self.protocol.set_writer(StdoutWriter(output))
        reader = StdinReader(sys.stdin.fileno())
        await run_async(threading.Event(), reader, self.protocol, logging.getLogger("pygls"), self.report_server_error)

    def close_folders(self) -> None:
        for task in self._tasks:
            task.cancel()
        for folder, repo in self._folders.opened:
            self._folders.remove(folder)
            repo.close()

    def report_server_error(self, error: Exception, source: Any) -> None:
        """The caller has its error reply; pygls would also show it in a pop-up."""
        log.error("%s", error)

    def _register_notifications(self) -> None:
        def on(method: str, handle: Callable[[Any], object]) -> None:
            self.feature(method)(lambda params: handle(params))  # pygls sets attributes, which a bound method refuses

        on(types.INITIALIZE, self._initialize)
        on(types.INITIALIZED, self._start_reporting)
        on(types.SHUTDOWN, lambda _: self.close_folders())
        on(types.EXIT, lambda _: self.exit(0 if self.protocol._shutdown else 1))
        on(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, self._change_folders)
        on(types.TEXT_DOCUMENT_DID_OPEN, lambda params: self._set_buffer(params, params.text_document.text))
        on(types.TEXT_DOCUMENT_DID_CHANGE, lambda params: self._set_buffer(params, self._text_of(params)))
        on(types.TEXT_DOCUMENT_DID_CLOSE, lambda params: self._set_buffer(params, None))
        # Registered with pygls only to be advertised; `raw_handlers` answers them.
        on(types.WORKSPACE_SYMBOL, lambda _: None)
        for command in graph_requests.COMMANDS:
            self.command(command)(lambda *_: None)

    def _register_requests(self) -> None:
        def route(handler: Handler, merge: Merge | None = None) -> Any:
            return functools.partial(self._ask, handler, merge)

        single = {"repomap/similar": search_requests.similar} | graph_requests.REQUESTS | context_requests.REQUESTS
        single |= page_requests.REQUESTS
        cast(Protocol, self.protocol).raw_handlers = {method: route(handler) for method, handler in single.items()} | {
            "repomap/where": route(search_requests.where, search_requests.merge_answers),
            "repomap/status": self._status,
            "repomap/reindex": self._reindex,
            types.WORKSPACE_SYMBOL: route(search_requests.workspace_symbols, search_requests.merge_symbols),
            types.WORKSPACE_EXECUTE_COMMAND: self._execute_command,
        }

    def exit(self, status: int) -> NoReturn:
        self.close_folders()
        os._exit(status)  # a thread may still be reading stdin, or waiting on a chat model

    def _initialize(self, params: types.InitializeParams) -> None:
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

    def _text_of(self, params: types.DidChangeTextDocumentParams) -> str:
        return self.workspace.get_text_document(params.text_document.uri).source

    def _set_buffer(self, params: Any, text: str | None) -> None:
        with contextlib.suppress(InvalidRequestError):  # an untitled or virtual document
            self._folders.set_buffer(path_of(params.text_document.uri), text)

    async def _ask(self, handler: Handler, merge: Merge | None, raw: Any) -> Any:
        """With `merge`, every folder answers; without, the one that the params name, or the first."""

        def answer(folder: Path, repo: RepoMap, params: Params) -> Any:
            return to_wire(handler(repo, params), folder, self._encoding)

        with _replying_with_errors():
            params = Params.read(raw, self._encoding)
            chosen = self._folders.chosen(params.file)[: None if merge else 1]
            loop = asyncio.get_running_loop()
            jobs = [loop.run_in_executor(self._threads, answer, folder, repo, params) for folder, repo in chosen]
            outcomes = await asyncio.gather(*jobs, return_exceptions=True)
            replies = [outcome for outcome in outcomes if not isinstance(outcome, BaseException)]
            if not replies:
                raise outcomes[0]
            return merge(replies, params) if merge else replies[0]

    async def _execute_command(self, raw: Any) -> Any:
        with _replying_with_errors():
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
        with _replying_with_errors():
            file = Params.read(raw, self._encoding).file
            chosen = self._folders.chosen(file) if file else self._folders.opened
            statuses = await asyncio.get_running_loop().run_in_executor(
                self._status_thread, lambda: [to_wire(read(repo), folder) for folder, repo in chosen]
            )
        refusals = list(self._folders.refused.values()) or ([] if statuses else ["No folder is open."])
        return search_requests.merge_statuses(statuses, refusals)


@contextlib.contextmanager
def _replying_with_errors() -> Iterator[None]:
    try:
        yield
    except (InvalidRequestError, UnknownTargetError) as error:
        raise JsonRpcInvalidParams(str(error)) from None
    except RepoMapError as error:
        raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from None


def serve(default_root: Path) -> NoReturn:
    """Speak LSP on stdio until the editor leaves. `default_root` is opened if the editor names no folder."""
    logging.basicConfig(level=logging.WARNING, format="%(name)s: %(message)s")
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # it logs a traceback for every error reply
    output = sys.stdout.buffer
    sys.stdout = sys.stderr  # a stray print must not corrupt the protocol
    server = Server(default_root)
    with contextlib.suppress(BrokenPipeError, KeyboardInterrupt, asyncio.IncompleteReadError):
        asyncio.run(server.listen(output))
    server.exit(1)
