import asyncio
import os
from pathlib import Path
from urllib.parse import unquote, urlparse

import psutil
import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from support import git, write_files

SHOP = {
    "shop/auth.py": '''
        def check_password(user, attempt):
            """Compare a password with the stored hash."""
            return bcrypt.verify(attempt, user.digest)
    ''',
    "shop/images.py": """
        def make_thumbnail(photo, width):
            return photo.resize(width)
    """,
    "shop/net.go": """
        package shop

        // Retry gives up after three attempts.
        func Retry(call func() error) error { return call() }
    """,
}


def names(symbols):
    return [symbol.name for symbol in symbols]


async def test_a_question_that_shares_no_word_with_its_answer(start_editor, root):
    editor = await start_editor(SHOP)
    await editor.wait_for("ready")
    answer = await editor.where("shrinking pictures")
    hit = answer["hits"][0]
    assert (hit["path"], hit["startLine"], hit["endLine"], hit["symbol"]) == ("shop/images.py", 1, 2, "make_thumbnail")
    assert hit["location"] == {
        "uri": (root / "shop/images.py").as_uri(),
        "range": {"start": {"line": 0, "character": 4}, "end": {"line": 0, "character": 18}},
    }
    assert "meaning" in hit["why"]
    assert answer["found"]
    assert answer["coverage"] == {"files": 3, "chunks": 4, "embedded": 4, "embeddable": 4}


async def test_status_and_progress(start_editor, settings):
    editor = await start_editor(SHOP)
    status = await editor.wait_for("ready")
    assert status["symbolsByKind"] == {"function": 3}
    assert status["filesByExtension"] == {".py": 2, ".go": 1}
    assert (status["model"], status["backend"], status["embeddedShare"]) == (settings.model, "onnx-int8", 1)
    assert Path(status["cacheDir"]).is_relative_to(settings.cache_dir)
    assert status["cacheBytes"] > 0
    reports = editor.client.progress_reports
    async with asyncio.timeout(60):
        while not reports or not all(steps and steps[-1].kind == "end" for steps in reports.values()):
            await asyncio.sleep(0.05)
    assert {steps[0].title for steps in reports.values()} <= {"Indexing", "Computing vectors"}


async def test_it_advertises_nothing_that_a_language_server_would(start_editor):
    capabilities = (await start_editor()).capabilities
    offered = {name for name in dir(capabilities) if name.endswith("_provider") and getattr(capabilities, name)}
    assert offered == {"workspace_symbol_provider", "execute_command_provider"}


async def test_symbols_by_abbreviation_and_by_sentence(start_editor):
    editor = await start_editor(SHOP)
    assert names(await editor.symbols("chkpass")) == ["check_password"]
    assert names(await editor.symbols("retry")) == ["Retry"]
    assert (await editor.symbols("where do we give up"))[0].location.uri.endswith("net.go")


@pytest.mark.parametrize(("encoding", "column"), [("utf-16", 15), ("utf-8", 17), ("utf-32", 14)])
async def test_columns_follow_the_negotiated_encoding(start_editor, root, encoding, column):
    editor = await start_editor({"données/支払 #1.js": "/*😀*/function f(){}"}, encoding=encoding)
    (symbol,) = await editor.symbols("f")
    assert symbol.location.range.start == types.Position(0, column)
    assert Path(unquote(urlparse(symbol.location.uri).path)) == root / "données/支払 #1.js"


async def test_unsaved_buffers_are_searched_and_never_stored(start_editor, root):
    editor = await start_editor({"a.py": "def saved(): ...\n"})
    file = root / "a.py"
    editor.open(file, "def saved(): ...\n")
    editor.change(file, "# \f \u2028\n\f\ndef zebra_crossing(): ...\n")
    editor.open(root / "new/b.py", "def zebra_new(): ...\n")
    editor.open(root / ".env", "zebra_secret=1\n")
    assert {(s.name, s.location.range.start.line) for s in await editor.symbols("")} == {
        ("zebra_crossing", 2),
        ("zebra_new", 0),
    }
    hit = (await editor.where("crossing zebras"))["hits"][0]
    assert (hit["path"], hit["location"]["range"]["start"]["line"]) == ("a.py", 2)
    assert not (await editor.where("zebra_secret"))["found"]

    cache = Path((await editor.wait_for("ready"))["cacheDir"])
    assert not any(b"zebra" in file.read_bytes() for file in cache.rglob("*") if file.is_file())
    editor.close(file)
    editor.close(root / "new/b.py")
    assert names(await editor.symbols("")) == ["saved"]


async def test_a_branch_switch_with_no_file_events_embeds_nothing_twice(start_editor, root):
    git(write_files(root, {"a.py": "def on_main(): ...\n", "same.py": "def everywhere(): ...\n"}), "init", "-b", "main")
    git(root, "add", ".")
    git(root, "commit", "-m", "main")
    git(root, "switch", "-c", "feature")
    git(root, "rm", "a.py")
    git(write_files(root, {"deep/er/b.py": "def on_feature(): ...\n"}), "add", ".")
    git(root, "commit", "-m", "feature")
    editor = await start_editor()
    for branch, computed in (("feature", 2), ("main", 3), ("feature", 3), ("main", 3)):
        git(root, "switch", branch)
        assert names(await editor.symbols("on_")) == [f"on_{branch}"]
        assert (await editor.wait_for("ready"))["computed"] == computed


async def test_several_folders_and_changes_to_them(start_editor, tmp_path):
    first, second, third = (write_files(tmp_path / n, {"a.py": f"def pay_{n}(): ..."}) for n in ("one", "two", "three"))
    editor = await start_editor(folders=[first, second, tmp_path / "missing"])
    hits = (await editor.where("pay"))["hits"]
    assert {hit["location"]["uri"] for hit in hits} == {(first / "a.py").as_uri(), (second / "a.py").as_uri()}
    assert [hit["symbol"] for hit in (await editor.where("pay", uri=second.as_uri()))["hits"]] == ["pay_two"]
    status = await editor.wait_for("ready")
    assert (status["files"], len(status["folders"])) == (2, 2)
    assert "missing does not exist" in status["notices"][0]

    added, removed = ([types.WorkspaceFolder(folder.as_uri(), folder.name)] for folder in (third, first))
    event = types.WorkspaceFoldersChangeEvent(added, removed)
    editor.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))
    assert sorted(names(await editor.symbols("pay"))) == ["pay_three", "pay_two"]


async def test_a_refused_folder_fails_with_the_reason(start_editor):
    editor = await start_editor(folders=[Path("/")])
    status = await editor.request("repomap/status")
    assert status["state"] == "failed"
    assert "root of the file system" in status["message"]
    with pytest.raises(JsonRpcException, match="root of the file system"):
        await editor.where("anything")


async def test_a_cancelled_request_is_answered_so(start_editor):
    editor = await start_editor(SHOP)
    waiting = editor.client.protocol.send_request("repomap/where", {"query": "x", "wait": True}, msg_id="slow")
    editor.client.protocol.notify("$/cancelRequest", types.CancelParams("slow"))
    with pytest.raises(JsonRpcException) as raised:
        await asyncio.wrap_future(waiting)
    assert raised.value.code == types.LSPErrorCodes.RequestCancelled
    assert (await editor.where("check_password"))["found"]


async def test_reindex_rebuilds_and_reuses_the_vectors(start_editor):
    editor = await start_editor(SHOP)
    before = await editor.wait_for("ready")
    with open(Path(before["cacheDir"]) / "index.sqlite", "rb") as old_index:
        await editor.request("repomap/reindex")
        after = await editor.wait_for("ready")
        assert os.fstat(old_index.fileno()).st_nlink == 0
    assert (after["chunks"], after["computed"]) == (before["chunks"], before["computed"])


async def test_nothing_of_the_workspace_or_of_the_worker_is_imported(start_editor, root, monkeypatch):
    trap = f"open({str(root.parent / 'ran')!r}, 'w')\n"
    filler = {f"f{number}.py": "# filler\n" * 9000 for number in range(3)}  # enough to start parse children
    modules = ("json", "chromadb", "pickle", "sitecustomize", "numpy")
    monkeypatch.chdir(root)
    editor = await start_editor(SHOP | filler | {f"{name}.py": trap for name in modules} | {".env": b"A=caf\xe9\n"})
    await editor.wait_for("ready")
    assert (await editor.where("password check"))["hits"][0]["symbol"] == "check_password"
    assert not (root.parent / "ran").exists()
    loaded = " ".join(region.path for region in psutil.Process(editor.client._server.pid).memory_maps())
    assert "Stemmer" in loaded
    assert not any(heavy in loaded for heavy in ("torch", "chromadb", "onnxruntime"))
