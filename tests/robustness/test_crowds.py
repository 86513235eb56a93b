"""Several real processes on one workspace, and processes that die."""

import asyncio
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil

from repomap.semantic import worker_pid
from support import REPOMAP, eventually, has_exited, run_json, write_files

FILES = {
    f"shop/m{number}.py": f"def step_{number}(order):\n    return order.total + {number}\n" for number in range(60)
}
COUNTS = ("files", "symbols", "chunks", "embedded")
SOAK = Path(__file__).parents[2] / "benchmarks" / "soak.py"


async def test_two_editors_and_the_command_line_on_one_cold_workspace(start_editor, root, tmp_path):
    write_files(root, FILES)
    command = asyncio.create_task(asyncio.to_thread(run_json, root, "where", "step_7"))
    editors = await asyncio.gather(start_editor(), start_editor())
    assert (await command)["hits"][0]["symbol"] == "step_7"

    added = {"shop/images.py": "def make_thumbnail(photo, width):\n    return photo.resize(width)\n"}
    write_files(root, added)
    alone = run_json(write_files(tmp_path / "alone", FILES | added), "index")
    for editor in editors:
        status = await editor.wait_for("ready")
        assert [status[count] for count in COUNTS] == [alone[count] for count in COUNTS]
        assert (await editor.where("shrinking pictures"))["hits"][0]["symbol"] == "make_thumbnail"
    assert run_json(root, "where", "shrinking pictures")["hits"][0]["symbol"] == "make_thumbnail"


def test_when_the_editor_dies_mid_index_everything_follows(root, settings, monkeypatch):
    monkeypatch.setenv("REPOMAP_IDLE_SECONDS", "1")
    write_files(root, {f"m{number}.py": f"def step_{number}(): ...\n" * 400 for number in range(60)})
    reading, writing = os.pipe()  # held open here, as another child of the editor might
    with (
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as editor,
        subprocess.Popen([REPOMAP, "lsp"], cwd=root, stdin=reading, stdout=subprocess.DEVNULL) as server,
    ):
        body = (
            b'{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"processId":%d,"capabilities":{}}}' % editor.pid
        )
        os.write(writing, b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        children = eventually(psutil.Process(server.pid).children)
        editor.send_signal(signal.SIGKILL)
        editor.wait()
        try:
            eventually(lambda: server.poll() is not None)
        finally:
            server.kill()
    os.close(reading)
    os.close(writing)
    eventually(lambda: all(has_exited(child.pid) for child in children) and worker_pid(settings) is None)
    assert run_json(root, "status")["symbols"] == 60 * 400


def test_a_few_kills_at_seeded_moments(settings):
    done = subprocess.run(
        [sys.executable, SOAK, "--kills", "4", "--cache", settings.cache_dir], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "4 kills" in done.stdout


def test_two_open_indexes_do_not_make_the_log_grow_for_ever(open_repo, root, monkeypatch):
    monkeypatch.setattr("repomap.index.database._LARGEST_LOG_BYTES", 200_000)
    monkeypatch.setattr("repomap.files.reading._SETTLING_NS", 0)  # as if seconds passed between saves
    first, second = open_repo({"a.py": ""}), open_repo()
    log = Path(first.status().cache_dir, "index.sqlite-wal")
    for number in range(30):
        (root / "a.py").write_text(f"def version_{number}(): ...\n" + "#" * number)
        for repo in (first, second, first, second):
            assert repo.symbols(documents=False)[0].name == f"version_{number}"
    assert log.stat().st_size <= 200_000
