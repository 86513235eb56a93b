"""The requests about the graph."""

from repomap.api.facade import RepoMap
from repomap.graph.diagram import Diagram
from repomap.lsp.params import Handler, Params


def diagram(repo: RepoMap, params: Params) -> Diagram:
    return repo.diagram(**params.options("depth", "focus", "tests", "typeOnly"))


REQUESTS: dict[str, Handler] = {}
COMMANDS: dict[str, Handler] = {"repomap.diagram": diagram}
