import os
import pty
import subprocess

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from repomap import Cursor
from support import REPOMAP, git, run, run_json, write_files

FILES = {
    "db/open.ts": "export function open() {}",
    "web/page.ts": "import { open } from '../db/open';\nimport './gone';\nexport const page = () => ['😀', open()];",
    "web/page.test.ts": "import { page } from './page';",
}
COVERAGE = "Imports: 2 of 3 resolved in the workspace, 0 external, 1 unresolved.\n"


@pytest.mark.parametrize(
    ("arguments", "status", "output"),
    [
        ("graph", 0, "web/page.test.ts:1: import web/page.ts\nweb/page.ts:1: import db/open.ts\n"),
        ("graph --unresolved", 0, "web/page.ts:2: import ./gone\n"),
        ("diagram --no-tests", 0, 'flowchart LR\n  n0["web"]\n  n1["db"]\n  n0 -->|1| n1\n'),
        (
            "impact web/page.ts",
            0,
            "web/page.test.ts:1: test 1: import { page } from './page';\n"
            "web/page.ts:1: dependency 1 db/open.ts: import { open } from '../db/open';\n",
        ),
        ("references page", 0, "web/page.test.ts:1:10: (test) import { page } from './page';\n"),
        ("path web db", 0, "web/page.ts:1: import db/open.ts: import { open } from '../db/open';\n"),
        ("path db web", 1, ""),
    ],
)
def test_piped_output(root, arguments, status, output):
    done = run(write_files(root, FILES), *arguments.split())
    assert (done.returncode, done.stdout) == (status, output)
    assert done.stderr.endswith(COVERAGE)


def test_an_unknown_target_is_an_error(root):
    done = run(write_files(root, FILES), "impact", "opne")
    assert (done.returncode, done.stdout) == (2, "")
    assert "Nearest: open" in done.stderr


def test_a_diff_as_json_and_on_a_terminal(root):
    write_files(root, FILES)
    for arguments in (["init"], ["add", "-A"], ["commit", "-m", "Start"]):
        git(root, *arguments)
    (root / "db/open.ts").unlink()
    assert run_json(root, "impact", "--diff", "HEAD")["changes"] == [
        {"path": "db/open.ts", "symbol": "", "location": None}
    ]

    screen, terminal = pty.openpty()
    subprocess.run(
        [REPOMAP, "impact", "--diff", "HEAD"], cwd=root, stdout=terminal, env=os.environ | {"TERM": "dumb"}, check=True
    )
    shown = os.read(screen, 65536).decode()
    os.close(screen)
    os.close(terminal)
    assert "db/open.ts (deleted)" in shown
    assert "Tests reached (1)\r\n  2 steps away\r\n    web/page.test.ts:1:" in shown


async def test_the_requests(start_editor, root):
    editor = await start_editor(FILES, encoding="utf-8")
    page = root / "web/page.ts"
    document = {"textDocument": {"uri": page.as_uri()}}
    column = FILES["web/page.ts"].split("\n")[2].encode().index(b"open")

    command = types.ExecuteCommandParams("repomap.diagram", [{"focus": "web", "tests": False}])
    (edge,) = (await editor.client.workspace_execute_command_async(command))["edges"]
    assert (edge["from"], edge["to"], edge["imports"][0]["location"]["uri"]) == ("web/page.ts", "db", page.as_uri())

    impact = await editor.request("repomap/impact", document | {"position": {"line": 2, "character": column}})
    assert (impact["target"]["symbol"], impact["coverage"]["total"]) == ("open", 3)
    assert impact["dependents"][0]["location"]["range"]["start"] == {"line": 2, "character": column}
    assert (await editor.request("repomap/impact", document))["tests"][0]["path"] == "web/page.test.ts"
    assert len((await editor.request("repomap/references", {"target": "open"}))["references"]) == 2

    assert (await editor.request("repomap/path", {"from": "web/page.ts", "to": "db"}))["found"]
    editor.open(page, "export const page = 1;")
    assert not (await editor.request("repomap/path", {"from": "web/page.ts", "to": "db"}))["found"]
    assert len((await editor.request("repomap/graph"))["edges"]) == 1

    for method, params, message in [
        ("repomap/impact", {}, "`target` is required"),
        ("repomap/impact", {"target": "open", "depth": "2"}, "`depth`"),
        ("repomap/impact", {"target": "open", "diff": "HEAD"}, "not both"),
        ("repomap/path", {"from": "web"}, "`to` is required"),
    ]:
        with pytest.raises(JsonRpcException, match=message):
            await editor.request(method, params)


def test_a_cursor_on_no_symbol_says_that_it_gives_the_whole_file(open_repo):
    repo = open_repo({"a.py": "import requests\n\ndef pay(): ...\n"})
    assert "impact of all of a.py" in repo.impact(Cursor("a.py", 1, 9), seconds=0).notice
    assert "impact of all" not in repo.impact(Cursor("a.py", 3, 5), seconds=0).notice
