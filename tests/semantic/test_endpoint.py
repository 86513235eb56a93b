import json
import zlib

import numpy as np
import pytest

from repomap.base.settings import Endpoint, Settings
from repomap.semantic import stop_worker
from repomap.semantic.models.embedder import ModelError
from repomap.semantic.models.endpoint import EndpointEmbedder
from semantic.passage_index import PAINT, TEXTS, await_progress, best, functions, key, ready, settle, write_index
from support import write_files


def embeddings(request, seed=0, width=384):
    """A server that gives each text a direction of its own, and lists them backwards."""
    texts = json.loads(request.body)["input"]
    vectors = [np.random.default_rng([seed, zlib.crc32(text.encode())]).normal(size=width).round(3) for text in texts]
    return 200, {"data": [{"index": row, "embedding": vector.tolist()} for row, vector in enumerate(vectors)][::-1]}


def test_a_server_embeds_and_another_model_behind_the_same_name_is_noticed(connect, serve, settings):
    loaded = [0]
    url, requests = serve(lambda request: embeddings(request, seed=loaded[0]))
    for loaded[0] in (0, 1):
        client = connect(TEXTS, embedding=Endpoint(f"{url}/v1", "small", token="secret"))
        progress = ready(client)
        assert (progress.backend, progress.model, progress.computed) == ("endpoint", "small", 3)
        assert client.nearest(PAINT, 1).result() == [(key(PAINT), pytest.approx(1, abs=1e-3))]
        stop_worker(settings)
    assert {(request.path, request.headers["Authorization"]) for request in requests} == {
        ("/v1/embeddings", "Bearer secret")
    }


def test_a_server_that_fails_is_retried_then_reported_then_used_again(connect, serve, settings, root):
    failures = []
    url, _ = serve(lambda request: failures.pop() if failures else embeddings(request))
    client = connect(TEXTS, embedding=Endpoint(url, "small"))
    ready(client)

    failures[:] = [(429, b"slow down")] * 2
    write_index(settings, root, [*TEXTS, "one"])
    assert ready(client).embedded == 4

    failures[:] = [(500, b"out of memory")] * 100
    write_index(settings, root, [*TEXTS, "two"])
    assert "out of memory" in settle(client).message
    assert client.nearest(PAINT, 1).result() == []
    await_progress(client, lambda progress: "words alone" in "".join(progress.notices))

    failures.clear()
    assert ready(client).embedded == 4
    assert best(client, PAINT) == key(PAINT)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((401, b"bad key secret"), "check `embedding.token`"),
        ((404, b"no such model for secret"), "HTTP 404 to /embeddings (no such model for …)"),
        ((200, b"<html>"), "makes no sense"),
        ((200, {"data": []}), "makes no sense"),
        ((200, {"data": [{"embedding": [None]}]}), "makes no sense"),
        ((200, {"data": [{"embedding": [[1.0], [2.0]]}]}), "makes no sense"),
        (None, "did not reply within 1 s"),
    ],
)
def test_a_bad_reply_is_explained(serve, reply, cause):
    url, _ = serve(lambda _: reply)
    with pytest.raises(ModelError) as caught:
        EndpointEmbedder(Endpoint(url, "small", token="secret", timeout=1 if reply is None else 60))
    assert cause in str(caught.value)
    assert "secret" not in str(caught.value)


def test_ten_rewrites_leave_the_cache_under_three_times_its_size(connect, serve, settings, root):
    def size():
        folders = (settings.cache_dir / "vectors", settings.cache_dir / "workspaces")
        return sum(file.stat().st_size for folder in folders for file in folder.rglob("*") if file.is_file())

    url, _ = serve(embeddings)
    client = connect(functions(1_000), embedding=Endpoint(url, "small"))
    ready(client)
    first = size()
    texts = functions(1_000)
    for version in range(1, 11):
        texts = [*texts[400:], *functions(400, version)]
        write_index(settings, root, texts)
        assert ready(client).embedded == 1_000
        assert size() < 3 * first
    assert best(client, texts[0]) == key(texts[0])


@pytest.mark.parametrize("status", [400, 413, 500])
def test_a_passage_that_is_refused_is_shortened_and_counted(connect, serve, status):
    def respond(request):
        is_too_long = any(len(text.encode()) > 600 for text in json.loads(request.body)["input"])
        return (status, b"input is too large") if is_too_long else embeddings(request)

    long = "订单" * 250
    client = connect([long, *TEXTS, *functions(40)], embedding=Endpoint(serve(respond)[0], "small"))
    progress = ready(client)
    assert (progress.embedded, progress.notices) == (
        44,
        ("Passages that the model refused, and that were shortened: 1.",),
    )
    assert (best(client, PAINT), best(client, long)) == (key(PAINT), key(long))


def test_prefixes_are_sent_and_only_that_of_passages_changes_the_identity(serve, isolated):
    url, requests = serve(embeddings)
    lines = f'[embedding]\nurl = "{url}"\nmodel = "m"\nquery_prefix = "Ask\\nquery: "\npassage_prefix = "document: "'
    write_files(isolated, {"config.toml": lines})
    embedder = EndpointEmbedder(Settings.load().embedding)
    embedder.embed_passages(["a", "b"])
    embedder.embed_now("c", as_passage=False)
    sent = [json.loads(request.body)["input"] for request in requests[1:]]
    assert sent == [["document: a", "document: b"], ["Ask\nquery: c"]]
    plain = EndpointEmbedder(Endpoint(url, "m")).identity
    assert embedder.identity != plain == EndpointEmbedder(Endpoint(url, "m", query_prefix="query: ")).identity


def test_a_credential_in_a_question_is_not_sent(serve):
    url, requests = serve(embeddings)
    EndpointEmbedder(Endpoint(url, "small")).embed_now("cannot reach db://ann:sesame@db", as_passage=False)
    assert json.loads(requests[-1].body)["input"] == ["cannot reach db://ann:******@db"]
