import subprocess
import sys

import pytest

from repomap.semantic import peek, stop_worker, worker_pid
from semantic.passage_index import (
    LOGIN,
    LOGIN_QUESTION,
    PAINT,
    RETRY,
    TEXTS,
    answers,
    best,
    functions,
    key,
    ready,
    write_index,
)


def test_importing_the_client_loads_nothing_heavy():
    script = "import sys, repomap.semantic; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "repomap.semantic.client" in loaded
    assert not {"numpy", "torch", "chromadb", "onnxruntime", "httpx2", "repomap.semantic.worker"} & set(loaded)


def test_questions(connect):
    others = functions(40)
    client = connect([*TEXTS, LOGIN, *others])
    assert client.nearest(LOGIN_QUESTION, 5).result() == [], "the worker is not up yet"

    progress = ready(client)
    assert (progress.embedded, progress.total, progress.computed, progress.backend) == (43, 43, 43, "onnx-int8")

    hits = client.nearest(LOGIN_QUESTION, 100).result()
    assert (hits[0][0], len(hits)) == (key(LOGIN), 43)
    assert hits == sorted(hits, key=lambda hit: -hit[1])
    cosines = client.similarities(LOGIN_QUESTION, [*dict(hits), key("absent")]).result()
    assert cosines == pytest.approx(dict(hits), abs=1e-4)

    for among in ([PAINT, RETRY], [PAINT, RETRY, *others], []):
        keys = [key(text) for text in among]
        found = client.nearest(LOGIN_QUESTION, 100, among=[*keys, key("absent")]).result()
        assert dict(found) == pytest.approx({its_key: dict(hits)[its_key] for its_key in keys}, abs=1e-4)

    assert client.nearest(PAINT, 1, as_passage=True).result() == [(key(PAINT), pytest.approx(1, abs=1e-3))]
    for odd in ("", "\0", "lone \ud800 surrogate", "word " * 2_000):
        assert len(client.nearest(odd, 3).result()) == 3


def test_a_vector_depends_on_its_text_alone(connect, tmp_path, settings):
    alone = connect(TEXTS)
    ready(alone)
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "models").symlink_to(settings.cache_dir / "models")
    crowded = connect([*functions(20), *reversed(TEXTS), "long " * 200], cache_dir=tmp_path / "other", threads=1)
    assert ready(crowded).computed == 24
    assert answers(crowded)[1] == answers(alone)[1]


def test_nothing_is_embedded_twice(connect, settings, root, tmp_path):
    client = connect([RETRY, LOGIN])
    ready(client)

    write_index(settings, root, [RETRY, PAINT])
    client.sync()
    assert client.progress().state != "ready" or client.progress().computed == 3
    assert ready(client).computed == 3
    assert {hit for hit, _ in client.nearest(LOGIN_QUESTION, 10).result()} == {key(RETRY), key(PAINT)}

    write_index(settings, root, [])
    assert ready(client).total == 0
    write_index(settings, root, [RETRY, LOGIN])
    assert ready(client).computed == 3
    assert best(client, LOGIN_QUESTION) == key(LOGIN)

    assert ready(connect(TEXTS, root=tmp_path / "worktree")).computed == 0

    stop_worker(settings)
    restarted = connect()
    progress = ready(restarted)
    assert (progress.computed, progress.embedded, progress.notices) == (0, 2, ())
    assert best(restarted, LOGIN_QUESTION) == key(LOGIN)


def test_peek_follows_the_index_and_starts_nothing(connect, settings, root):
    def seen():
        progress = peek(settings, root)
        return progress.state, progress.embedded, progress.total

    assert peek(settings, root) is None
    ready(connect([RETRY, LOGIN]))
    assert seen() == ("ready", 2, 2)
    stop_worker(settings)
    assert seen() == ("ready", 2, 2)
    write_index(settings, root, [RETRY, PAINT])
    assert seen() == ("embedding", 1, 2)
    assert worker_pid(settings) is None
