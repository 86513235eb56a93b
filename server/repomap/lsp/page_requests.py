"""Pictures for a viewer: the diagram as data, and the diagram or a trace as a page for a browser."""

from repomap.api.facade import RepoMap
from repomap.lsp.graph_requests import target_in
from repomap.lsp.params import Handler, Params


def diagram_page(repo: RepoMap, params: Params) -> dict[str, str]:
    return {"html": repo.diagram_page(**params.options("depth", "focus", "tests", "typeOnly"))}


def trace_page(repo: RepoMap, params: Params) -> dict[str, str]:
    return {"html": repo.trace_page(target_in(params, "from"), **params.options("to", "callers", "depth"))}


REQUESTS: dict[str, Handler] = {
    "repomap/diagramPage": diagram_page,
    "repomap/tracePage": trace_page,
    "repomap/structure": lambda repo, params: repo.structure(),
}
