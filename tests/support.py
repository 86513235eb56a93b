"""Helpers for tests: workspaces from strings, the real command, and a real LSP client."""

import asyncio
import contextlib
import dataclasses
import json
import os
import subprocess
import sysconfig
import textwrap
import time
from pathlib import Path

import psutil
from lsprotocol import types
from pygls.protocol import JsonRPCResponseMessage
from pytest_lsp import make_test_lsp_client

from repomap import Settings

REPOMAP = str(Path(sysconfig.get_path("scripts")) / "repomap")
PATIENCE_SECONDS = 120


def write_files(root, files):
    """Text is dedented; bytes are written as they are."""
    for path, content in files.items():
        file = root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
    return root


def words_only():
    """Settings under which no worker starts."""
    return dataclasses.replace(Settings.load(), words_only=True)


def run(root, *arguments, **options):
    """Run the command in `root`."""
    command = [REPOMAP, *map(str, arguments)]
    options.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.run(command, cwd=root, capture_output=True, text=True, timeout=PATIENCE_SECONDS, **options)


def run_json(root, *arguments):
    done = run(root, *arguments, "--json")
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def git(root, *arguments):
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *map(str, arguments)]
    return subprocess.run(command, cwd=root, check=True, capture_output=True, text=True).stdout


def commit_all(root, message="Change"):
    git(root, "add", "-A")
    git(root, "commit", "-m", message)


def cache_holds(folder, text):
    return any(text.encode() in file.read_bytes() for file in Path(folder).rglob("*") if file.is_file())


def eventually(condition):
    """Poll until `condition()` is truthy, and return its value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)
    return value


def survivors(items, read):
    """Each process, thread or descriptor with `read(item)`, but for those that went away since they were listed."""
    for item in items:
        with contextlib.suppress(FileNotFoundError, ProcessLookupError, psutil.NoSuchProcess):
            yield item, read(item)


def has_exited(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def children_with(argument, pid=None):
    children = psutil.Process(pid).children(recursive=True)
    return [child for child, arguments in survivors(children, psutil.Process.cmdline) if argument in arguments]


def make_client():
    client = make_test_lsp_client()
    # Plain JSON for replies to our own methods, where pygls would make named tuples.
    client.protocol._converter.register_structure_hook(JsonRPCResponseMessage, lambda data, cls: cls(**data))
    return client


class Editor:
    def __init__(self, client):
        self.client = client
        self.capabilities = None

    async def initialize(self, folders, *, encoding="utf-16", options=None):
        capabilities = types.ClientCapabilities(
            general=types.GeneralClientCapabilities(position_encodings=[encoding]),
            window=types.WindowClientCapabilities(work_done_progress=True),
        )
        params = types.InitializeParams(
            capabilities=capabilities,
            process_id=os.getpid(),
            workspace_folders=[types.WorkspaceFolder(folder.as_uri(), folder.name) for folder in folders],
            initialization_options=options,
        )
        self.capabilities = (await self.client.initialize_session(params)).capabilities

    async def request(self, method, params=None):
        async with asyncio.timeout(PATIENCE_SECONDS):
            return await self.client.protocol.send_request_async(method, {} if params is None else params)

    async def where(self, query, **params):
        return await self.request("repomap/where", {"query": query, **params})

    async def symbols(self, query):
        return list(await self.client.workspace_symbol_async(types.WorkspaceSymbolParams(query)))

    async def wait_for(self, *states):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while (status := await self.request("repomap/status"))["state"] not in states:
                assert status["state"] in ("indexing", "embedding"), status["message"]
                await asyncio.sleep(0.05)
        return status

    def open(self, file, text):
        document = types.TextDocumentItem(file.as_uri(), "plaintext", 1, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(document))

    def change(self, file, text):
        document = types.VersionedTextDocumentIdentifier(version=2, uri=file.as_uri())
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def close(self, file):
        document = types.TextDocumentIdentifier(file.as_uri())
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(document))

    async def quit(self):
        server = self.client._server
        try:
            async with asyncio.timeout(30):
                if server.returncode is None:
                    await self.client.shutdown_session()
                await self.client.stop()
        finally:
            if server.returncode is None:
                server.kill()
