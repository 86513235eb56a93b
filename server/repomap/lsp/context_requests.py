"""The requests about the context."""

from repomap.lsp.params import Handler

REQUESTS: dict[str, Handler] = {}
