"""An OpenAI-compatible server as the embedder."""

from typing import Any

import numpy as np

from repomap.base.settings import Endpoint
from repomap.semantic.models.embedder import MAX_TOKENS, ModelError, Vector, clean_text, identity_of, normalised
from repomap.semantic.remote import Remote, RemoteError

_MAX_CHARS = 4 * MAX_TOKENS - 12  # its tokenizer is unknown; this fits a context of 512 even at a token each
_QUESTION_SECONDS = 5.0
_PROBE = "Retry a failed request after a delay."


class EndpointEmbedder:
    backend = "endpoint"
    batch_size = 32

    def __init__(self, endpoint: Endpoint) -> None:
        self._remote = Remote(endpoint, "embedding")
        self._model = endpoint.model
        self._width = 0
        # Some servers ignore the name and run whatever they have loaded, so a known text's vector tells models apart.
        probe = self._request([_PROBE])[0]
        self._width = len(probe)
        self.identity = identity_of("endpoint", endpoint.model, str(self._width), str((probe[:16] > 0).tolist()))

    def embed_now(self, text: str, as_passage: bool) -> Vector:
        vector: Vector = self._request([text], _QUESTION_SECONDS)[0]
        return vector

    def embed_passages(self, texts: list[str]) -> Vector:
        return self._request(texts).astype(np.float16)

    def _request(self, texts: list[str], timeout: float | None = None) -> Vector:
        body = {"model": self._model, "input": [clean_text(text)[:_MAX_CHARS] or "." for text in texts]}
        try:
            return self._remote.request("/embeddings", body, lambda reply: self._read(reply, len(texts)), timeout)
        except RemoteError as error:
            raise ModelError(f"The embedding server at {self._remote.address} {error}.") from error

    def _read(self, reply: Any, count: int) -> Vector:
        rows = sorted(reply["data"], key=lambda row: row.get("index", 0))
        matrix = np.array([row["embedding"] for row in rows], np.float32)
        if matrix.shape != (count, self._width or matrix.shape[1]) or not matrix.size or not np.isfinite(matrix).all():
            raise ValueError("not one vector for each text")
        return normalised(matrix)
