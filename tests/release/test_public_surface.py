"""surface.txt lists what is public, so that no change to it goes unnoticed. UPDATE_SURFACE=1 rewrites it."""

import argparse
import dataclasses
import inspect
import json
import os
import re
import typing
from pathlib import Path

from lsprotocol.types import ExecuteCommandParams
from pygls.exceptions import JsonRpcException

import repomap
from mcp import ClientSession, StdioServerParameters, stdio_client
from repomap import Settings
from repomap.cli.entry import build_parser
from support import REPOMAP, commit_all, git, run_json, write_files

PINNED = Path(__file__).with_name("surface.txt")
CHECKOUT = Path(__file__).parents[2]
FILES = {
    "pay/a.py": "from ship.b import ship\nimport nowhere.x\nfrom . import gone\n\ndef pay():\n    ship()\n",
    "ship/b.py": "from pay.a import pay\n\ndef ship():\n    pay()\n",
    "tests/test_a.py": "from pay.a import pay\n\ndef test_pay():\n    pay()\n",
    "cli.py": "def main():\n    pass\n",
    ".github/workflows/ci.yml": "on: push\njobs:\n  test:\n    steps: []\n",
    "README.md": "# Shop\nSee [`pay`](pay/a.py).\n",
}
SEARCH = {"limit": 3, "path": "pay", "language": "python", "wait": True, "wordsOnly": False}
AT = {"textDocument": {"uri": "ROOT/pay/a.py"}, "position": {"line": 4, "character": 5}}
REQUESTS = [
    ("repomap/status", {"uri": "ROOT"}),
    ("repomap/where", {"query": "pay", "hints": ["charge"], "deep": False, "clientModel": False, **SEARCH}),
    ("repomap/similar", AT | SEARCH | {"path": "ship"}),
    ("repomap/explain", {"query": "pay", "hints": ["charge"], "clientModel": False, "progressToken": "t", **SEARCH}),
    ("repomap/graph", {"unresolved": True}),
    ("repomap/impact", {"target": "pay/a.py", "depth": 2, "seconds": 0}),
    ("repomap/impact", {"target": ".", "tests": True}),
    ("repomap/impact", AT | {"seconds": 0}),
    ("repomap/references", {"target": "ship.b.ship", "seconds": 0}),
    ("repomap/path", {"from": "pay/a.py", "to": "ship/b.py"}),
    ("repomap.diagram", {"depth": 1, "focus": ".", "tests": True, "typeOnly": True}),
    ("repomap/diagramPage", {"depth": 1}),
    ("repomap/structure", {"uri": "ROOT"}),
    ("repomap/map", {"output": "map.md"}),
    ("repomap/outline", {"maxTokens": 300, "focus": "pay/a.py"}),
    ("repomap/context", {"file": "pay/a.py", "tier": "deep"}),
    ("repomap/context", {"module": "pay"}),
    ("repomap/context", {"task": "paying"}),
    ("repomap/entries", {"query": "", "kind": "main"}),
    ("repomap/trace", {"from": "pay.a.pay", "to": "ship.b.ship", "callers": False, "depth": 2}),
    ("repomap/history", {"target": "pay/a.py", "limit": 5}),
    ("repomap/tracePage", AT | {"callers": True}),
    ("repomap/reindex", {"uri": "ROOT"}),
]
COUNTS = {
    "entryCounts",
    "filesByExtension",
    "symbolsByKind",
    "skipped",
    "skippedPaths",
    "unparsed",
    "folders",
    "location",
}


def check(area, lines):
    pinned = {line for line in PINNED.read_text().splitlines() if line.startswith(f"{area} ")}
    current = {f"{area} {line}" for line in lines}
    if os.environ.get("UPDATE_SURFACE"):
        PINNED.write_text(
            "".join(f"{line}\n" for line in sorted({*PINNED.read_text().splitlines()} - pinned | current))
        )
    assert sorted(current) == sorted(pinned), "a line that goes needs its upgrade step in CHANGELOG.md"


def fields_of(value, prefix):
    if isinstance(value, list):
        for item in value:
            yield from fields_of(item, f"{prefix}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{prefix}.{key}"
            yield from () if key in COUNTS else fields_of(item, f"{prefix}.{key}")


def signature_of(name, function):
    """A line for each parameter, so that a new optional one adds a line and a new required one changes one."""
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    yield f"{name}({', '.join(each.name for each in parameters if each.default is each.empty)})"
    for position, each in enumerate(parameters):
        if each.default is not each.empty:
            default = "a function" if callable(each.default) else repr(each.default)
            yield f"{name} {'keyword' if each.kind is each.KEYWORD_ONLY else position} {each.name}={default}"


def results_within(hint, seen):
    if dataclasses.is_dataclass(hint) and hint not in seen:
        seen.add(hint)
        for inner in typing.get_type_hints(hint).values():
            results_within(inner, seen)
    for inner in typing.get_args(hint):
        results_within(inner, seen)
    return seen


def test_the_python_api():
    public = {name: getattr(repomap, name) for name in repomap.__all__}
    lines = [*public, *signature_of("RepoMap", repomap.RepoMap), *signature_of("Cursor", repomap.Cursor)]
    lines += [f"{name} is a {kind.__base__.__name__}" for name, kind in public.items() if issubclass(kind, Exception)]
    for name, method in inspect.getmembers(repomap.RepoMap, inspect.isfunction):
        lines += () if name.startswith("_") else signature_of(f"RepoMap.{name}", method)
    for result in results_within(tuple[tuple(public.values())], set()):
        lines += [f"{result.__name__}.{field.name}" for field in dataclasses.fields(result)]
    check("python", lines)


def test_the_command_line(root):
    (commands,) = (action for action in build_parser()._actions if isinstance(action, argparse._SubParsersAction))
    lines = [
        f"{command} {flag}{'' if action.nargs == 0 else f' ={action.default!r}'}"
        for command, parser in {"repomap": build_parser(), **commands.choices}.items()
        for action in parser._actions
        for flag in action.option_strings or [action.dest]
        if action.dest != "help"
    ]
    write_files(root, FILES)
    for command in (["symbols", "pay"], ["cache"], ["stop"]):
        lines += fields_of(run_json(root, *command), f"{command[0]} --json ")
    check("cli", lines)


async def test_the_protocol(start_editor, root):
    git(root, "init")
    for ending in ("#", "##", ""):
        commit_all(write_files(root, {path: text + ending for path, text in FILES.items()}))
    editor = await start_editor(FILES)

    async def send(method, params):
        params = json.loads(json.dumps(params).replace("ROOT", root.as_uri()))
        if "/" in method:
            return await editor.request(method, params)
        return await editor.client.workspace_execute_command_async(ExecuteCommandParams(method, [params]))

    await editor.wait_for("ready")
    lines = []
    for method, params in REQUESTS:
        lines += fields_of(await send(method, params), f"{method} returns ")
        for key in params:
            try:  # a param counts as understood if a wrong value is refused
                await send(method, params | {key: [[]]})
            except JsonRpcException as error:
                lines += [f"{method} takes {key}"] * (error.code == -32602)
    check("lsp", lines)


async def test_the_mcp_tools(root, settings):
    server = StdioServerParameters(
        command=REPOMAP, args=["mcp"], cwd=root, env={"REPOMAP_CACHE_DIR": str(settings.cache_dir)}
    )
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        tools = (await session.list_tools()).tools
    required = [f"{tool.name}({', '.join(tool.input_schema.get('required', []))})" for tool in tools]
    check("mcp", required + [f"{tool.name} {name}" for tool in tools for name in tool.input_schema["properties"]])


def test_the_editors_commands_and_settings():
    contributes = json.loads((CHECKOUT / "editors/vscode/package.json").read_text())["contributes"]
    vscode = [command["command"] for command in contributes["commands"]] + [*contributes["configuration"]["properties"]]
    neovim = re.findall(r"\*(:RepoMap\w+|<Plug>\S+)\*", (CHECKOUT / "editors/neovim/doc/repomap.txt").read_text())
    check("editor", vscode + neovim)


def test_the_settings(isolated, monkeypatch):
    every_key = """
        model = "a/b"
        threads = 3
        cache_dir = "store"
        secrets = ["s"]
        not_secrets = ["n"]
        chat = { url = "http://localhost:1", model = "c", token = "t", timeout = 5 }
        embedding = { url = "http://localhost:2", model = "e", token = "t", timeout = 6 }
        team = { url = "http://localhost:3", token = "t", timeout = 7 }
    """
    write_files(isolated, {"config.toml": every_key})
    monkeypatch.delenv("REPOMAP_CACHE_DIR")
    monkeypatch.setenv("REPOMAP_TEAM_TOKEN", "u")
    assert Settings.load() == Settings(
        model="a/b",
        threads=3,
        cache_dir=isolated / "store",
        secrets=("s",),
        not_secrets=("n",),
        chat=repomap.Endpoint("http://localhost:1", "c", "t", 5),
        embedding=repomap.Endpoint("http://localhost:2", "e", "t", 6),
        team=repomap.Endpoint("http://localhost:3", "", "u", 7),
    )
