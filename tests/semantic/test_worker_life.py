import json
import os
import shutil
import socket
import stat
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from repomap.semantic import peek, release_workspace, stop_worker, worker_pid
from repomap.semantic.job import EmbeddingJob
from repomap.semantic.records import read_record, write_record
from repomap.semantic.wire import address_file
from repomap.semantic.wire import connect as connect_channel
from repomap.semantic.worker.listener import Listener
from semantic.passage_index import (
    LOGIN,
    LOGIN_QUESTION,
    TEXTS,
    await_progress,
    best,
    functions,
    key,
    ready,
    settle,
    write_index,
)
from support import eventually, has_exited, survivors

SYNC_AND_EXIT = """
import sys, pathlib
from repomap.base.settings import Settings
from repomap.semantic import SemanticClient
client = SemanticClient(Settings.load(), pathlib.Path(sys.argv[1]), finish=True)
client.sync()
client.close()
"""
OLDER_WORKER = """
from repomap.semantic import wire
wire.MESSAGE_VERSION -= 1
from repomap.semantic.worker.__main__ import main
main()
"""


def test_clients_that_start_together_share_one_worker(connect, settings, root):
    write_index(settings, root, TEXTS)
    clients = [connect(finish=number == 0) for number in range(3)]
    with ThreadPoolExecutor(3) as pool:
        assert [progress.computed for progress in pool.map(ready, clients)] == [3, 3, 3]
    assert (settings.cache_dir / "worker-v1" / "worker.log").read_text().count(" serves ") == 1


def test_work_from_commands_is_finished_after_they_exit(settings, tmp_path):
    roots = [tmp_path / "first", tmp_path / "second"]
    for number, root in enumerate(roots):
        write_index(settings, root, functions(5, number))
    commands = [subprocess.Popen([sys.executable, "-c", SYNC_AND_EXIT, root], stdout=subprocess.PIPE) for root in roots]
    for command in commands:
        assert (command.communicate(), command.returncode) == ((b"", None), 0)
    for root in roots:
        eventually(lambda root=root: (progress := peek(settings, root)) and progress.state == "ready")


def test_work_from_an_editor_stops_and_the_worker_exits_when_idle(connect, settings, root, monkeypatch):
    monkeypatch.setenv("REPOMAP_IDLE_SECONDS", "1")
    client = connect(functions(50_000))
    client.sync()
    await_progress(client, lambda progress: progress.embedded)
    assert client.nearest("step", 5).result(), "a partly filled collection answers"
    pid = worker_pid(settings)
    if sys.platform == "linux":
        threads = survivors(psutil.Process(pid).threads(), lambda thread: os.getpriority(os.PRIO_PROCESS, thread.id))
        niceness = [value for _, value in threads]
        assert 1 <= sum(value > niceness[0] for value in niceness) <= settings.threads or niceness[0] >= 10

        def seconds_by_niceness():
            seconds = Counter()
            for thread, value in survivors(psutil.Process(pid).threads(), lambda t: os.getpriority(0, t.id)):
                seconds[value > niceness[0]] += thread.user_time
            return seconds

        def await_more(count):
            start = client.progress().embedded
            eventually(lambda: client.hurry() or client.progress().embedded > start + count)

        await_more(0)
        before = seconds_by_niceness()
        await_more(64 * settings.threads)
        spent = seconds_by_niceness() - before
        assert spent[False] > spent[True], "for a user who waits, it is done at normal priority"
    last = [key(text) for text in functions(50_000)[-3:]]
    eventually(lambda: len(client.similarities("step", last).result()) == 3)  # long before their turn
    client.close()
    eventually(lambda: has_exited(pid))
    left = peek(settings, root)
    assert left.state == "embedding"
    assert 0 < left.embedded < left.total


def test_stop_holds_until_the_next_question(connect, settings):
    assert not stop_worker(settings)
    client = connect(TEXTS)
    ready(client)
    pid = worker_pid(settings)
    assert stop_worker(settings)
    assert has_exited(pid)
    assert "stopped" in await_progress(client, lambda progress: progress.state == "degraded").message
    assert worker_pid(settings) is None

    client.nearest(LOGIN_QUESTION, 1)
    await_progress(client, lambda progress: progress.state == "ready")
    assert best(client, LOGIN_QUESTION) == key(LOGIN)


def test_an_older_worker_is_replaced_and_its_vectors_are_kept(connect, settings, root):
    write_index(settings, root, TEXTS)
    address_file(settings.cache_dir).parent.mkdir()
    job = EmbeddingJob.of(settings, root, finish=True)
    with subprocess.Popen(
        [sys.executable, "-c", OLDER_WORKER, settings.cache_dir, "1"], stdin=subprocess.PIPE
    ) as older:
        older.stdin.write(json.dumps(job.to_json()).encode())
        older.stdin.close()
        eventually(lambda: (progress := peek(settings, root)) and progress.state == "ready")
        client = connect()
        progress = ready(client)
        assert older.wait(30) == 0
    assert (progress.embedded, progress.computed, progress.notices) == (3, 0, ())
    assert best(client, LOGIN_QUESTION) == key(LOGIN)


def test_an_older_client_is_told_to_restart(connect, settings, root):
    ready(connect(TEXTS))
    with closing(connect_channel(settings.cache_dir, timeout=30)) as older:
        older.send({"method": "sync", "params": {"order": EmbeddingJob.of(settings, root).to_json(), "serial": 1}})
        progress = older.receive()["progress"]
    assert (progress["state"], "Restart this program" in progress["message"]) == ("degraded", True)


def test_stop_reaches_a_worker_that_is_only_starting(connect, settings):
    client = connect(TEXTS, finish=True)
    client.sync()
    client.close()
    assert stop_worker(settings)


def test_a_workspace_is_released_once_unused_and_the_worker_goes_with_its_cache(connect, settings, root):
    folder = write_index(settings, root, TEXTS)
    client = connect()
    ready(client)
    worker = psutil.Process(worker_pid(settings))
    assert not release_workspace(settings, folder)
    client.close()
    eventually(lambda: release_workspace(settings, folder))
    eventually(lambda: not [file for file in worker.open_files() if Path(file.path).is_relative_to(folder)])

    shutil.rmtree(settings.cache_dir)
    eventually(lambda: has_exited(worker.pid))
    assert not settings.cache_dir.exists()


def test_a_worker_that_keeps_crashing_is_reported_and_tried_again(connect, settings, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", shutil.which("false"))
        client = connect(TEXTS)
        progress = settle(client)
    assert progress.state == "degraded"
    assert "worker.log" in progress.message
    assert client.nearest(LOGIN_QUESTION, 1).result() == []
    assert client.similarities(LOGIN_QUESTION, [key(LOGIN)]).result() == {}
    await_progress(client, lambda progress: progress.state == "ready")


def test_socket_and_files_are_private_even_under_a_long_path(connect, settings, tmp_path):
    cache = tmp_path / ("long" * 30)
    shutil.copytree(settings.cache_dir, cache)
    client = connect(TEXTS, cache_dir=cache)
    ready(client)
    address = Path(read_record(address_file(cache))["path"])
    made = [*cache.glob("worker-*/**/*"), *cache.glob("vectors/*"), *cache.glob("workspaces/*/chroma*/**/*")]
    assert len(made) > 8
    assert [path for path in (cache, address, address.parent, *made) if stat.S_IMODE(path.stat().st_mode) & 0o077] == []

    with socket.socket(socket.AF_UNIX) as stranger:
        stranger.connect(str(address))
        stranger.sendall(b'{"token": "wrong"}\n{"id": 1, "method": "stop", "params": {}}\n')
        assert stranger.recv(100) == b""
    assert best(client, LOGIN_QUESTION) == key(LOGIN)


def test_without_unix_sockets_a_loopback_port_serves(tmp_path, monkeypatch):
    monkeypatch.delattr(socket, "AF_UNIX")
    lock = address_file(tmp_path).with_name("lock")
    lock.parent.mkdir()
    lock.touch()
    listener = Listener(tmp_path, lock)
    client, served = connect_channel(tmp_path, timeout=30), listener.accept()
    assert listener.authenticate(served)
    client.send({"method": "peek"})
    assert served.receive() == {"method": "peek"}
    client.close()
    served.close()
    address = read_record(address_file(tmp_path))
    write_record(address_file(tmp_path), address | {"started": address["started"] - 60})
    assert connect_channel(tmp_path, timeout=30) is None  # its process id now belongs to another


def test_a_worker_that_cannot_be_reached_is_reported(open_repo, settings, monkeypatch):
    def refuse(*_):
        raise PermissionError("as a firewall would")

    with monkeypatch.context() as patch:
        patch.setattr(socket.socket, "connect", refuse)
        status = open_repo({"a.py": "def pay(): ..."}).index()
    assert (status.state, "cannot be reached" in status.message) == ("degraded", True)


@pytest.mark.parametrize("name", ["address", "lock"])
def test_deleting_the_workers_own_files_leaves_one_worker(connect, settings, name):
    first = connect(TEXTS)
    ready(first)
    address_file(settings.cache_dir).with_name(name).unlink()
    pid = worker_pid(settings)
    if name == "lock":
        eventually(lambda: has_exited(pid))
    for client in (connect(), first):
        ready(client)
        assert best(client, LOGIN_QUESTION) == key(LOGIN)
