import json
import shutil
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from repomap.base.errors import RepoMapError
from repomap.base.settings import Endpoint
from semantic.passage_index import LOGIN, LOGIN_QUESTION, TEXTS, answers, best, functions, key, ready
from support import REPOMAP, eventually


@pytest.fixture(scope="module")
def chroma(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    folder, url = tmp_path_factory.mktemp("chroma"), f"http://127.0.0.1:{port}"

    def is_up():
        with suppress(httpx.TransportError):
            return httpx.get(f"{url}/api/v2/heartbeat", trust_env=False).is_success

    command = [Path(REPOMAP).with_name("chroma"), "run", "--path", folder, "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as server:
        try:
            eventually(is_up)
            yield url
        finally:
            server.kill()


@pytest.fixture
def guarded(chroma, serve):
    """The store behind a proxy that wants a token and, like hosted Chroma, returns at most 300 records."""

    def forward(request):
        if (request.headers.get("Authorization"), request.headers.get("X-Chroma-Token")) != ("Bearer ours", "ours"):
            return 401, b""
        body = json.dumps(json.loads(request.body) | {"limit": 300}) if request.path.endswith("/get") else request.body
        reply = client.request(request.method, request.path, content=body)
        return reply.status_code, reply.content

    with httpx.Client(base_url=chroma, headers={"Content-Type": "application/json"}, trust_env=False) as client:
        yield serve(forward)


def test_a_second_machine_embeds_only_what_the_first_did_not_push(connect, guarded, settings, tmp_path):
    url, requests = guarded
    team, shared = Endpoint(url, token="ours"), [*TEXTS, *functions(600)]
    first = connect(shared, team=team)
    assert (ready(first).computed, first.progress().notices) == (603, ())
    assert (first.push(), first.push()) == (603, 0)

    shutil.copytree(settings.cache_dir / "models", tmp_path / "second" / "models")
    second = connect([*shared, "local"], root=tmp_path / "clone", cache_dir=tmp_path / "second", team=team)
    progress = ready(second)
    assert (progress.computed, progress.embedded, progress.notices) == (1, 604, ())
    assert answers(second)[1] == answers(first)[1]

    fields = {field for request in requests if request.body for field in json.loads(request.body)}
    assert fields == {"name", "get_or_create", "ids", "include", "embeddings"}
    assert not [request for request in requests if b"def " in request.body]


def test_a_store_that_fails_costs_a_notice(connect, guarded, serve, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        causes = {
            Endpoint(f"http://127.0.0.1:{closed.getsockname()[1]}"): "cannot be reached",
            Endpoint(guarded[0], token="theirs"): "check `team.token`",
            Endpoint(serve(lambda _: None)[0], timeout=1): "did not reply",
            Endpoint(serve(lambda _: (200, b"<html>"))[0]): "makes no sense",
        }
        for number, (team, cause) in enumerate(causes.items()):
            client = connect([LOGIN, f"new {number}"], root=tmp_path / str(number), team=team)
            assert cause in ready(client).notices[0]
            assert best(client, LOGIN_QUESTION) == key(LOGIN)
            with pytest.raises(RepoMapError, match=cause):
                client.push()


def test_pushing_needs_a_store(connect):
    with pytest.raises(RepoMapError, match=r"\[team\]"):
        connect(TEXTS).push()
