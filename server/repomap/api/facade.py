"""RepoMap: every capability on one object."""

from repomap.api.orienting import Orienting


class RepoMap(Orienting):
    """An open workspace. Use it as a context manager; its methods may be called from several threads."""
