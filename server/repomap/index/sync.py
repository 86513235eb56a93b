"""Make the index equal to a listing of the files."""

import sqlite3
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

from repomap import languages
from repomap.files import skips
from repomap.files.tree import Listing, parent_of
from repomap.index import writing
from repomap.index.analysis import role_for
from repomap.index.database import mark_changed, mark_partial, read_meta
from repomap.index.parse_pool import run_jobs
from repomap.index.parse_worker import ParseJob

# Readers see a first build grow. Commits cost time, so they become rarer.
_FIRST_COMMIT_SECONDS = 1.0
_RAREST_COMMIT_SECONDS = 10.0
_MANY_FILES = 1_000  # a smaller build is soon done, and its vectors should not wait for a second pass

OnProgress = Callable[[int, int], None]


def apply_listing(
    database: sqlite3.Connection,
    root: Path,
    listing: Listing,
    *,
    cwd: Path,
    processes: int,
    on_progress: OnProgress,
    words_first: bool,
) -> None:
    """Make the index match `listing`, under the write lock. Commits hold whole files, so a later sync can go on.

    With `words_first`, a large first build leaves its passages and translations to `late_rows.py`.
    """
    known, was_partial = _entries(database, listing.scope), bool(read_meta(database, "partial"))
    with_late_rows = not (words_first and was_partial and len(listing.candidates) >= _MANY_FILES)
    was_indexed = {path for path, entry in known.items() if not entry[2]}
    jobs = []
    is_treated_anew = False
    for candidate in listing.candidates:
        stamp, treatment, _, digest = known.pop(candidate.path, ("", 0, "", ""))
        if (stamp, treatment) != (candidate.stamp, candidate.treatment):
            is_treated_anew |= bool(digest) and treatment != candidate.treatment
            known_digest = digest if treatment == candidate.treatment else ""
            jobs.append(ParseJob(candidate, known_digest, with_late_rows=with_late_rows))
    new_skips = {path: why for path, why in listing.skipped.items() if known.pop(path, ("", 0, ""))[2] != why}
    if not (jobs or new_skips or known or was_partial):
        return

    database.execute("BEGIN IMMEDIATE")
    for path in known:
        writing.remove(database, path)
    for path, reason in new_skips.items():
        writing.store_skip(database, path, reason)
    changed = bool(known or new_skips)
    secrets = {path for path, reason in new_skips.items() if reason == skips.SECRET}

    jobs.sort(key=_order)
    done = 0
    started = committed = time.monotonic()
    on_progress(done, len(jobs))
    with closing(run_jobs(root, jobs, cwd=cwd, processes=processes)) as batches:
        for outcomes in batches:
            for outcome in outcomes:
                changed |= writing.store(database, outcome)
            secrets.update(outcome.candidate.path for outcome in outcomes if outcome.skip == skips.SECRET)
            done += len(outcomes)
            on_progress(done, len(jobs))
            interval = min(max(_FIRST_COMMIT_SECONDS, committed - started), _RAREST_COMMIT_SECONDS)
            if time.monotonic() - committed > interval:
                _commit(database, changed, is_partial=True)
                database.execute("BEGIN IMMEDIATE")
                changed, was_partial, committed = False, True, time.monotonic()
    if not with_late_rows:
        database.execute("PRAGMA wal_autocheckpoint = 0")  # that too can wait until the first answer is out
    _commit(database, changed or was_partial, is_partial=False)
    # A file that has left the user's `not_secrets` is treated anew, and its credentials were stored in the clear.
    if is_treated_anew or secrets & was_indexed or any(path.endswith("/") for path in secrets if was_indexed):
        _erase_traces(database)


def _entries(database: sqlite3.Connection, folders: set[str] | None) -> dict[str, list[Any]]:
    """Return the stamp, treatment, skip and digest of what lies directly in `folders`, or anywhere for None."""
    query = "SELECT path, stamp, treatment, skip, coalesce(digest, '') FROM entries LEFT JOIN files USING (path)"
    rows: Iterable[Any]
    if folders is None or "" in folders:
        rows = database.execute(query)
    else:
        below = f"{query} WHERE path > ? AND path < ?"  # "0" follows "/"
        rows = (row for folder in folders for row in database.execute(below, (f"{folder}/", f"{folder}0")))
    return {path: rest for path, *rest in rows if folders is None or parent_of(path) in folders}


def _order(job: ParseJob) -> tuple[bool, str]:
    """Return a sort key that puts implementation first: for early questions, and as FTS5 flushes when ids fall."""
    path = job.candidate.path
    return (job.candidate.role or role_for(path, languages.detect(path, ""))) != "code", path


def _commit(database: sqlite3.Connection, changed: bool, *, is_partial: bool) -> None:
    mark_partial(database, is_partial)
    if changed:
        mark_changed(database)
    database.execute("COMMIT")


def _erase_traces(database: sqlite3.Connection) -> None:
    """Purge deleted text, which stays in FTS5's segments until a merge and in the log until it is truncated."""
    database.executescript("BEGIN; DELETE FROM steps; DELETE FROM edges;")  # they hold names and strings of the text
    _commit(database, True, is_partial=False)
    database.execute("INSERT INTO words (words) VALUES ('optimize')")
    database.execute("PRAGMA busy_timeout = 1000")
    database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
