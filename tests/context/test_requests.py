import asyncio

import pytest
from lsprotocol.types import CancelParams
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from context.shop import SHOP
from support import run_json


async def test_the_requests_return_what_the_commands_print(start_editor, root):
    editor = await start_editor(SHOP)
    document = {"uri": (root / "shop/auth/session.py").as_uri()}
    for method, params, command in [
        ("context", {"textDocument": document, "tier": "deep"}, "context --file shop/auth/session.py --tier deep"),
        ("context", {"textDocument": document, "task": "rows"}, "context --task rows"),
        ("outline", {"maxTokens": 150, "focus": ["shop/web"]}, "outline --max-tokens 150 --focus shop/web"),
        ("map", {}, "map --check"),
    ]:
        assert await editor.request(f"repomap/{method}", params) == run_json(root, *command.split())

    map_ = await editor.request("repomap/map")
    assert (map_["path"], map_["uri"], map_["exists"]) == ("repo-map.md", (root / "repo-map.md").as_uri(), False)
    (root / "repo-map.md").write_text(map_["markdown"], encoding="utf-8")
    assert (await editor.request("repomap/map"))["current"]

    explanation = await editor.request("repomap/explain", {"query": "check_password"})
    assert explanation["hits"][0]["symbol"] == "check_password"
    assert (explanation["answer"], explanation["citations"], "No chat model" in explanation["reason"]) == ("", [], True)

    for method, params in [("explain", {}), ("context", {}), ("outline", {"focus": 5}), ("map", {"output": 5})]:
        with pytest.raises(JsonRpcInvalidParams):
            await editor.request(f"repomap/{method}", params)


async def test_the_clients_model_gets_the_prompts_and_its_answer_streams(start_editor, monkeypatch):
    monkeypatch.setenv("REPOMAP_WORDS_ONLY", "1")
    editor = await start_editor(SHOP)
    client, prompts, parts = editor.client, [], asyncio.Queue()
    may_end, was_cancelled = asyncio.Event(), asyncio.Event()
    client.feature("repomap/explaining")(lambda part: parts.put_nowait(part))

    @client.feature("repomap/chat")
    async def chat(params):
        prompts.append(params.messages[-1].content)
        if "refuse" in prompts[-1]:
            raise JsonRpcException("no consent", -32803)
        client.protocol.notify("repomap/chatText", {"token": params.token, "text": "It is compared [1]. So "})
        try:
            await may_end.wait()
        except asyncio.CancelledError:
            was_cancelled.set()
            raise

    async def explain_until_text():
        params = {"query": "check_password", "clientModel": True, "progressToken": "mine"}
        request = asyncio.wrap_future(client.protocol.send_request("repomap/explain", params, msg_id="asked"))
        assert (await parts.get()).answer.hits[0].symbol == "check_password"
        part = await parts.get()
        assert (part.token, part.text.startswith("It is compared"), request.done()) == ("mine", True, False)
        return request

    request = await explain_until_text()
    client.protocol.notify("$/cancelRequest", CancelParams("asked"))
    await was_cancelled.wait()
    with pytest.raises(JsonRpcException, match="cancelled"):
        await request

    while not parts.empty():
        parts.get_nowait()
    request = await explain_until_text()
    may_end.set()
    assert (await request)["citations"][0]["path"] == "shop/web/views.py"
    assert "def check_password" in prompts[-1]
    assert "compared" in (await editor.where("signing in", deep=True, clientModel=True))["hints"]
    assert "did not answer: no consent." in (await editor.where("refuse it", deep=True, clientModel=True))["notice"]
