"""The diagram for a viewer: as data, or as a page for a browser."""

from repomap.api.facade import RepoMap
from repomap.lsp.params import Handler, Params


def diagram_page(repo: RepoMap, params: Params) -> dict[str, str]:
    return {"html": repo.diagram_page(**params.options("depth", "focus", "tests", "typeOnly"))}


REQUESTS: dict[str, Handler] = {
    "repomap/diagramPage": diagram_page,
    "repomap/structure": lambda repo, params: repo.structure(),
}
