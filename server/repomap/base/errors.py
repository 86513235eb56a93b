"""Errors whose message is meant for the user: each names the cause and, where there is one, the remedy."""


class RepoMapError(Exception):
    """Anything that repomap refuses or cannot do."""


class InvalidRequestError(RepoMapError, ValueError):
    """An argument of the wrong type, or past a limit. The message names it."""


class UnknownTargetError(RepoMapError, LookupError):
    """A file, folder, symbol or ID that is not in the index, or is there more than once."""


class WorkspaceError(RepoMapError):
    """A folder that cannot be indexed."""


class CacheError(RepoMapError):
    """The cache folder cannot be used: it is full, read-only or someone else's."""
