"""What the worker needs of a model, whatever runs it."""

import hashlib
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from repomap.base.errors import RepoMapError

MAX_TOKENS = 128
_MAX_CHARS = 32 * MAX_TOKENS  # spares tokenising what would be cut anyway

Vector = NDArray[np.floating[Any]]


class ModelError(RepoMapError):
    """The model cannot be had or run."""


class Embedder(Protocol):
    """A model that turns texts into vectors of length 1. Those of passages are 16-bit floats, as they are kept."""

    identity: str
    backend: str
    batch_size: int
    shortened: int  # how many passages it refused until they were cut

    def embed_now(self, text: str, as_passage: bool) -> Vector:
        """Return one text's vector at once, for a user who is waiting."""

    def embed_passages(self, texts: list[str], *, keep: bool = True) -> Vector:
        """Return a row for each text, computed at low priority. Without `keep`, nothing of them is stored."""


def identity_of(*parts: str) -> str:
    """Return a hash of all that decides a vector. It holds nothing of this machine, so that a team can share."""
    return hashlib.blake2b(ascii((MAX_TOKENS, *parts)).encode(), digest_size=8).hexdigest()


def clean_text(text: str) -> str:
    """Return the start of the text without lone surrogates, which tokenizers refuse."""
    return text[:_MAX_CHARS].encode(errors="replace").decode().strip()


def normalised(vectors: ArrayLike) -> Vector:
    array = np.nan_to_num(np.asarray(vectors, np.float32), posinf=0, neginf=0)
    unit: Vector = array / np.maximum(np.linalg.norm(array, axis=-1, keepdims=True), 1e-12)
    return unit
