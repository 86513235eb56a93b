"""The diagram as a page for a browser."""

from repomap.api.facade import RepoMap
from repomap.lsp.graph_requests import diagram
from repomap.lsp.params import Handler, Params


def diagram_page(repo: RepoMap, params: Params) -> dict[str, str]:
    from repomap.graph.page import page_of

    return {"html": page_of(diagram(repo, params), repo.root.name)}


REQUESTS: dict[str, Handler] = {"repomap/diagramPage": diagram_page}
