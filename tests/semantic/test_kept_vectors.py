import random

import numpy as np
import pytest

from repomap.semantic import stop_worker
from repomap.semantic.kept import KeptVectors
from repomap.semantic.records import read_record, write_record
from semantic.passage_index import PAINT, TEXTS, functions, key, ready, write_index
from support import cache_holds

MODEL, OTHER_MODEL = "aa" * 8, "bb" * 8


def vectors_of(texts):
    return {key(text): np.random.default_rng(list(text.encode())).random(384).astype(np.float16) for text in texts}


@pytest.fixture
def kept(settings):
    kept = KeptVectors(settings.cache_dir)
    yield kept
    kept.close()


def test_models_do_not_share_vectors(kept):
    vectors = vectors_of(["a"])
    kept.put(MODEL, vectors)
    assert list(kept.get(MODEL, list(vectors))) == list(vectors)
    assert kept.get(OTHER_MODEL, list(vectors)) == {}


def test_damage_anywhere_loses_vectors_but_never_changes_one(kept, settings, root):
    vectors, chance = vectors_of(functions(20)), random.Random(7)
    folder = write_index(settings, root, functions(20))
    kept.register(folder, MODEL, 20)
    kept.put(MODEL, vectors)
    kept.close()
    (file,) = (settings.cache_dir / "vectors").iterdir()
    sound = file.read_bytes()
    variants = [b"", sound[:50], sound[: len(sound) // 2], bytes(len(sound))]
    for position in [*range(108), *chance.sample(range(len(sound)), 100)]:
        variants.append(sound[:position] + bytes([sound[position] ^ 1 << chance.randrange(8)]) + sound[position + 1 :])
    for content in variants:
        file.write_bytes(content)
        assert all((vector == vectors[its_key]).all() for its_key, vector in kept.get(MODEL, list(vectors)).items())
        kept.register(folder, MODEL, 20)
        kept.put(MODEL, vectors)
        kept.evict(folder.parent)
        kept.close()
    assert kept.repairs > 20


def test_the_longest_unused_go_first_and_no_live_one_goes(kept, settings, tmp_path):
    versions = [functions(1_000, version) for version in range(6)]
    for version, texts in enumerate(versions):
        folder = write_index(settings, tmp_path / ("busy" if version else "idle"), texts)
        kept.register(folder, MODEL, len(texts))
        kept.put(MODEL, vectors_of(texts))
        kept.evict(folder.parent)
    left = [len(kept.get(MODEL, [key(text) for text in texts])) for texts in versions]
    assert left == [1_000, 0, 0, 1_000, 1_000, 1_000]


@pytest.mark.parametrize("is_still_used", [True, False])
def test_vectors_from_before_masking_are_erased_unless_their_text_is_still_indexed(connect, settings, is_still_used):
    ready(connect(TEXTS))
    stop_worker(settings)
    (seal,) = settings.cache_dir.glob("workspaces/*/chroma-*/seal")
    write_record(seal, {name: value for name, value in read_record(seal).items() if name != "masked"})
    if not is_still_used:
        seal.parent.rename(seal.parent.with_name("chroma-v1-of-another-model"))
    assert ready(connect([text for text in TEXTS if text != PAINT])).computed == 0
    stop_worker(settings)
    (home,) = settings.cache_dir.glob("workspaces/*/chroma-*")
    assert not cache_holds(home, key(PAINT))
    assert ready(connect(TEXTS)).computed == 1
