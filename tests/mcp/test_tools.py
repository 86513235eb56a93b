import json
import os
import signal
import subprocess
import sys

import pytest
from filelock import FileLock
from mcp.types import ListRootsResult, Root

from context.shop import SHOP
from mcp import Client, StdioServerParameters
from repomap.base.folders import INDEX_FILE, workspace_folder
from repomap.base.settings import Settings
from repomap.context.tokens import estimate_tokens
from repomap.mcp.tool_server import MAX_ANSWER_CHARS
from support import REPOMAP, git, run, write_files


@pytest.fixture(autouse=True)
def no_worker(monkeypatch):
    monkeypatch.setenv("REPOMAP_WORDS_ONLY", "1")


def connect(root):
    return Client(StdioServerParameters(command=REPOMAP, args=["mcp", "-C", str(root)], env=dict(os.environ)))


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    (content,) = result.content
    assert result.structured_content is None  # it would say everything twice
    return f"error: {content.text}" if result.is_error else content.text


async def test_a_few_small_tools_give_compact_answers(root):
    async with connect(write_files(root, SHOP)) as client:
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == [
            "where",
            "symbols",
            "outline",
            "context",
            "impact",
            "diff",
            "tests",
            "references",
            "history",
            "entries",
            "trace",
            "source",
            "undescribed",
            "describe",
        ]
        assert [tool.name for tool in tools if not tool.annotations.read_only_hint] == ["describe"]
        assert estimate_tokens(json.dumps([[tool.description, tool.input_schema] for tool in tools])) < 1200

        assert "6 class Session" in await call(client, "outline", focus=["shop/auth"])
        assert (await call(client, "where", query="check_password")).startswith(
            "shop/web/views.py:4-6 check_password\n  def check_password(user, password):"
        )
        assert await call(client, "symbols", query="is_expired", limit=1) == (
            "shop/auth/session.py:9-11 Session.is_expired: def is_expired(self, now) "
            "(see docs/rules.md:3 INV-AUTH-EXPIRY)"
        )
        assert "Sign-in and sessions." in await call(client, "context", module="auth", tier="anchor")
        assert (await call(client, "impact", target="shop/auth/session.py")).splitlines()[:9] == [
            "Impact of shop/auth/session.py",
            "Used by:",
            "shop/auth/__init__.py:3",
            "shop/web/views.py:1",
            "Tests:",
            "tests/test_session.py::TestSession::test_expires",
            "Documents:",
            "docs/rules.md:3 INV-AUTH-EXPIRY",
            "docs/guide.md:5 Signing in",
        ]


async def test_errors_reach_the_agent_and_edits_reach_the_answers(root):
    async with connect(write_files(root, SHOP)) as client:
        for tool, arguments, message in [
            ("context", {"file": "shop/auth/sesion.py"}, "Nearest: shop/auth/session.py"),
            ("context", {"file": "../outside.py"}, "outside the workspace"),
            ("context", {}, "exactly one of"),
            ("where", {"query": "x", "limit": 0}, "`limit` must be"),
            ("where", {"query": None}, "error: `query`: Field required."),
            ("where", {"query": "x", "limit": "many"}, "error: `limit`: Input should be a valid integer"),
        ]:
            answer = await call(client, tool, **arguments)
            assert (answer.startswith("error: "), message in answer) == (True, True), answer
        write_files(root, {"shop/store/rows.py": "x = 1\n\ndef load_row(key, fresh): ...\n"})
        assert (await call(client, "symbols", query="load_row")).startswith(
            "shop/store/rows.py:3-3 def load_row(key, fresh)"
        )


async def test_a_diff_gives_its_tests_and_a_symbol_its_uses(root):
    files = {"pay.py": "def pay(): ...\n", "test_pay.py": "import pay\n\ndef test_it():\n    pay.pay()\n"}
    for command in (["init"], ["add", "."], ["commit", "-m", "first"]):
        git(write_files(root, files), *command)
    async with connect(root) as client:
        assert (await call(client, "diff")).startswith("Impact of no change")
        write_files(root, {"pay.py": "def pay(card=None): ...\n"})
        lines = (await call(client, "diff")).splitlines()
        assert (lines[0], "test_pay.py::test_it" in lines) == ("Impact of pay.py pay", True)
        assert await call(client, "references", target="pay.py::pay") == "test_pay.py:4 test_it: pay.pay()"


def test_it_leaves_with_its_client_and_refuses_a_missing_folder(root):
    assert run(root, "mcp").returncode == 0
    refused = run(root, "mcp", "-C", root / "missing")
    assert (refused.returncode, refused.stdout, "missing" in refused.stderr) == (2, "", True)


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_started_in_the_home_folder_it_follows_the_clients_roots(tmp_path, mode):
    first, second = (write_files(tmp_path / name, {"a.py": f"def pay_{name[0]}(): ..."}) for name in ("a é", "b"))
    roots = []

    async def list_roots(_):
        return ListRootsResult(roots=[Root(uri=root.as_uri()) for root in roots])

    environment = os.environ | {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}
    server = StdioServerParameters(command=REPOMAP, args=["mcp"], cwd=tmp_path, env=environment)
    async with Client(server, list_roots_callback=list_roots, mode=mode) as client:
        refusal = await call(client, "symbols", query="pay")
        assert (refusal.startswith("error: "), "home folder" in refusal, '"-C"' in refusal) == (True, True, True)
        roots[:] = [tmp_path / "missing", first]
        assert await call(client, "symbols", query="pay") == "a.py:1-1 def pay_a()"
        roots[:] = [second]
        assert await call(client, "symbols", query="pay") == "a.py:1-1 def pay_b()"


@pytest.mark.parametrize(
    ("reply", "found"),
    [
        ({"result": {"roots": [{"uri": "ROOT"}]}}, "pay_root"),
        ({"result": {"roots": [{"uri": "vscode-vfs://github/a/b"}, {"uri": "ROOT"}]}}, "pay_root"),
        ({"result": {"roots": [{"uri": "vscode-remote://ssh-remote+box/a"}]}}, "pay_here"),
        ({"result": {"roots": [{"uri": "file:///no/such/folder"}]}}, "pay_here"),
        ({"result": {}}, "pay_here"),
        ({"error": {"code": -32601, "message": "Method not found"}}, "pay_here"),
    ],
    ids=["bare path", "bare path and scheme", "scheme", "missing", "empty", "error"],
)
@pytest.mark.parametrize("version", ["2025-06-18", "2026-07-28"])
def test_odd_roots_block_no_tool(tmp_path, version, reply, found):
    here, root = (write_files(tmp_path / name, {"a.py": f"def pay_{name}(): ..."}) for name in ("here", "root"))
    reply = json.loads(json.dumps(reply).replace('"ROOT"', json.dumps(str(root))))
    client = {"protocolVersion": version, "capabilities": {"roots": {}}, "clientInfo": {"name": "a", "version": "1"}}
    asked = {"name": "symbols", "arguments": {"query": "pay"}}
    with subprocess.Popen([REPOMAP, "mcp"], cwd=here, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def send(**message):
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()
            return json.loads(server.stdout.readline())

        if version < "2026":
            send(id=1, method="initialize", params=client)
            answer = send(id=send(id=2, method="tools/call", params=asked)["id"], **reply)
        else:
            client["clientCapabilities"] = client.pop("capabilities")
            asked["_meta"] = {f"io.modelcontextprotocol/{key}": value for key, value in client.items()}
            wanted = send(id=1, method="tools/call", params=asked)["result"]
            replies = dict.fromkeys(wanted["inputRequests"], reply.get("result", reply))
            again = asked | {"inputResponses": replies, "requestState": wanted["requestState"]}
            answer = send(id=2, method="tools/call", params=again)
    assert answer["result"]["content"][0]["text"] == f"a.py:1-1 def {found}()"


@pytest.mark.parametrize("count", [2, 150])
async def test_a_test_command_of_any_length_runs_its_last_test(root, count):
    test = "import pay\n\ndef test_it():\n    assert pay.pay() != {}\n"
    files = {f"test_{'long' * 55}_{at:03}.py": test.format(at + 1) for at in range(count)}
    files |= {"pay.py": f"def pay():\n    return {count}\n", "pytest.ini": "[pytest]\n"}
    async with connect(write_files(root, files)) as client:
        answer = await call(client, "tests", target="pay.py::pay", depth=32)
    assert len(answer) <= MAX_ANSWER_CHARS
    variables = os.environ | {"PATH": os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])}
    done = subprocess.run(["sh", "-c", answer.splitlines()[0]], cwd=root, env=variables, capture_output=True, text=True)
    assert (done.returncode, f"1 failed, {count - 1} passed" in done.stdout) == (1, True)


async def test_history_takes_the_limit_that_its_notice_advises(root):
    git(root, "init")
    for at in range(3):
        git(write_files(root, {"a.py": f"a = {at}"}), "add", ".")
        git(root, "commit", "-m", f"Step {at}")
    async with connect(root) as client:
        assert "a higher limit" in await call(client, "history", target="a.py", limit=2)
        assert "Step 0" in await call(client, "history", target="a.py", limit=3)


async def test_symbols_say_when_the_index_is_partial(root):
    assert run(write_files(root, {"b.py": "def refund(): ..."}), "symbols", "refund").returncode == 0
    too_much = {f"{at}.txt": "many words\n" * 50_000 for at in range(5)}  # for a reader to lay over the index
    folder = workspace_folder(Settings.load().cache_dir, write_files(root, {"a.py": "def pay(): ..."} | too_much))
    with FileLock(folder / f"{INDEX_FILE}.lock") as other_writer:
        async with connect(root) as client:
            assert "still being built" in await call(client, "symbols", query="pay")
            other_writer.release()
            assert "def pay" in await call(client, "source", target="pay")
            assert await call(client, "symbols", query="pay") == "a.py:1-1 def pay()"


async def test_null_stands_for_any_optional_argument_and_long_answers_are_cut(root):
    name = "pay_" + "very_" * 20
    files = {f"{'folder/' * 10}a.py": "".join(f"def {name}{number}(): ...\n" for number in range(200))}
    for command in (["init"], ["commit", "--allow-empty", "-m", "first"]):
        git(root, *command)
    async with connect(write_files(root, files)) as client:
        given = {"query": "pay", "target": f"{name}7", "task": "pay", "rows": ""}
        for tool in (await client.list_tools()).tools:
            arguments = {key: given.get(key) for key in tool.input_schema["properties"]}
            assert not (await call(client, tool.name, **arguments)).startswith("error: "), tool.name
        answer = await call(client, "symbols", query="pay", limit=200)
        *shown, last = answer.splitlines()
        assert (len(answer) <= MAX_ANSWER_CHARS, last) == (
            True,
            f"{200 - len(shown)} more lines are cut. Ask for less.",
        )


def test_ctrl_c_ends_it_quietly(root):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([REPOMAP, "mcp"], cwd=root, **pipes) as server:
        server.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        server.stdin.flush()
        server.stdout.readline()
        server.send_signal(signal.SIGINT)
        assert (server.wait(), server.stderr.read()) == (130, b"")


async def test_every_tool_takes_the_same_targets_and_source_gives_their_text(root):
    files = {
        "web/cart.py": "import db\n\n@app.post('/cart/{id}')\ndef fill(id):\n    db.save()\n",
        "web/jobs.py": "from web.cart import fill\n\ndef nightly():\n    fill(1)\n",
        "db.py": "def save(): ...\n",
        ".env": "TOKEN=hunter2\n",
    }
    for command in (["init"], ["add", "."], ["commit", "-m", "Fill carts"]):
        git(write_files(root, files), *command)
    tools = [
        ("impact", "target", "web/jobs.py:4 nightly"),
        ("references", "target", "web/jobs.py:4 nightly"),
        ("history", "target", "Fill carts"),
        ("trace", "target", "save"),
        ("context", "file", "# web/cart.py"),
        ("outline", "focus", "def fill(id)"),
        ("source", "target", "def fill(id):\n    db.save()"),
    ]
    async with connect(root) as client:
        for target in ("fill", "cart.py::fill", "web/cart.py:5", f"{root}/web/cart.py:4-5", "POST /cart/7"):
            for tool, key, wanted in tools:
                answer = await call(client, tool, **{key: [target] if key == "focus" else target})
                assert wanted in answer and not answer.startswith("error: "), (tool, target, answer)
        assert (await call(client, "source", target="fill")).startswith("web/cart.py:3-5 fill\n@app.post")
        assert await call(client, "source", target="db.py:1-99") == "db.py:1-1\ndef save(): ..."
        for target, cause in [(".env", "secret"), ("web", "a folder"), ("db.py:7-9", "line"), ("GET /x", "No route")]:
            answer = await call(client, "source", target=target)
            assert answer.startswith("error: ") and cause in answer, answer
