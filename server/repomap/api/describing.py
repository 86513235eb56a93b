"""Check, import and write a workspace's descriptions. Only saved code is described."""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from repomap.api.session import Session
from repomap.base.errors import RepoMapError
from repomap.base.settings import Endpoint
from repomap.context.chat import no_chat_model
from repomap.context.describing.choosing import undescribed
from repomap.context.describing.prompting import batches_of, rows_for
from repomap.context.describing.showing import Piece, pieces_of
from repomap.context.describing.wording import plan_for, summary_of
from repomap.context.hinting import description_of
from repomap.context.results import ChatError, ChatModel
from repomap.descriptions import store
from repomap.descriptions.importing import read_rows
from repomap.descriptions.results import Descriptions, SendingPlan, Undescribed
from repomap.descriptions.rows import Row
from repomap.descriptions.survey import survey
from repomap.files.roles import DESCRIPTIONS_FILE
from repomap.index.snapshot import Snapshot
from repomap.search.scope import scope_of

T = TypeVar("T")

_MOST_USELESS_REPLIES = 3  # in a row. Then no more code is sent


def check(session: Session, **outcome: object) -> Descriptions:
    """Return the state of the file, with the fields of `outcome`."""
    surveyed = _of_saved_files(session, lambda snapshot: survey(snapshot, store.read_table(session.root)))
    result = dataclasses.replace(surveyed, **outcome)  # type: ignore[arg-type]
    return dataclasses.replace(result, summary=summary_of(result))


def prune(session: Session) -> Descriptions:
    return check(session, pruned=_store(session, (), prune=True))


def import_rows(session: Session, text: str) -> Descriptions:
    rows, bad_rows = _of_saved_files(
        session,
        lambda snapshot: read_rows(snapshot, text, session.relative),
        lambda both: [row.path for row in both[0]],
    )
    if rows:
        _store(session, rows)
    return check(session, written=len(set(rows)), bad_rows=tuple(bad_rows))


def wanted(session: Session, limit: int, paths: tuple[str, ...]) -> Undescribed:
    pieces, left = _next_pieces(session, limit, paths)
    return Undescribed(tuple(piece.wanted for piece in pieces), left)


def write(
    session: Session,
    chat: Endpoint | ChatModel | None,
    limit: int,
    paths: tuple[str, ...],
    *,
    dry_run: bool,
    on_plan: Callable[[SendingPlan], object],
    on_written: Callable[[int, int], object],
) -> Descriptions:
    """Have the model describe the next `limit` subjects. Each reply is stored at once, so a later run goes on."""
    if chat is None:
        raise RepoMapError(f"{no_chat_model()} An agent can write descriptions through MCP, and --from imports them.")
    pieces, left = _next_pieces(session, limit, paths)
    batches, project = batches_of(pieces), session.answer(description_of)
    on_plan(plan := plan_for(chat, pieces, len(batches), left))
    done = written = useless = 0
    failure = ""
    for batch in () if dry_run else batches:
        on_written(done, len(pieces))
        rows: list[Row] = []
        try:
            rows.extend(rows_for(batch, project, chat))  # keeps what came before a failure
        except ChatError as error:
            failure = str(error)
        if rows:
            _store(session, rows)
        done, written, useless = done + len(batch), written + len(rows), 0 if rows else useless + 1
        if useless == min(_MOST_USELESS_REPLIES, len(batches)):
            failure = failure or "The chat model's replies hold no numbered sentences. Try a larger model."
        if failure:
            break
    skipped = 0 if failure else done - written
    return check(session, written=written, unanswered=skipped, plan=plan, failure=failure)


def _next_pieces(session: Session, limit: int, paths: tuple[str, ...]) -> tuple[list[Piece], int]:
    """Return the pieces of the next subjects, and how many subjects are left after those."""
    inside = f"{session.root.as_posix()}/"
    patterns = tuple(f"{path}/".removeprefix(inside)[:-1] for path in paths)

    def compute(snapshot: Snapshot) -> tuple[list[Piece], int]:
        if (scope := scope_of(snapshot, patterns, ())).paths == frozenset():
            raise RepoMapError(f"No indexed file matches {', '.join(paths)}.")
        subjects = undescribed(snapshot, store.read_table(session.root).rows, scope)
        return [piece for each in subjects[:limit] for piece in pieces_of(snapshot, each)], len(subjects[limit:])

    return _of_saved_files(session, compute, lambda both: [piece.subject.path for piece in both[0]], needs_edges=True)


def _store(session: Session, rows: Sequence[Row], *, prune: bool = False) -> int:
    lock_file = session.index.folder / "descriptions.lock"
    pruned = _of_saved_files(session, lambda view: store.update(session.root, lock_file, view, rows, prune=prune))
    if session.updater:
        session.updater.notice([DESCRIPTIONS_FILE])
    return pruned


def _of_saved_files(
    session: Session,
    compute: Callable[[Snapshot], T],
    cited: Callable[[T], Iterable[str]] = lambda _: (),
    *,
    needs_edges: bool = False,
) -> T:
    def without_buffers(snapshot: Snapshot) -> T:
        with snapshot.saved_only(without=None) as saved:
            return compute(saved)

    return session.answer(without_buffers, cited, needs_edges=needs_edges)
