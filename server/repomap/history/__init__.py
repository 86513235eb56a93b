"""The workspace's commits: those that shaped a file or a definition, and the files of those with a given subject."""

from repomap.history.client import CommitSearch
from repomap.history.store import files_of_similar_commits

__all__ = ["CommitSearch", "files_of_similar_commits"]
