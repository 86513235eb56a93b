"""Raw JSON over stdio, since a typed client cannot send most of these."""

import json
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock

from support import REPOMAP, write_files

MALFORMED = [
    ("repomap/where", {}, "`query` is required"),
    ("repomap/where", ..., "`query` is required"),
    ("repomap/where", "text", "`params`"),
    ("repomap/where", {"query": 7}, "`query` must be a string"),
    ("repomap/where", {"query": "x" * 200_001}, "`query` has 200,001 characters"),
    ("repomap/where", {"query": "x", "limit": 0}, "`limit`"),
    ("repomap/where", {"query": "x", "limit": "8"}, "`limit`"),
    ("repomap/where", {"query": "x", "limit": True}, "`limit`"),
    ("repomap/where", {"query": "x", "limit": 10**9}, "`limit`"),
    ("repomap/where", {"query": "x", "path": [1]}, "`path`"),
    ("repomap/where", {"query": "x", "language": "pyhton"}, "Did you mean python"),
    ("repomap/where", {"query": "x", "wait": "yes"}, "`wait`"),
    ("repomap/where", {"query": "x", "uri": "src/a.py"}, "`uri`"),
    ("repomap/where", {"query": "x", "uri": "file:///elsewhere"}, "none of the open folders"),
    ("repomap/similar", {"position": {"line": 0}}, "`textDocument`"),
    ("repomap/similar", {"position": {"line": -1}}, "`position.line`"),
    ("repomap/status", 3, "`params`"),
    ("workspace/symbol", {}, "`query` is required"),
    ("workspace/executeCommand", {"command": "rm"}, "`command`"),
    ("textDocument/hover", {"position": 1}, "position"),
]
ODD_QUESTIONS = [
    "",
    " ",
    "?",
    '"',
    '""',
    "a AND",
    "NOT (",
    "x*",
    "col:umn",
    "^",
    "\0",
    "\ud800",
    "😀",
    "支払",
    "_",
    "a " * 4000,
]


class RawClient:
    def __init__(self, process):
        self.process = process
        self.last_id = 0

    def send(self, body, header=b"Content-Length"):
        self.process.stdin.write(b"%b: %d\r\n\r\n%b" % (header, len(body), body))
        self.process.stdin.flush()

    def notify(self, method, params):
        self.send(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode())

    def begin(self, method, params, **framing):
        self.last_id += 1
        message = {"jsonrpc": "2.0", "id": self.last_id, "method": method}
        self.send(json.dumps(message if params is ... else message | {"params": params}).encode(), **framing)
        return self.last_id

    def reply_to(self, request_id):
        while True:
            headers = dict(line.split(b": ") for line in iter(self.process.stdout.readline, b"\r\n"))
            reply = json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))
            if "method" not in reply and reply["id"] == request_id:
                return reply

    def request(self, method, params, **framing):
        return self.reply_to(self.begin(method, params, **framing))

    def initialize(self, capabilities=None):
        return self.request("initialize", {"processId": None, "rootUri": None, "capabilities": capabilities or {}})


@pytest.fixture
def uninitialized(root, monkeypatch):
    monkeypatch.setenv("REPOMAP_WORDS_ONLY", "1")
    write_files(root, {"a.py": "def pay(): ...\n", "b.go": "package b\n\ntype Card struct{}\n"})
    with subprocess.Popen([REPOMAP, "lsp"], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield RawClient(process)


@pytest.fixture
def client(uninitialized):
    uninitialized.initialize()
    return uninitialized


def test_a_malformed_request_gets_an_error_that_names_the_field(client):
    for method, params, expected in MALFORMED:
        error = client.request(method, params)["error"]
        assert (error["code"], expected in error["message"]) == (-32602, True), (method, params, error)
    assert client.request("repomap/nothing", ...)["error"]["code"] == -32601


def test_params_may_be_missing_null_or_an_empty_list(client):
    for params in (..., None, [], {}):
        assert client.request("repomap/status", params)["result"]["schemaVersion"] >= 1


def test_any_text_is_a_question(settings, root):
    write_files(root, {"a.py": "def pay(): ...\n"})
    with subprocess.Popen([REPOMAP, "lsp"], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        client = RawClient(process)
        client.initialize()
        ask_odd_questions(client)


def ask_odd_questions(client):
    assert client.request("repomap/where", {"query": "pay", "wait": True})["result"]["hits"][0]["symbol"] == "pay"
    for question in ODD_QUESTIONS:
        assert isinstance(client.request("repomap/where", {"query": question})["result"]["hits"], list), question
        assert isinstance(client.request("workspace/symbol", {"query": question})["result"], list), question


def test_the_lifecycle_is_kept(uninitialized):
    client = uninitialized
    assert client.request("repomap/status", {})["error"]["code"] == -32002
    assert client.request("shutdown", None)["error"]["code"] == -32002
    assert "result" in client.initialize()
    assert client.initialize()["error"]["code"] == -32600
    assert client.request("shutdown", None)["result"] is None
    assert client.request("repomap/status", {})["error"]["code"] == -32600
    client.notify("exit", None)
    assert client.process.wait() == 0


def test_odd_framing_loses_no_request(client):
    assert "result" in client.request("repomap/status", {}, header=b"content-length")
    assert "result" in client.request("repomap/status", {}, header=b"Content-Type: text/plain\r\nCONTENT-LENGTH")
    for body, code in ((b"{", -32700), (b"\xff", -32700), (b"[]", -32600), (b'{"id": {}, "method": "x"}', -32600)):
        client.send(body)
        assert client.reply_to(None)["error"]["code"] == code
    client.notify("$/cancelRequest", None)
    client.notify("textDocument/didOpen", {"textDocument": 1})
    assert "result" in client.request("repomap/status", {"uri": None, "other": {"jsonrpc": "2.0"}})


@pytest.mark.parametrize(("capability", "kind"), [({}, 5), ({"symbolKind": {"valueSet": list(range(1, 27))}}, 23)])
def test_only_symbol_kinds_that_the_client_knows_are_sent(uninitialized, capability, kind):
    uninitialized.initialize({"workspace": {"symbol": capability}})
    assert uninitialized.request("workspace/symbol", {"query": "Card"})["result"][0]["kind"] == kind


def test_cancelled_requests_free_their_threads(client, root):
    client.request("repomap/graph", {})
    with FileLock(Path(client.request("repomap/status", {})["result"]["cacheDir"], "index.sqlite.lock")):
        write_files(root, {"c.py": ""})  # cannot be indexed now, so each impact waits
        for _ in range(20):
            waiting = client.begin("repomap/impact", {"target": "a.py"})
            client.request("repomap/nothing", {})
            client.notify("$/cancelRequest", {"id": waiting})
            assert client.reply_to(waiting)["error"]["code"] == -32800
        assert client.request("workspace/symbol", {"query": "pay"})["result"][0]["name"] == "pay"


@pytest.mark.parametrize("edit", ["none", "undone", "saved"])
def test_an_unchanged_buffer_never_outranks_the_disk(client, root, edit):
    document, saved = {"uri": (root / "a.py").as_uri(), "version": 1}, "def pay(): ...\r\n"
    client.notify("textDocument/didOpen", {"textDocument": document | {"languageId": "python", "text": saved}})
    for text in {"none": [], "undone": ["x", saved], "saved": ["def pay(card): ..."]}[edit]:
        client.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})
    if edit == "saved":
        client.notify("textDocument/didSave", {"textDocument": document})
    assert client.request("workspace/symbol", {"query": "pay"})["result"]
    (root / "a.py").unlink()
    assert client.request("workspace/symbol", {"query": "pay"})["result"] == []
