"""Raw JSON over stdio, since a typed client cannot send most of these."""

import json
import subprocess

import pytest

from support import REPOMAP, write_files

MALFORMED = [
    ("repomap/where", {}, "`query` is required"),
    ("repomap/where", ..., "`query` is required"),
    ("repomap/where", "text", "`params`"),
    ("repomap/where", {"query": 7}, "`query` must be a string"),
    ("repomap/where", {"query": "x" * 10_001}, "`query` has 10,001 characters"),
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

    def request(self, method, params):
        self.last_id += 1
        message = {"jsonrpc": "2.0", "id": self.last_id, "method": method} | (
            {} if params is ... else {"params": params}
        )
        body = json.dumps(message).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()
        while True:
            headers = dict(line.split(b": ") for line in iter(self.process.stdout.readline, b"\r\n"))
            reply = json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))
            if reply.get("id") == self.last_id:
                return reply


@pytest.fixture
def client(settings, root):
    write_files(root, {"a.py": "def pay(): ...\n"})
    with subprocess.Popen([REPOMAP, "lsp"], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        client = RawClient(process)
        client.request("initialize", {"processId": None, "rootUri": None, "capabilities": {}})
        yield client


def test_a_malformed_request_gets_an_error_that_names_the_field(client):
    for method, params, expected in MALFORMED:
        error = client.request(method, params)["error"]
        assert (error["code"], expected in error["message"]) == (-32602, True), (method, params, error)
    assert client.request("repomap/nothing", ...)["error"]["code"] == -32601


def test_params_may_be_missing_null_or_an_empty_list(client):
    for params in (..., None, [], {}):
        assert client.request("repomap/status", params)["result"]["schemaVersion"] >= 1


def test_any_text_is_a_question(client):
    assert client.request("repomap/where", {"query": "pay", "wait": True})["result"]["hits"][0]["symbol"] == "pay"
    for question in ODD_QUESTIONS:
        assert isinstance(client.request("repomap/where", {"query": question})["result"]["hits"], list), question
        assert isinstance(client.request("workspace/symbol", {"query": question})["result"], list), question
