"""The workspace's commits: which files the earlier changes with a given subject touched."""

from repomap.history.client import History
from repomap.history.store import files_of_similar_commits

__all__ = ["History", "files_of_similar_commits"]
