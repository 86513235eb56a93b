"""A Chroma server as a team's store of vectors: one collection for each model, holding hashes and vectors only.

It speaks Chroma's HTTP API directly, since Chroma's own client has no timeout.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self, TypeVar
from urllib.parse import quote

import numpy as np

from repomap.base.errors import RepoMapError
from repomap.base.settings import Endpoint
from repomap.semantic.models.embedder import Vector
from repomap.semantic.remote import Remote, RemoteError

_BATCH = 250  # hosted Chroma takes, and returns, at most 300 records
_T = TypeVar("_T")


class TeamError(RepoMapError):
    """The team store cannot be used."""


class TeamStore:
    def __init__(self, endpoint: Endpoint, model: str) -> None:
        self._remote = Remote(endpoint, "team", token_header="X-Chroma-Token")
        self._name = f"repomap-v1-{model}"
        self._path = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        self._remote.close()
        if isinstance(error, RemoteError):
            raise TeamError(f"The team store at {self._remote.address} {error}.") from error

    def download(self, pages: Iterable[list[str]]) -> Iterator[dict[str, Vector]]:
        """Yield the stored vectors of each page, fetching the next while the caller handles this one."""
        if not self._find(create=False):
            return
        with ThreadPoolExecutor(1, "team") as fetcher:
            ahead = None
            for page in pages:
                current, ahead = ahead, fetcher.submit(self._vectors, page)
                if current:
                    yield current.result()
            if ahead:
                yield ahead.result()

    def missing(self, keys: list[str]) -> list[str]:
        self._find(create=True)
        present = self._get(keys, [], lambda reply: dict.fromkeys(reply["ids"]))
        return [key for key in keys if key not in present]

    def upload(self, vectors: dict[str, Vector]) -> int:
        for batch in pages_of(list(vectors), _BATCH):
            embeddings = np.array([vectors[key] for key in batch], np.float32)
            self._remote.request(f"{self._path}/upsert", {"ids": batch, "embeddings": embeddings}, bool)
        return len(vectors)

    def _find(self, create: bool) -> bool:
        if not self._path:
            collections = self._remote.request("/api/v2/auth/identity", None, _collections_path)
            if create:
                body = {"name": self._name, "get_or_create": True}
                identifier = self._remote.request(collections, body, _identifier)
            else:
                try:
                    identifier = self._remote.request(f"{collections}/{self._name}", None, _identifier)
                except RemoteError as error:
                    if error.status == 404:
                        return False
                    raise
            self._path = f"{collections}/{identifier}"
        return True

    def _vectors(self, keys: list[str]) -> dict[str, Vector]:
        found = self._get(keys, ["embeddings"], _unit_vectors)
        return {key: found[key] for key in keys if key in found}

    def _get(self, keys: list[str], include: list[str], read: Callable[[Any], dict[str, _T]]) -> dict[str, _T]:
        found: dict[str, _T] = {}
        for batch in pages_of(keys, _BATCH):
            found |= self._remote.request(f"{self._path}/get", {"ids": batch, "include": include}, read)
        return found


def pages_of(keys: list[str], size: int) -> Iterator[list[str]]:
    return (keys[start : start + size] for start in range(0, len(keys), size))


def _collections_path(identity: Any) -> str:
    """Return the path of the collections, in the tenant and database that the token is bound to."""
    tenant = identity["tenant"] if identity["tenant"] not in (None, "*") else "default_tenant"
    databases = [name for name in identity["databases"] or () if name != "*"]
    database = databases[0] if len(databases) == 1 else "default_database"
    return f"/api/v2/tenants/{quote(tenant, safe='')}/databases/{quote(database, safe='')}/collections"


def _identifier(collection: Any) -> str:
    return quote(collection["id"], safe="")


def _unit_vectors(reply: Any) -> dict[str, Vector]:
    """Return the vectors of length 1. Any other is damaged, and is left to be computed here."""
    if not reply["ids"]:
        return {}
    matrix = np.array(reply["embeddings"], np.float32)
    sound = abs(np.linalg.norm(matrix, axis=1) - 1) < 0.01
    return {key: row.astype(np.float16) for key, row, keep in zip(reply["ids"], matrix, sound, strict=True) if keep}
