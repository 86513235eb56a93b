"""The requests about the graph."""

from typing import Any

from repomap.api.facade import RepoMap
from repomap.api.graph_answers import Cursor
from repomap.base.errors import InvalidRequestError
from repomap.graph.diagram import Diagram
from repomap.graph.entries import Entries
from repomap.graph.history import History
from repomap.graph.impact import Impact
from repomap.graph.listing import Graph
from repomap.graph.paths import Chain
from repomap.graph.references import References
from repomap.graph.trace import Trace
from repomap.lsp.params import Handler, Params


def graph(repo: RepoMap, params: Params) -> Graph:
    return repo.graph(**params.options("unresolved"))


def diagram(repo: RepoMap, params: Params) -> Diagram:
    return repo.diagram(**params.options("depth", "focus", "tests", "typeOnly"))


def impact(repo: RepoMap, params: Params) -> Impact:
    options = params.options("depth", "seconds", "tests")
    if "diff" not in params.values:
        return repo.impact(target_in(params), **options)
    if "target" in params.values:
        raise InvalidRequestError("Give `target` or `diff`, not both.")
    return repo.impact_of_changes(params.values["diff"], **options)


def history(repo: RepoMap, params: Params) -> History:
    return repo.history(target_in(params), **params.options("limit"))


def path(repo: RepoMap, params: Params) -> Chain:
    return repo.path(params.required("from"), params.required("to"))


def references(repo: RepoMap, params: Params) -> References:
    return repo.references(target_in(params), **params.options("seconds"))


def entries(repo: RepoMap, params: Params) -> Entries:
    return repo.entries(**params.options("query", "kind"))


def trace(repo: RepoMap, params: Params) -> Trace:
    return repo.trace(target_in(params, "from"), **params.options("to", "callers", "depth"))


def target_in(params: Params, key: str = "target") -> Any:
    if key in params.values or params.file is None:
        return params.required(key)
    position = params.position
    return Cursor(params.file, *position, params.encoding) if position else params.file


REQUESTS: dict[str, Handler] = {
    "repomap/entries": entries,
    "repomap/trace": trace,
    "repomap/graph": graph,
    "repomap/history": history,
    "repomap/impact": impact,
    "repomap/path": path,
    "repomap/references": references,
}
COMMANDS: dict[str, Handler] = {"repomap.diagram": diagram}
