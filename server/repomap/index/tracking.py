"""Results that pass to later snapshots for as long as all that was read to compute them is the same."""

from collections.abc import Callable, Iterable, Mapping, Set
from functools import cached_property, wraps
from typing import NamedTuple, TypeVar, TypeVarTuple, cast

from repomap.base.cancellation import check_cancelled
from repomap.index.derived import Incremental
from repomap.index.links import LinkTable
from repomap.index.reads import FileKind, Read, Recorder, Seen, repeated
from repomap.index.snapshot import Snapshot

T = TypeVar("T")
Key = TypeVarTuple("Key")


def tracked(compute: Callable[[Snapshot, *Key], T]) -> Callable[[Snapshot, *Key], T]:
    """Memoise `compute` for a snapshot, and for later ones in which all that it read is the same.

    `compute` sees only the language and role of each file. If it reads anything that a `Recorder` does not note, its
    result is not passed on. So keep what it reads narrow: a result that rests on `of_file(has_routes, path)` survives
    most edits to that file, and one that rests on its text survives none.
    """

    def reused_or_new(snapshot: Snapshot, /, *key: *Key) -> Seen:
        view = snapshot.memo(_view)
        earlier = view.results.get((compute, *key))
        if (result := earlier and _revalidated(snapshot, view, earlier)) is None:
            recorder = Recorder(snapshot, view.kinds)
            value = compute(cast(Snapshot, recorder), *key)
            if not recorder.is_complete:
                return Seen(value, None)
            result = _result(value, recorder.reads, view.revision)
        view.results[(compute, *key)] = result
        return result.seen

    @wraps(compute)
    def memoized(snapshot: Snapshot, /, *key: *Key) -> T:
        return cast(T, snapshot.memo(reused_or_new, *key).value)

    return memoized


def tracked_per_file(
    compute: Callable[[Snapshot, str, *Key], T | None], prepare: Callable[[Snapshot, Iterable[str]], None] | None = None
) -> Callable[[Snapshot, *Key], Mapping[str, T]]:
    """Turn a function of one file into one that returns, in order of path, its result for each file that has any.

    It is tracked file by file: a later snapshot repeats it only for the changed files, and for those that read
    something which is now different. Reads are repeated in any order, so none may rely on another's outcome.
    `prepare` is first told all the files that are due.
    """

    def patched(snapshot: Snapshot, /, *key: *Key) -> Mapping[str, T]:
        view = snapshot.memo(_view)
        earlier = view.tables.get((compute, *key))
        table = earlier.continued(view.revision) if earlier else _Table({}, {}, {}, view.revision)
        stale = table.stale_files(snapshot, view.changed_since(earlier.revision)) if earlier else view.kinds
        if prepare:
            prepare(snapshot, stale)
        recorder, fresh = Recorder(snapshot, view.kinds), {}
        for path in stale:
            check_cancelled()
            if (value := compute(cast(Snapshot, recorder), path, *key) or None) != table.values.get(path):
                fresh[path] = value
            table.add_reader(path, recorder.reads)
            recorder.reads.clear()
        if fresh:
            merged = {**table.values, **fresh}
            table = table._replace(values={path: merged[path] for path in view.kinds if merged.get(path)})
        if recorder.is_complete:
            view.tables[(compute, *key)] = table
        return cast(Mapping[str, T], table.values)

    def memoized(snapshot: Snapshot, /, *key: *Key) -> Mapping[str, T]:
        return snapshot.memo(patched, *key)

    return memoized


class _Result(NamedTuple):
    seen: Seen  # with the paths of all its reads
    reads: list[tuple[Read, Seen]]  # in order, so that none is checked that `compute` would no longer reach
    resting_on: dict[str | None, list[int]]  # the positions of the reads, by each of their `paths`
    revision: int  # at which they were last checked


class _Table(NamedTuple):
    """A result for each file. Tables of other revisions share its sets, which therefore only grow."""

    values: Mapping[str, object]
    reads: dict[Read, tuple[Seen, set[str]]]  # each with the files that made it
    resting_on: dict[str | None, set[Read]]  # the reads, by each of their `paths`
    revision: int

    def continued(self, revision: int) -> "_Table":
        """Return a copy for another revision, which leaves this one valid if the work on it is cancelled."""
        return self._replace(reads=self.reads.copy(), revision=revision)

    def stale_files(self, snapshot: Snapshot, changed: Set[str]) -> set[str]:
        """Return the changed files and those whose reads now give other values, which are dropped."""
        stale = set(changed)
        for read in set[Read]().union(*(self.resting_on.get(path, ()) for path in (None, *changed))):
            if read in self.reads:
                (old, readers), new = self.reads.pop(read), repeated(snapshot, read)
                if new.differs_from(old):
                    stale |= readers
                else:
                    self.reads[read] = new, readers
                    if new.paths != old.paths:
                        self._index(read, new)
        return stale

    def add_reader(self, path: str, reads: Mapping[Read, Seen]) -> None:
        for read, seen in reads.items():
            if seen.paths not in ((), (path,)):  # a change to the file itself repeats its work in any case
                if read not in self.reads:
                    self.reads[read] = seen, set()
                    self._index(read, seen)
                self.reads[read][1].add(path)

    def _index(self, read: Read, seen: Seen) -> None:
        for path in (None,) if seen.paths is None else seen.paths:
            self.resting_on.setdefault(path, set()).add(read)


class _View(NamedTuple):
    """One snapshot's access to `_Results`, which other threads go on changing."""

    kinds: Mapping[str, FileKind]
    results: dict[Read, _Result]
    tables: dict[Read, _Table]
    changed_at: dict[str, int]
    revision: int

    def changed_since(self, revision: int) -> set[str]:
        """Return the files that may differ between this snapshot and one of an earlier or a later revision."""
        since = min(revision, self.revision)
        return {path for path, at in self.changed_at.copy().items() if at > since}


class _Results(Incremental):
    def __init__(self) -> None:
        self.results: dict[Read, _Result] = {}
        self.tables: dict[Read, _Table] = {}
        self.changed_at: dict[str, int] = {}  # the latest revision that changed each file, or its links
        self.revision = 0
        self._links_identity: object = None

    @cached_property
    def kinds(self) -> dict[str, FileKind]:
        return {path: FileKind(file.language, file.role) for path, file in self.snapshot.files.items()}

    def view(self) -> _View:
        with self.snapshot.incremental(LinkTable) as links:
            if self._links_identity not in (None, links.identity):
                self._advance(self.kinds.keys())
            self._links_identity = links.identity
        return _View(self.kinds, self.results, self.tables, self.changed_at, self.revision)

    def update(self, changed: Set[str]) -> bool:
        self._advance(changed)
        files = self.snapshot.files
        return all(self.kinds[path] == (files[path].language, files[path].role) for path in changed)

    def _advance(self, changed: Set[str]) -> None:
        self.revision += 1
        self.changed_at.update(dict.fromkeys(changed, self.revision))


def _view(snapshot: Snapshot) -> _View:
    with snapshot.incremental(_Results) as table:
        return table.view()


def _revalidated(snapshot: Snapshot, view: _View, earlier: _Result) -> _Result | None:
    """Return the result as of this snapshot, or None if a read that a changed file bears on now gives another value."""
    since = min(earlier.revision, view.revision)  # a thread with a later snapshot may have stored it
    affected = (path for path in earlier.resting_on if path is None or view.changed_at.get(path, 0) > since)
    moved = {}
    for at in sorted({at for path in affected for at in earlier.resting_on[path]}):
        read, old = earlier.reads[at]
        if (new := repeated(snapshot, read)).differs_from(old):
            return None
        if new.paths != old.paths:
            moved[read] = new
    if moved:
        return _result(earlier.seen.value, dict(earlier.reads) | moved, view.revision)
    return earlier._replace(revision=view.revision)


def _result(value: object, reads: dict[Read, Seen], revision: int) -> _Result:
    resting_on: dict[str | None, list[int]] = {}
    for at, seen in enumerate(reads.values()):
        for path in (None,) if seen.paths is None else seen.paths:
            resting_on.setdefault(path, []).append(at)
    paths = None if None in resting_on else tuple(filter(None, resting_on))
    return _Result(Seen(value, paths), list(reads.items()), resting_on, revision)
