import pytest
from pygls.exceptions import JsonRpcInvalidParams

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
