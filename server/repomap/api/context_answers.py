"""The map, context slices and explanations. What computes them is imported on first use, so that servers start fast."""

import contextlib
import dataclasses
import os
from collections.abc import Callable
from pathlib import Path

from repomap.api.edges import EdgeKeeper
from repomap.api.session import PathArgument, Session
from repomap.base.checks import checked_text
from repomap.base.errors import InvalidRequestError
from repomap.base.limits import MAX_QUESTION_CHARS
from repomap.base.settings import Endpoint
from repomap.context.results import ChatModel, ContextSlice, Explanation, Map, Tier
from repomap.files.ignores import IGNORED_BY_USER
from repomap.graph.targets import places_named
from repomap.graph.wording import listed
from repomap.index.snapshot import Snapshot
from repomap.index.workspace_index import WorkspaceIndex
from repomap.search.results import Answer


def repo_map(session: Session, output: str) -> Map:
    from repomap.context.map_file import read_map
    from repomap.context.repo_map import map_of

    root = session.root
    file = Path(os.path.realpath((root / output).parent), Path(output).name)
    if file.is_dir():
        raise InvalidRequestError(f"`output` must name a file, but {file} is a folder.")
    inside = file.relative_to(root).as_posix() if file.is_relative_to(root) else None

    def render(snapshot: Snapshot) -> tuple[str, list[str]]:
        return map_of(snapshot, inside), list(snapshot.stored.unparsed())

    def compute(snapshot: Snapshot) -> tuple[str, list[str]]:
        if IGNORED_BY_USER not in snapshot.skipped.values():
            return render(snapshot)
        with contextlib.closing(WorkspaceIndex(root, session.settings, personal=False)) as shared:
            shared.sync(None, session.report_progress)
            EdgeKeeper(shared, session.settings.threads, session.report_progress).prepare(
                waits=True, stores_little=True
            )
            return render(shared.snapshot())

    markdown, unparsed = session.graph_answer(compute)
    notices = []
    if unparsed:
        notices.append(f"The map lacks the imports of files that could not be parsed: {listed(unparsed)}.")
    if not inside:
        notices.append("Outside the workspace, the map's links will not open: they start at its top folder.")
    is_current = read_map(file) == markdown
    return Map(markdown, inside or str(file), file.as_uri(), os.path.lexists(file), is_current, " ".join(notices))


def context_slice(
    session: Session, file: PathArgument | None, module: PathArgument | None, task: str | None, tier: Tier
) -> ContextSlice:
    from repomap.context import slices
    from repomap.context.targets import module_named

    def compute(snapshot: Snapshot) -> tuple[ContextSlice, list[str]]:
        if file is not None:
            path = session.relative(file, "file")
            if path == "." or any(other.startswith(f"{path}/") for other in snapshot.files):
                raise InvalidRequestError(f"`file`: {path} is a folder. Give it as `module`.")
            subject = slices.of_file(snapshot, places_named(snapshot, path, session.relative)[0].path)
        elif module is not None:
            path = module_named(snapshot, session.relative(module, "module"))
            subject = (slices.of_file if path in snapshot.files else slices.of_module)(snapshot, path)
        else:
            return slices.slice_of(
                snapshot, slices.of_task(snapshot, checked_text("task", task, MAX_QUESTION_CHARS)), tier
            )
        return slices.slice_of(snapshot, subject, tier)

    return session.graph_answer(compute, lambda both: both[1])[0]


def explanation(
    session: Session, chat: Endpoint | ChatModel | None, query: str, found: Answer, on_text: Callable[[str], object]
) -> Explanation:
    """Return what the chat model makes of the hits, less the citations whose code changed meanwhile."""
    from repomap.context.excerpts import excerpts_of
    from repomap.context.explanation import explanation_of

    paths = [hit.path for hit in found.hits] if chat else []
    excerpts = session.answer(lambda view: excerpts_of(view, found.hits), lambda _: paths, 0) if paths else []
    result = explanation_of(query, found, excerpts, chat, on_text)
    if not result.citations:
        return result
    # A model can take a minute, in which a file may change.
    current = session.answer(lambda view: excerpts_of(view, found.hits), lambda _: paths, 0)
    intact = {(excerpt.hit.path, excerpt.start_line) for excerpt in current if excerpt in excerpts}
    citations = tuple(citation for citation in result.citations if (citation.path, citation.start_line) in intact)
    if citations == result.citations:
        return result
    notice = f"{result.notice} Cited code changed while the model answered; ask again.".strip()
    return dataclasses.replace(result, citations=citations, notice=notice)
