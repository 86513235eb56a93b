"""The services that the workspace's `.proto` files declare."""

import re
from typing import NamedTuple

from repomap.frameworks.contracts.spelling import folded
from repomap.frameworks.model import Project
from repomap.languages.workspace import closest

GRPC, CONNECT = "grpc", "connect"
_REQUEST = re.compile(r"\(\s*(?:stream\s+)?[\w.]*?(\w+)\s*\)")


class Method(NamedTuple):
    path: str
    name: str  # as in `Service.Method`
    request: str  # the name of its message

    @property
    def service(self) -> str:
        return self.name.partition(".")[0]


def methods_of(project: Project, service: str, near: str) -> dict[str, Method]:
    """Return the methods of the nearest services of a name, each under its own name, `folded`."""
    paths = closest(near, project.derived(_with_service, service))
    return {name: each for path in paths for name, each in project.derived(_methods_in, path, service).items()}


def services_with(project: Project, method: str) -> list[str]:
    found = project.definitions_named(method)
    return sorted(
        {name.partition(".")[0] for path, name, kind in found if kind == "method" and path.endswith(".proto")}
    )


def declaring(project: Project, method: str, near: str) -> list[str]:
    """Return the nearest files that declare a `Service.Method`."""
    found = project.definitions_named(method.rpartition(".")[2])
    return closest(near, sorted(path for path, name, _ in found if name == method and path.endswith(".proto")))


def _with_service(project: Project, service: str) -> list[str]:
    found = project.definitions_named(service)
    return sorted(path for path, _, kind in found if kind == "interface" and path.endswith(".proto"))


def _methods_in(project: Project, path: str, service: str) -> dict[str, Method]:
    lines, methods = project.text(path).split("\n"), {}
    for symbol in project.symbols(path):
        if symbol.qualified_name == f"{service}.{symbol.name}":
            request = _REQUEST.search(" ".join(lines[symbol.name_line - 1 : symbol.end_line]))
            methods[folded(symbol.name)] = Method(path, symbol.qualified_name, request[1] if request else "")
    return methods
