"""An index that holds only what the worker reads, and ways to await the worker."""

import hashlib
import sqlite3
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

from repomap.base.folders import INDEX_FILE, make_private, workspace_folder
from repomap.base.settings import Settings
from repomap.semantic import Progress, SemanticClient
from support import PATIENCE_SECONDS

RETRY = "def backoff(attempt):\n    sleep(2 ** attempt)  # wait longer after each failed request"
LOGIN = "def check_password(user, secret):\n    return bcrypt.verify(secret, user.hash)"
PAINT = "def draw_circle(canvas, radius):\n    canvas.arc(0, 0, radius, fill='red')"
TEXTS = (RETRY, LOGIN, PAINT)
LOGIN_QUESTION = "how do people authenticate"


def key(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def functions(count: int, version: int = 0) -> list[str]:
    return [f"def step_{version}_{number}()" for number in range(count)]


def write_index(settings: Settings, root: Path, texts: Iterable[str]) -> Path:
    folder = make_private(workspace_folder(settings.cache_dir, root))
    with closing(sqlite3.connect(folder / INDEX_FILE, timeout=30)) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS passages (chunk_id INTEGER PRIMARY KEY, key, priority, text)")
        database.execute("CREATE INDEX IF NOT EXISTS by_key ON passages (key)")
        database.execute("CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, path)")
        database.execute("CREATE TABLE IF NOT EXISTS contents (file_id, text)")
        database.execute("DELETE FROM passages")
        database.executemany("INSERT INTO passages VALUES (NULL, ?, 0, ?)", [(key(text), text) for text in texts])
    return folder


def await_progress(client: SemanticClient, reached: Callable[[Progress], object]) -> Progress:
    deadline = time.monotonic() + PATIENCE_SECONDS
    progress = client.progress()
    while not reached(progress):
        assert time.monotonic() < deadline, progress
        progress = client.wait(1)
    return progress


def settle(client: SemanticClient) -> Progress:
    client.sync()
    return await_progress(client, lambda progress: progress.state in ("ready", "degraded"))


def ready(client: SemanticClient) -> Progress:
    progress = settle(client)
    assert progress.state == "ready", progress
    return progress


def best(client: SemanticClient, question: str) -> str:
    return client.nearest(question, 10).result()[0][0]


def answers(client: SemanticClient) -> tuple[list[tuple[str, float]], dict[str, float]]:
    """What must not depend on how the collection came about."""
    keys = [key(text) for text in TEXTS]
    return client.nearest(LOGIN_QUESTION, 3).result(), client.similarities(LOGIN_QUESTION, keys).result()
