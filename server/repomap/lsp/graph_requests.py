"""The requests about the graph."""

from repomap.lsp.params import Handler

REQUESTS: dict[str, Handler] = {}
COMMANDS: dict[str, Handler] = {}
