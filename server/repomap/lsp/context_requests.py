"""The requests for the map, the outline, context slices and explanations."""

from repomap.api.facade import RepoMap
from repomap.context.results import ContextSlice, Explanation
from repomap.lsp.params import Handler, Params


def explain(repo: RepoMap, params: Params) -> Explanation:
    options = params.options("limit", "path", "language", "wait", "wordsOnly", "hints")
    return repo.explain(params.required("query"), **options)


def context(repo: RepoMap, params: Params) -> ContextSlice:
    subject = params.options("file", "module", "task")
    if not subject and "textDocument" in params.values:  # beside one of those, it only picks the workspace folder
        subject = {"file": params.file}
    return repo.context(**subject, **params.options("tier"))


REQUESTS: dict[str, Handler] = {
    "repomap/context": context,
    "repomap/explain": explain,
    "repomap/map": lambda repo, params: repo.map(**params.options("output")),
    "repomap/outline": lambda repo, params: repo.outline(**params.options("maxTokens", "focus")),
}
