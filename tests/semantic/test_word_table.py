import sqlite3
from contextlib import closing

import numpy as np
import pytest

from repomap.base.settings import Endpoint
from repomap.files.roles import DESCRIPTIONS_FILE
from repomap.semantic import SemanticClient, stop_worker
from repomap.semantic.kept import KeptVectors
from repomap.semantic.models.folders import model_folder, table_folder
from repomap.semantic.models.model import Model
from repomap.semantic.scheduler import Scheduler
from semantic.passage_index import LOGIN, LOGIN_QUESTION, PAINT, RETRY, TEXTS, functions, key, ready, write_index
from support import write_files


@pytest.fixture
def load(settings):
    store = KeptVectors(settings.cache_dir, "texts")

    def load(*, by_table=True):
        model = Model(settings.model, settings.cache_dir, Scheduler(2), store, by_table=by_table)
        model.load()
        while not model.await_embedder():
            pass
        return model

    yield load
    store.close()


def kept_texts(settings):
    stop_worker(settings)
    with closing(sqlite3.connect(settings.cache_dir / "vectors" / "texts-v1.sqlite")) as database:
        return set(database.execute("SELECT id, used FROM vectors"))


def test_table_vectors_stand_in_for_the_models_own_under_another_identity(load):
    table, full = load().embedder, load(by_table=False).embedder
    cosines = table.embed_passages(list(TEXTS)).astype(np.float32) @ full.embed_passages(list(TEXTS)).T
    assert cosines.argmax(1).tolist() == [0, 1, 2]
    assert cosines.diagonal().min() > 0.88
    assert table.embed_now(LOGIN_QUESTION, False) @ full.embed_now(LOGIN_QUESTION, False) > 0.99
    assert table.identity != full.identity


def test_neither_a_word_nor_a_passage_depends_on_its_batch(load):
    model = load()
    words, real = ["retry", "password", "circle", "bcrypt", "größe", "404", "密码"], model.texts.model
    assert real._takes_batches
    assert np.array_equal(real.embed_passages(words), [real.embed_passages([word])[0] for word in words])
    texts = [*TEXTS, "", "():", "lone \ud800 surrogate", "many words " * 500, *functions(30)]
    alone = [model.embedder.embed_passages([text], keep=False)[0] for text in texts]
    assert np.array_equal(model.embedder.embed_passages(texts), alone)
    assert np.linalg.norm(np.array(alone, np.float32), axis=1) == pytest.approx(1, abs=1e-3)


def test_a_second_project_embeds_only_its_new_words(connect, settings, tmp_path):
    ready(connect(["check password", "draw circle"]))
    first = kept_texts(settings)
    assert ready(connect(["drawPassword", "check_square"], root=tmp_path / "second")).computed == 2
    assert (len(first), len(kept_texts(settings) - first)) == (4, 1)


def test_the_oldest_words_go_when_there_are_too_many(tmp_path):
    with closing(KeptVectors(tmp_path, "texts")) as store:
        keys = [key(text) for text in functions(30)]
        for each in keys:
            store.put("aa", {each: np.ones(4)})
        store.trim(29)
        assert len(store.get("aa", keys)) == 30, "a little over is left alone"
        store.trim(10)
        assert store.get("aa", keys).keys() == set(keys[-10:])


def test_a_damaged_table_is_fitted_again_to_the_same_matrix_without_compiling(load, settings):
    identity, folder = load().embedder.identity, table_folder(settings.cache_dir, settings.model)
    compiled = (model_folder(settings.cache_dir, settings.model) / "model.onnx").stat()
    (folder / "matrix.npy").write_bytes(bytes((folder / "matrix.npy").stat().st_size))
    assert load().embedder.identity == identity
    assert (model_folder(settings.cache_dir, settings.model) / "model.onnx").stat().st_mtime_ns == compiled.st_mtime_ns


def test_an_unsaved_passage_has_the_vector_that_it_will_have_when_saved_and_leaves_no_trace(connect, settings, root):
    ready(connect([RETRY, PAINT]))
    before = kept_texts(settings)
    ready(client := connect())
    unsaved = client.similarities(LOGIN_QUESTION, [key(RETRY)], {key(LOGIN): LOGIN}).result()
    assert kept_texts(settings) == before

    write_index(settings, root, TEXTS)
    ready(client := connect())
    assert unsaved == client.similarities(LOGIN_QUESTION, [key(RETRY), key(LOGIN)]).result()
    assert unsaved[key(LOGIN)] > unsaved[key(RETRY)]


def test_an_embedding_server_is_sent_no_unsaved_passage(connect, serve):
    url, requests = serve(lambda _: (200, {"data": [{"embedding": [1.0, 0.0]}]}))
    ready(client := connect([RETRY], embedding=Endpoint(url, "any")))
    assert client.similarities(LOGIN_QUESTION, [key(RETRY)], {key(LOGIN): LOGIN}).result().keys() == {key(RETRY)}
    assert not [request for request in requests if b"bcrypt" in request.body]


def test_descriptions_go_through_the_model_and_follow_their_file(open_repo, settings, root, load):
    def describe(*sentences):
        write_files(root, {DESCRIPTIONS_FILE: "".join(f"a.py\tf\t00000000\t{each}\n" for each in sentences)})
        repo.index()
        ready(client)
        return client.nearest_sentences("how are customers told that their payment method expires", 2).result()

    warns, books, prints = "Warns before a card runs out.", "Stops two people booking one room.", "Prints a label."
    repo = open_repo({"a.py": "def f(): ..."})
    with closing(SemanticClient(settings, root, finish=False)) as client:
        assert describe() == {}
        found = describe(books, warns, prints)
        assert (next(iter(found)), len(found)) == (warns, 2)
        assert describe(books).keys() == {books}
    model = load(by_table=False).embedder
    question = model.embed_now("how are customers told that their payment method expires", False)
    assert found[warns] == pytest.approx(float(model.embed_now(warns, True) @ question), abs=0.01)


def test_similar_ranks_an_unsaved_definition_as_it_does_a_saved_one(open_repo, settings):
    def ranked():
        return [hit.symbol for hit in repo.similar("login.py", 1).hits]

    twin = "def verify_credentials(account, secret):\n    return argon.verify(secret, account.hash)\n"
    same_words = "def hash_table(secret, verify):\n    return Buckets(rows, columns, secret, verify).resize()\n"
    repo = open_repo({"login.py": LOGIN, "paint.py": PAINT, "retry.py": RETRY, "a.py": same_words, "b.py": twin})
    repo.index()
    saved = ranked()
    repo.set_buffer("b.py", twin + "\n")
    assert ranked() == saved
    repo.set_buffer("b.py", twin.replace("argon", "scrypt"))
    assert ranked()[0] == saved[0] == "verify_credentials"
