"""The requests for the map, the outline, context slices and explanations."""

from repomap.api.facade import RepoMap
from repomap.base.checks import checked_text
from repomap.context.results import ContextSlice, Explanation
from repomap.lsp.params import Handler, Params


def explain(repo: RepoMap, params: Params) -> Explanation:
    options = params.options("limit", "path", "language", "wait", "wordsOnly", "hints")
    token = checked_text("progressToken", params.values.get("progressToken", ""))

    def report(**part: object) -> None:
        if token and (params.chat or repo.settings.chat):
            params.notify("repomap/explaining", {"token": token, **part})

    options |= {"on_hits": lambda answer: report(answer=answer), "on_text": lambda text: report(text=text)}
    return repo.explain(params.required("query"), chat=params.chat, **options)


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
