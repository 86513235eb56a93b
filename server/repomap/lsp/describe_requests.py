"""The requests that check, import and write descriptions."""

from repomap.api.facade import RepoMap
from repomap.base.checks import checked_text
from repomap.descriptions.results import Descriptions
from repomap.lsp.params import Handler, Params


def describe(repo: RepoMap, params: Params) -> Descriptions:
    token = checked_text("progressToken", params.values.get("progressToken", ""))

    def report(done: int, total: int) -> None:
        if token:
            params.notify("repomap/describing", {"token": token, "done": done, "total": total})

    options = params.options("rows", "check", "prune", "limit", "path", "dryRun")
    return repo.describe(chat=params.chat, on_written=report, **options)


REQUESTS: dict[str, Handler] = {
    "repomap/describe": describe,
    "repomap/undescribed": lambda repo, params: repo.undescribed(**params.options("limit", "path")),
}
