"""The worker's vectors, searched exactly and in this process, so that many stored indexes need no worker."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import TypeVar

import numpy as np

from repomap import Settings
from repomap.files.reading import digest_of
from repomap.index.passages import passage_keys, passage_texts
from repomap.semantic.kept import KeptVectors
from repomap.semantic.models.embedder import Embedder, Vector
from repomap.semantic.models.model import Model
from repomap.semantic.scheduler import Scheduler
from repomap.semantic.worker.sentences import Sentences

T = TypeVar("T")


class ExactVectors:
    """Answers as the worker does, for the index last given to `load`. No worker may be running on `cache`."""

    def __init__(self, cache: Path, *, by_table: bool = True) -> None:
        """Without `by_table`, each passage goes through the model."""
        model = Model(Settings().model, cache, Scheduler(2), KeptVectors(cache, "texts"), by_table=by_table)
        model.load()
        while (embedder := model.await_embedder()) is None:
            pass
        self._embedder: Embedder = embedder
        self._texts = model.texts
        self._kept = KeptVectors(cache)
        self._rows: dict[str, int] = {}
        self._matrix = np.zeros((0, 0))

    def load(self, index: Path) -> None:
        keys, identity = passage_keys(index), self._embedder.identity
        vectors = self._kept.get(identity, keys)
        missing = [key for key in keys if key not in vectors]
        for start in range(0, len(missing), 500):
            texts = passage_texts(index, missing[start : start + 500])
            computed = dict(zip(texts, self._embedder.embed_passages(list(texts.values())), strict=True))
            self._kept.put(identity, computed)
            vectors |= computed
        self._rows = {key: row for row, key in enumerate(vectors)}
        self._matrix = np.array(list(vectors.values()), np.float32)
        self._sentences = Sentences(index)
        list(self._sentences.update(self._texts))

    def nearest(
        self, text: str, limit: int, *, among: Sequence[str] | None = None, as_passage: bool = False
    ) -> Future[list[tuple[str, float]]]:
        keys = list(self._rows) if among is None else among
        cosines = self.similarities(text, keys, as_passage=as_passage).result()
        return _done(sorted(cosines.items(), key=lambda pair: -pair[1])[:limit])

    def nearest_sentences(self, text: str, limit: int) -> Future[dict[str, float]]:
        return _done(dict(self._sentences.nearest(self._question(text), limit)))

    def similarities(
        self, text: str, keys: Sequence[str], unsaved: Mapping[str, str] | None = None, *, as_passage: bool = False
    ) -> Future[dict[str, float]]:
        vector = self._embedder.embed_now(text, as_passage) if as_passage else self._question(text)
        cosines = (self._matrix @ vector).tolist()
        found = {key: cosines[self._rows[key]] for key in keys if key in self._rows}
        return _done(
            found | {key: float(self._embedder.embed_now(each, True) @ vector) for key, each in (unsaved or {}).items()}
        )

    def _question(self, text: str) -> Vector:
        identity, key = self._embedder.identity, digest_of(f"question: {text}")
        if not (kept := self._kept.get(identity, [key])):
            self._kept.put(identity, {key: self._embedder.embed_now(text, as_passage=False)})
            kept = self._kept.get(identity, [key])
        return kept[key].astype(np.float32)


def _done(value: T) -> Future[T]:
    future: Future[T] = Future()
    future.set_result(value)
    return future
