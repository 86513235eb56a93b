import json
import os

from context.shop import SHOP
from mcp import Client, StdioServerParameters
from repomap.context.tokens import estimate_tokens
from support import REPOMAP, run, write_files


def connect(root):
    return Client(StdioServerParameters(command=REPOMAP, args=["mcp", "-C", str(root)], env=dict(os.environ)))


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    (content,) = result.content
    assert result.structured_content is None  # it would say everything twice
    return f"error: {content.text}" if result.is_error else content.text


async def test_five_small_tools_give_compact_answers(root, settings):
    async with connect(write_files(root, SHOP)) as client:
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["where", "symbols", "outline", "context", "impact"]
        assert all(tool.annotations.read_only_hint for tool in tools)
        assert estimate_tokens(json.dumps([[tool.description, tool.input_schema] for tool in tools])) < 700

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


async def test_errors_reach_the_agent_and_edits_reach_the_answers(root, settings):
    async with connect(write_files(root, SHOP)) as client:
        for tool, arguments, message in [
            ("context", {"file": "shop/auth/sesion.py"}, "Nearest: shop/auth/session.py"),
            ("context", {"file": "../outside.py"}, "outside the workspace"),
            ("context", {}, "exactly one of"),
            ("where", {"query": "x", "limit": 0}, "`limit` must be"),
            ("where", {}, "query"),
        ]:
            answer = await call(client, tool, **arguments)
            assert (answer.startswith("error: "), message in answer) == (True, True), answer
        write_files(root, {"shop/store/rows.py": "x = 1\n\ndef load_row(key, fresh): ...\n"})
        assert (await call(client, "symbols", query="load_row")).startswith(
            "shop/store/rows.py:3-3 def load_row(key, fresh)"
        )


def test_it_leaves_with_its_client_and_refuses_a_missing_folder(root, settings):
    assert run(root, "mcp").returncode == 0
    refused = run(root, "mcp", "-C", root / "missing")
    assert (refused.returncode, refused.stdout, "missing" in refused.stderr) == (2, "", True)
