"""Search by meaning: the client of the shared worker that holds the model and Chroma.

Importing this is cheap. The `worker` and `models` packages run in other processes.
"""

from repomap.semantic.client import SemanticClient
from repomap.semantic.control import peek, release_workspace, stop_worker, worker_pid
from repomap.semantic.progress import EMBEDDING_DESCRIPTIONS, Progress

__all__ = [
    "EMBEDDING_DESCRIPTIONS",
    "Progress",
    "SemanticClient",
    "peek",
    "release_workspace",
    "stop_worker",
    "worker_pid",
]
