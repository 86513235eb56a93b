"""Documents, requirement IDs and tests, added to symbols, impact and status."""

import contextlib
import dataclasses
import sqlite3
import threading

from repomap.api.graphing import Cursor, Graphing, checked_depth, cited_by_impact
from repomap.api.searching import Filter, Searching
from repomap.api.session import PathArgument
from repomap.api.status import Status
from repomap.base.checks import checked_flag, checked_text
from repomap.graph.impact import Impact
from repomap.graph.names.inference import DEFAULT_SECONDS
from repomap.index.snapshot import Snapshot
from repomap.search.results import SymbolHit

_COUNT_DELAY_SECONDS = 0.5  # lets a server's first answer, or a burst of saves, go first

_IdCount = tuple[dict[str, int], tuple[str, ...]]


class Documenting(Searching, Graphing):
    _id_count: _IdCount = ({}, ())
    _counted_generation = ""
    _counter: threading.Timer | None = None

    def symbols(
        self, query: str = "", *, limit: int = 50, path: Filter = None, language: Filter = None, documents: bool = True
    ) -> tuple[SymbolHit, ...]:
        """Definitions by name, by an abbreviation such as `chkpass`, as `Class.member`, or by HTTP route.

        With `documents`, each comes with the document that governs it.
        """
        if not checked_flag("documents", documents):
            return super().symbols(query, limit=limit, path=path, language=language)
        from repomap.context.governing import with_document

        hits = super().symbols(query, limit=limit, path=path, language=language)
        return hits and self._answer(
            lambda snapshot: tuple(with_document(snapshot, hit) for hit in hits),
            lambda found: (hit.document.path for hit in found if hit.document),
            0,
        )

    def impact(
        self, target: PathArgument | Cursor, *, depth: int | None = None, seconds: int = DEFAULT_SECONDS
    ) -> Impact:
        """What depends on a file, a folder, a symbol or an ID such as ADR-0007, and the tests that it reaches.

        Without `depth` it goes as far as stays readable. jedi has `seconds` to confirm Python references.
        """
        from repomap.context.reach import impact_of_rule, rule_named, with_documents
        from repomap.graph.impact.report import impact_of

        levels, find = checked_depth(depth), self._finder(target)

        def compute(snapshot: Snapshot) -> Impact:
            with self._inference(snapshot, seconds) as inference:
                if isinstance(target, str) and (rule := rule_named(snapshot, checked_text("target", target))):
                    return impact_of_rule(snapshot, rule, levels, inference)
                return with_documents(snapshot, impact_of(snapshot, *find(snapshot, inference), levels, inference))

        return self._answer(compute, cited_by_impact)

    def impact_of_changes(self, since: str, *, depth: int | None = None, seconds: int = DEFAULT_SECONDS) -> Impact:
        """The impact of all that differs from a git revision: committed or not, tracked or not, saved or not."""
        from repomap.context.reach import with_documents

        impact = super().impact_of_changes(since, depth=depth, seconds=seconds)
        return self._answer(lambda snapshot: with_documents(snapshot, impact), cited_by_impact)

    def status(self) -> Status:
        """Under `watch` it returns at once, and the count of IDs may lag. It never starts the worker."""
        status = super().status()
        if self._keeper is None:
            self._count_ids()
        elif status.state != "indexing" and not (self._counter and self._counter.is_alive()):
            with contextlib.suppress(sqlite3.Error):
                if self._index.generation() != self._counted_generation:
                    self._counter = threading.Timer(_COUNT_DELAY_SECONDS, self._count_ids)
                    self._counter.daemon = True
                    self._counter.start()
        ids, untested = self._id_count
        return dataclasses.replace(status, ids=ids, untested_ids=untested)

    def close(self) -> None:
        if self._counter:
            self._counter.cancel()
        super().close()

    def _count_ids(self) -> None:
        with contextlib.suppress(sqlite3.Error):  # the next question mends a damaged index
            snapshot = self._index.snapshot()
            self._id_count = snapshot.memo(_id_count)
            self._counted_generation = snapshot.stored.generation


def _id_count(snapshot: Snapshot) -> _IdCount:
    from repomap.context.bindings import untested_ids
    from repomap.context.requirements import requirements

    declared, untested = len(requirements(snapshot)), untested_ids(snapshot)
    return {"declared": declared, "tested": declared - len(untested), "untested": len(untested)}, untested
