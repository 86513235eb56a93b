import hashlib
import json
import re
import shutil
from pathlib import Path

import numpy as np
import psutil
import pytest

from repomap.base.settings import DEFAULT_MODEL
from repomap.semantic import worker_pid
from repomap.semantic.models import source
from repomap.semantic.models.compiled import CompiledEmbedder
from repomap.semantic.models.embedder import ModelError
from repomap.semantic.models.folders import model_folder
from repomap.semantic.models.manifest import Manifest, read_manifest
from repomap.semantic.models.original import encode, load_original
from repomap.semantic.scheduler import Scheduler
from semantic.passage_index import LOGIN, LOGIN_QUESTION, RETRY, TEXTS, answers, best, key, ready, settle

MODELS = [
    "sentence-transformers/all-MiniLM-L6-v2",
    "ibm-granite/granite-embedding-30m-english",
    "ibm-granite/granite-embedding-small-english-r2",
]


@pytest.fixture
def silent_hub(serve, settings, monkeypatch):
    url, requests = serve(lambda _: None)
    monkeypatch.setenv("HF_ENDPOINT", url)
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    return requests


def original_files(name=MODELS[0]):
    return source.locate(name, announce=print)


@pytest.mark.parametrize("name", MODELS)
def test_the_compiled_model_agrees_with_the_original(name, tmp_path):
    from repomap.semantic.models.compiler import compile_model

    texts = [*TEXTS, LOGIN_QUESTION, Path(json.__file__).read_text()]
    model = load_original(original_files(name), threads=1).to("cpu")
    expected = encode(model, texts, as_passage=True)
    compiled = CompiledEmbedder(tmp_path, compile_model(model, Manifest("", "", ""), tmp_path), Scheduler(1))
    assert np.sum(compiled.embed_passages(texts) * expected, axis=1).min() > 0.985


def test_damage_to_any_compiled_file_is_noticed(settings):
    folder = model_folder(settings.cache_dir, settings.model)
    files = list(folder.iterdir())
    assert len(files) == 3
    for file in files:
        sound = file.read_bytes()
        middle = len(sound) // 2
        for content in (
            sound[:middle],
            bytes(len(sound)),
            sound[:middle] + bytes([sound[middle] ^ 1]) + sound[middle + 1 :],
        ):
            file.write_bytes(content)
            assert read_manifest(folder) is None
        file.unlink()
        assert read_manifest(folder) is None
        file.write_bytes(sound)
        assert read_manifest(folder)


def test_a_damaged_model_is_compiled_again_without_the_hub_and_gives_the_same_vectors(connect, settings, request):
    original_files(settings.model)
    folder = model_folder(settings.cache_dir, settings.model)
    identity = read_manifest(folder).identity
    (folder / "model.onnx").write_bytes(b"")
    hub_requests = request.getfixturevalue("silent_hub")
    client = connect(TEXTS)
    assert "compiled again" in ready(client).notices[0]
    assert best(client, LOGIN_QUESTION) == key(LOGIN)
    assert (read_manifest(folder).identity, hub_requests) == (identity, [])
    assert not [mapped for mapped in psutil.Process(worker_pid(settings)).memory_maps() if "torch" in mapped.path]


def test_a_model_of_the_same_width_gets_its_own_vectors_and_uses_its_prompts(connect, tmp_path):
    folder = Path(shutil.copytree(original_files(), tmp_path / "model"))
    assert source.digest(folder) == source.digest(original_files())
    prompts = {"prompts": {"query": "a security question: ", "document": "security code: "}}
    (folder / "config_sentence_transformers.json").write_text(json.dumps(prompts))
    plain, prompted = connect(TEXTS), connect(model=str(folder))
    ready(plain)
    before = answers(plain)
    assert ready(prompted).computed == 3

    model = load_original(original_files(), threads=1)
    questions = encode(model, [f"a security question: {LOGIN_QUESTION}", LOGIN_QUESTION], as_passage=False)
    passages = encode(model, [f"security code: {RETRY}", RETRY], as_passage=False)
    errors = abs(questions @ passages.T - answers(prompted)[1][key(RETRY)])
    assert (errors < 0.02).tolist() == [[True, False], [False, False]], errors
    assert answers(plain) == before

    (folder / "model.safetensors").unlink()
    assert f"There is no model in {folder}" in settle(prompted).message


def test_a_model_that_cannot_be_compiled_runs_as_it_is(connect, tmp_path):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(original_files() / "tokenizer.json"))
    SentenceTransformer(modules=[StaticEmbedding(tokenizer, embedding_dim=64)], device="cpu").save(
        str(tmp_path / "static"), create_model_card=False
    )
    client = connect(TEXTS, model=str(tmp_path / "static"))
    progress = ready(client)
    assert progress.backend in ("torch-cpu", "cuda")
    assert progress.backend == "cuda" or "The original model runs" in progress.notices[0]
    assert best(client, LOGIN) == key(LOGIN)


def test_without_a_model_a_silent_hub_is_reported_with_the_remedy(connect, silent_hub, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    client = connect(TEXTS, model="someone/uncached")
    progress = settle(client)
    assert progress.state == "degraded"
    assert "Cannot download someone/uncached" in progress.message
    assert "Set `model` in" in progress.message
    assert silent_hub
    assert client.nearest(LOGIN_QUESTION, 1).result() == []


def test_only_what_is_needed_is_downloaded_and_the_weights_last():
    listing = [
        *("model.safetensors", "pytorch_model.bin", "tf_model.h5", "onnx/model.onnx", "openvino/config.json"),
        *("modeling.py", "README.md", "config.json", "vocab.txt", "1_Pooling/config.json", "2_Dense/pytorch_model.bin"),
        *("data_config.json", "trainer_state.json", "eval_results.json"),
    ]
    needed = ["1_Pooling/config.json", "config.json", "vocab.txt", "2_Dense/pytorch_model.bin", "model.safetensors"]
    assert source._needed(listing) == needed


COMMIT = "c0ffee" * 6 + "abcd"
SHARDED = {
    "modules.json": b'[{"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"}]',
    "1_Pooling/config.json": b"{}",
    "config.json": b"{ }",
    "model.safetensors.index.json": b"{  }",
    "model-00001-of-00002.safetensors": b"one",
    "model-00002-of-00002.safetensors": b"two",
}


@pytest.fixture
def small_hub(serve, monkeypatch, tmp_path):
    """A hub with one model, whose files the test may change. A number in a file's place is the status it gets."""
    from huggingface_hub import constants

    def respond(request):
        if request.path.startswith("/api/models/"):
            return 200, {"id": "our/model", "sha": COMMIT, "siblings": [{"rfilename": name} for name in files]}
        content = files.get(request.path.partition("/resolve/")[2].partition("/")[2], 404)
        if isinstance(content, int):
            return content, b"", {"X-Repo-Commit": COMMIT, "X-Error-Code": "EntryNotFound" if content == 404 else ""}
        return 200, content, {"X-Repo-Commit": COMMIT, "ETag": hashlib.sha256(content).hexdigest()}

    files = dict(SHARDED)
    url, requests = serve(respond)
    monkeypatch.setattr(constants, "ENDPOINT", url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    return files, requests


@pytest.mark.parametrize("name", sorted(SHARDED.keys() - {"config.json"}))
def test_a_partly_cached_model_is_completed(small_hub, name):
    folder = original_files("our/model")
    (folder / name).unlink()
    assert (original_files("our/model") / name).read_bytes() == SHARDED[name]


def test_a_model_without_modules_is_downloaded_once(small_hub):
    files, requests = small_hub
    del files["modules.json"]
    folder = original_files("our/model")
    requests.clear()
    assert (original_files("our/model"), requests) == (folder, [])


def test_a_blocked_download_gives_its_cause(small_hub):
    small_hub[0]["model-00002-of-00002.safetensors"] = 403
    with pytest.raises(ModelError, match=r"Cannot download our/model \(.*403"):
        original_files("our/model")


def test_the_default_model_comes_at_a_fixed_revision(small_hub):
    original_files(DEFAULT_MODEL)
    assert all(re.search(r"/(revision|resolve)/[0-9a-f]{40}\b", request.path) for request in small_hub[1])
    assert len(small_hub[1]) > len(SHARDED)
