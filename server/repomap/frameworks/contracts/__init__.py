"""Contracts between a client and its server: one module for each technology. Add a new one to TECHNOLOGIES.

A handler is an entry point of the kind `rpc`, under the name that its clients use. Generated code is not read.
"""

from collections.abc import Iterator

from repomap.frameworks.contracts.code import Code, code_of
from repomap.frameworks.contracts.electron import ELECTRON
from repomap.frameworks.contracts.graphql_clients import GRAPHQL_CLIENTS
from repomap.frameworks.contracts.graphql_servers import GRAPHQL_SERVERS
from repomap.frameworks.contracts.grpc_clients import GRPC_CLIENTS
from repomap.frameworks.contracts.grpc_servers import GRPC_SERVERS
from repomap.frameworks.contracts.nest_messages import NEST_MESSAGES
from repomap.frameworks.contracts.openapi import OPENAPI
from repomap.frameworks.contracts.signalr import SIGNALR
from repomap.frameworks.contracts.socket_io import SOCKET_IO
from repomap.frameworks.contracts.tauri import TAURI
from repomap.frameworks.contracts.technology import ClientCall, Technology
from repomap.frameworks.contracts.trpc import TRPC_CLIENTS, TRPC_ROUTERS
from repomap.frameworks.model import EntryPoint, Project

TECHNOLOGIES = (
    GRPC_SERVERS,
    GRPC_CLIENTS,
    GRAPHQL_SERVERS,
    GRAPHQL_CLIENTS,
    TRPC_ROUTERS,
    TRPC_CLIENTS,
    SOCKET_IO,
    ELECTRON,
    TAURI,
    SIGNALR,
    NEST_MESSAGES,
    OPENAPI,
)
_SERVERS = [each for each in TECHNOLOGIES if each.handlers]
_CLIENTS = [each for each in TECHNOLOGIES if each.calls]


def contract_handlers(project: Project, path: str) -> list[EntryPoint]:
    """Return the handlers that a file declares. Those of tests and examples serve no application."""
    used = _used_in(project, path, _SERVERS) if project.files[path].role == "code" else ()
    return list(dict.fromkeys(entry for each, code in used if each.handlers for entry in each.handlers(project, code)))


def client_calls(project: Project, path: str) -> list[ClientCall]:
    used = _used_in(project, path, _CLIENTS) if project.files[path].role in ("code", "test", "example") else ()
    calls = dict.fromkeys(call for each, code in used if each.calls for call in each.calls(project, code))
    # An OpenAPI file may be generated from a contract that the call is known to use.
    taken = {(call.line, call.column) for call in calls if call.contract}
    return [call for call in calls if not (call.request and (call.line, call.column) in taken)]


def _used_in(project: Project, path: str, technologies: list[Technology]) -> Iterator[tuple[Technology, Code]]:
    language = project.files[path].language
    if able := [each for each in technologies if language in each.marks]:
        code = code_of(project, path)
        yield from ((each, code) for each in able if any(mark in code.text for mark in each.marks[language]))
