import random
import resource
import shutil

import psutil
import pytest

from repomap.base.folders import INDEX_FILE, workspace_folder
from repomap.semantic import release_workspace, stop_worker, worker_pid
from semantic.passage_index import (
    LOGIN_QUESTION,
    TEXTS,
    answers,
    await_progress,
    functions,
    ready,
    settle,
    write_index,
)
from support import eventually


def flip_bits(file):
    content = bytearray(file.read_bytes())
    for position in range(len(content) // 2 % 499, len(content), 499):
        content[position] ^= 0x10
    file.write_bytes(content)


DAMAGES = {
    "truncate": lambda file: file.write_bytes(file.read_bytes()[: file.stat().st_size // 2]),
    "zero": lambda file: file.write_bytes(bytes(file.stat().st_size)),
    "flip": flip_bits,
    "delete": lambda file: file.unlink(),
}


def collection_files(folder):
    return {file.name: file for file in folder.glob("chroma*/**/*") if file.is_file() and file.stat().st_size}


def test_each_damaged_file_of_a_closed_collection_is_noticed(connect, settings, root):
    folder = write_index(settings, root, TEXTS)

    def reopen():
        client = connect()
        progress, found = ready(client), answers(client)
        client.close()
        eventually(lambda: release_workspace(settings, folder))
        return progress, found

    _, fresh = reopen()
    assert reopen()[0].notices == ()
    names = sorted(collection_files(folder))
    assert {"seal", "chroma.sqlite3", "data_level0.bin"} <= set(names)
    for name in names:
        for kind, damage in DAMAGES.items():
            damage(collection_files(folder)[name])
            progress, found = reopen()
            assert (found, progress.computed) == (fresh, 3), (name, kind)
            assert "rebuilt" in progress.notices[0], (name, kind)


def test_damage_to_an_open_collection_is_healed_and_never_sealed(connect, settings, root):
    folder = write_index(settings, root, TEXTS)
    client = connect()
    ready(client)
    fresh = answers(client)

    DAMAGES["zero"](collection_files(folder)["chroma.sqlite3"])
    assert client.nearest(LOGIN_QUESTION, 3).result() == []
    await_progress(client, lambda progress: progress.notices and progress.state == "ready")
    assert answers(client) == fresh

    flip_bits(collection_files(folder)["data_level0.bin"])
    stop_worker(settings)
    assert "seal" not in collection_files(folder)


def test_lost_kept_vectors_cost_nothing_until_the_collection_is_lost_too(connect, settings, root):
    client = connect(TEXTS)
    ready(client)
    fresh = answers(client)
    for lose_collection, computed in ((False, 0), (True, 3)):
        stop_worker(settings)
        for file in (settings.cache_dir / "vectors").iterdir():
            DAMAGES["zero"](file)
        if lose_collection:
            shutil.rmtree(*workspace_folder(settings.cache_dir, root).glob("chroma*"))
        client = connect()
        assert (ready(client).computed, answers(client)) == (computed, fresh)


def test_kills_while_embedding_lose_nothing(connect, settings):
    texts = [*TEXTS, *functions(700)]
    client = connect(texts)
    client.sync()
    for count in sorted(random.Random(1).sample(range(1, 400), 2)):
        reached = await_progress(client, lambda progress, count=count: progress.embedded > count).embedded
        psutil.Process(worker_pid(settings)).kill()
        await_progress(client, lambda progress: progress.state == "starting")
    progress = await_progress(client, lambda progress: progress.state == "ready")
    assert progress.embedded == len(texts)
    assert progress.computed <= len(texts) - reached
    hits, cosines = answers(client)
    assert hits[0] == pytest.approx(max(cosines.items(), key=lambda hit: hit[1]), abs=1e-4)


def test_a_deleted_index_is_reported_until_it_is_rebuilt(connect, settings, root):
    folder = write_index(settings, root, TEXTS)
    client = connect()
    ready(client)
    fresh = answers(client)
    shutil.rmtree(folder)
    assert INDEX_FILE in settle(client).message
    write_index(settings, root, TEXTS)
    assert (ready(client).computed, answers(client)) == (3, fresh)


def test_a_full_disk_is_reported_and_recovered_from(connect, settings, root):
    client = connect(TEXTS)
    ready(client)
    worker = psutil.Process(worker_pid(settings))
    limits = worker.rlimit(resource.RLIMIT_FSIZE)
    worker.rlimit(resource.RLIMIT_FSIZE, (4_096, limits[1]))
    write_index(settings, root, [*TEXTS, *functions(10)])
    progress = settle(client)
    assert progress.state == "degraded"
    assert "free some space" in progress.message.lower()

    worker.rlimit(resource.RLIMIT_FSIZE, limits)
    assert ready(client).embedded == 13
    assert worker_pid(settings) == worker.pid


def test_a_cache_that_cannot_be_written_is_reported(connect, tmp_path):
    (tmp_path / "file").touch()
    progress = settle(connect(cache_dir=tmp_path / "file" / "cache"))
    assert progress.state == "degraded"
    assert "REPOMAP_CACHE_DIR" in progress.message
