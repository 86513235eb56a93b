"""An OpenAI-compatible server as the embedder."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from repomap.base.settings import Endpoint
from repomap.files.masking import mask_prose
from repomap.semantic.models.embedder import MAX_TOKENS, ModelError, Vector, clean_text, identity_of, normalised
from repomap.semantic.remote import Remote, RemoteError

_MAX_CHARS = 4 * MAX_TOKENS - 12  # its tokenizer is unknown; most text of this length fits a context of 512
_QUESTION_SECONDS = 5.0
_PROBE = "Retry a failed request after a delay."
_INPUT_REFUSED = (400, 413, 422, 500)  # llama.cpp and Ollama answer 500 to a text that is too long


class EndpointEmbedder:
    backend = "endpoint"
    batch_size = 32

    def __init__(self, endpoint: Endpoint) -> None:
        self.shortened = 0
        self._remote = Remote(endpoint, "embedding")
        self._endpoint = endpoint
        self._width = 0
        # Some servers ignore the name and run whatever they have loaded, so a known text's vector tells models apart.
        with self._explaining():
            probe = self._request([_PROBE])[0]
        self._width = len(probe)
        signs, prefix = str((probe[:16] > 0).tolist()), filter(None, [endpoint.passage_prefix])
        self.identity = identity_of("endpoint", endpoint.model, str(self._width), signs, *prefix)

    def embed_now(self, text: str, as_passage: bool) -> Vector:
        prefix = self._endpoint.passage_prefix if as_passage else self._endpoint.query_prefix
        text = mask_prose(text)  # a pasted trace may hold credentials
        with self._explaining():
            vector: Vector = self._embed([clean_text(text)[:_MAX_CHARS]], prefix, _QUESTION_SECONDS)[0][0]
        return vector

    def embed_passages(self, texts: list[str], *, keep: bool = True) -> Vector:
        texts = [clean_text(text)[:_MAX_CHARS] for text in texts]
        with self._explaining():
            vectors, shortened = self._embed(texts, self._endpoint.passage_prefix, None)
        self.shortened += shortened
        return vectors.astype(np.float16)

    def _embed(self, texts: list[str], prefix: str, timeout: float | None) -> tuple[Vector, int]:
        """Return the vectors, and the number of texts that were shortened. What the server refuses is halved."""
        try:
            return self._request([prefix + (text or ".") for text in texts], timeout), 0
        except RemoteError as error:
            if error.status not in _INPUT_REFUSED or not any(texts):
                raise
        self._request([_PROBE], timeout)  # raises if the fault is the server's, not the texts'
        if len(texts) == 1:
            return self._embed([texts[0][: len(texts[0]) // 2]], prefix, timeout)[0], 1
        halves = [self._embed(half, prefix, timeout) for half in (texts[: len(texts) // 2], texts[len(texts) // 2 :])]
        return np.concatenate([vectors for vectors, _ in halves]), sum(count for _, count in halves)

    def _request(self, texts: list[str], timeout: float | None = None) -> Vector:
        body = {"model": self._endpoint.model, "input": texts}
        return self._remote.request("/embeddings", body, lambda reply: self._read(reply, len(texts)), timeout)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except RemoteError as error:
            raise ModelError(f"The embedding server at {self._remote.address} {error}.") from error

    def _read(self, reply: Any, count: int) -> Vector:
        rows = sorted(reply["data"], key=lambda row: row.get("index", 0))
        matrix = np.array([row["embedding"] for row in rows], np.float32)
        if matrix.shape != (count, self._width or matrix.shape[1]) or not matrix.size or not np.isfinite(matrix).all():
            raise ValueError("not one vector for each text")
        return normalised(matrix)
