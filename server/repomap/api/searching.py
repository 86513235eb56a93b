"""Questions, code like this, and symbols."""

import contextlib
import dataclasses
import sqlite3
import threading
import time
from collections.abc import Callable, Sequence

from repomap.api.indexing import EMPTY, Indexing, embedded_count
from repomap.api.session import PathArgument
from repomap.api.status import Activity
from repomap.base.checks import checked_count, checked_flag, checked_text, checked_texts
from repomap.base.limits import MAX_HITS
from repomap.graph.users import main_users
from repomap.index.lookup import indexed_file
from repomap.index.snapshot import Snapshot
from repomap.search.question import without_filters
from repomap.search.results import Answer, Coverage, Hit, SymbolHit
from repomap.search.scope import Scope, scope_of
from repomap.search.similar import search_like
from repomap.search.symbols import find_symbols, prepare
from repomap.search.where import Findings, search
from repomap.semantic import Progress, SemanticClient, peek

Filter = str | Sequence[str] | None

_PATIENCE_SECONDS = 3.0  # then a server answers from what it has indexed so far
_WORKER_START_SECONDS = 15.0
_HITS_WITH_USERS = 3
_NEARLY_ALL = 0.98  # of the vectors: saving a file must not change what counts as absent
_QUIET_SECONDS = 0.5  # lets the first answer, or a burst of saves, go first


class Searching(Indexing):
    _preparing: threading.Timer | None = None

    def where(
        self, query: str, *, limit: int = 8, path: Filter = None, language: Filter = None, wait: bool = False
    ) -> Answer:
        """Where is this handled? Until the vectors are there it answers by words, unless told to `wait`."""
        query, limit = checked_text("query", query), checked_count("limit", limit, MAX_HITS)
        query, paths, languages = without_filters(query)
        paths, languages = paths + checked_texts("path", path), languages + checked_texts("language", language)

        def find(snapshot: Snapshot, scope: Scope) -> Findings:
            vectors = self._meaning.progress()
            model = vectors.model if vectors.embedded >= _NEARLY_ALL * vectors.total > 0 else ""
            return search(snapshot, self._meaning_once_indexed, query, limit, scope, model)

        return self._search(find, paths, languages, wait)

    def similar(
        self,
        file: PathArgument,
        line: int,
        *,
        limit: int = 8,
        path: Filter = None,
        language: Filter = None,
        wait: bool = False,
    ) -> Answer:
        """Code like the definition at `line` of `file`."""
        source, limit = self._relative(file, "file"), checked_count("limit", limit, MAX_HITS)

        def find(snapshot: Snapshot, scope: Scope) -> Findings:
            at = checked_count("line", line, indexed_file(snapshot, source).lines)
            return search_like(snapshot, self._meaning_once_indexed, source, at, limit, scope)

        return self._search(find, path, language, wait)

    def symbols(
        self, query: str = "", *, limit: int = 50, path: Filter = None, language: Filter = None
    ) -> tuple[SymbolHit, ...]:
        """Definitions by name, by an abbreviation such as `chkpass`, as `Class.member`, or by HTTP route."""
        query, limit = checked_text("query", query), checked_count("limit", limit, MAX_HITS)
        filters = checked_texts("path", path), checked_texts("language", language)
        return self._answer(
            lambda snapshot: tuple(find_symbols(snapshot, query, limit, self._scope(snapshot, *filters))),
            lambda hits: (hit.path for hit in hits),
            _PATIENCE_SECONDS,
        )

    def close(self) -> None:
        if self._preparing:
            self._preparing.cancel()
        super().close()

    @property
    def _meaning_once_indexed(self) -> SemanticClient | None:
        """A question starts the worker, whose embedding would slow a first index down."""
        return self._meaning if self._embedding_generation else None

    def _on_change(self) -> None:
        super()._on_change()
        if self._preparing:
            self._preparing.cancel()
        self._preparing = threading.Timer(_QUIET_SECONDS, self._prepare_symbols)
        self._preparing.daemon = True
        self._preparing.start()

    def _prepare_symbols(self) -> None:
        with contextlib.suppress(sqlite3.Error):  # the next question mends a damaged index
            prepare(self._index.snapshot())

    def _search(
        self, find: Callable[[Snapshot, Scope], Findings], path: Filter, language: Filter, wait: bool
    ) -> Answer:
        filters = checked_texts("path", path), checked_texts("language", language)
        if checked_flag("wait", wait):
            self.index()

        def compute(snapshot: Snapshot) -> Answer:
            if self._keeper is None:
                self._wake_worker()
            scope = self._scope(snapshot, *filters)
            activity, vectors = self._activity(look=False), self._vectors()
            findings = find(snapshot, scope)
            chunks, embeddable, _ = snapshot.stored.totals
            embedded = embedded_count(vectors, embeddable) if findings.used_meaning or not findings.hits else 0
            coverage = Coverage(len(snapshot.files), chunks, embedded, embeddable)
            hits = tuple(
                _with_users(snapshot, hit) if rank < _HITS_WITH_USERS and not findings.absence else hit
                for rank, hit in enumerate(findings.hits)
            )
            absence = "No indexed file passes the filters." if scope.paths == frozenset() else findings.absence
            return Answer(not findings.absence, hits, coverage, activity.state, _notice(absence, activity, coverage))

        return self._answer(compute, _cited, _PATIENCE_SECONDS)

    def _scope(self, snapshot: Snapshot, paths: tuple[str, ...], languages: tuple[str, ...]) -> Scope:
        inside = f"{self.root.as_posix()}/"
        return scope_of(snapshot, tuple(f"{path}/".removeprefix(inside)[:-1] for path in paths), languages)

    def _wake_worker(self) -> None:
        """Vectors that exist are worth the second that the worker takes to start; those that don't are not."""
        before = self._meaning.progress() if self._embedding_generation else peek(self.settings, self.root)
        self._start_embedding()
        deadline = time.monotonic() + (_WORKER_START_SECONDS if before and before.embedded else 0)
        while _is_only_checking(self._meaning.progress()) and time.monotonic() < deadline:
            self._meaning.wait(0.05)


def _is_only_checking(vectors: Progress) -> bool:
    """The worker is starting, or holding its collection against the index with no vector known to be missing."""
    return vectors.state == "starting" or (vectors.state == "embedding" and vectors.embedded >= vectors.total)


def _with_users(snapshot: Snapshot, hit: Hit) -> Hit:
    return dataclasses.replace(hit, users=main_users(snapshot, hit.path, hit.symbol)) if hit.symbol else hit


def _cited(answer: Answer) -> list[str]:
    return [path for hit in answer.hits for path in (hit.path, *(user.path for user in hit.users))]


def _notice(absence: str, activity: Activity, coverage: Coverage) -> str:
    if activity.state == "indexing":
        partial = f"Still indexing: {coverage.files:,} files were searched."
    elif not coverage.files:
        return EMPTY
    elif activity.state == "degraded":
        partial = f"Answered by words only. {activity.message}"
    elif coverage.embedded == coverage.embeddable or (activity.state == "ready" and absence):
        partial = ""
    elif coverage.embedded:
        partial = (
            f"Answered by words, and by meaning for {100 * coverage.embedded // coverage.embeddable}% of the index."
        )
    else:
        partial = "Answered by words only: the vectors are not ready yet."
    return f"{absence} {partial}".strip()
