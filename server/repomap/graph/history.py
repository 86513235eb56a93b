"""The commits that shaped a target, and the files that change with it."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from pathlib import Path

from repomap.base.wire import Location
from repomap.files.git import Git, GitError
from repomap.graph.impact.results import CoChange
from repomap.graph.targets import Target
from repomap.history.lineage import ChangeKind, Lineage, Revision
from repomap.history.store import MOST_FILES_OF_A_COMMIT
from repomap.index.snapshot import Snapshot
from repomap.languages.workspace import is_within

_MOST_COMMITS_READ = 1000
_COMMITS_COMPARED = 50  # the latest of a target, in which files that change with it are counted
_LEAST_SHARED_COMMITS = 2
_LEAST_SHARE = 0.2
_MOST_CO_CHANGES = 10
_MOST_FILES_ASKED = 8
_RECENT_SECONDS = 3 * 365 * 24 * 3600
_COMPLETING = "`git fetch --refetch --no-filter` gets them."


@dataclass(frozen=True, slots=True)
class Commit:
    id: str
    date: str  # the author's, as YYYY-MM-DD
    author: str
    subject: str
    path: str  # the target's path and name as the commit left them
    symbol: str
    change: ChangeKind


@dataclass(frozen=True, slots=True)
class History:
    target: Target
    commits: tuple[Commit, ...]  # the latest first
    changed_with: tuple[CoChange, ...]
    complete: bool  # no older commit changed it
    notice: str


def history_of(snapshot: Snapshot, root: Path, target: Target, limit: int) -> History:
    """Return the latest `limit` commits that changed a file, folder or definition. Raises if git cannot tell."""
    checkout = _Checkout(root, target.path)
    lineage = Lineage(checkout.git, checkout.is_shallow, _MOST_COMMITS_READ)
    if target.path not in snapshot.files:
        found = lineage.of_folder(checkout.head, checkout.path)
    elif target.symbol:
        language = snapshot.files[target.path].language
        found = lineage.of_definition(checkout.head, checkout.committed_path(), target.symbol, language)
    else:
        found = lineage.of_file(checkout.head, checkout.committed_path())
    try:
        revisions = list(itertools.islice(found, max(limit + 1, _COMMITS_COMPARED)))
    except GitError as error:
        if not checkout.git.is_partial_clone():
            raise
        raise GitError(f"This partial clone lacks the folders of older commits. {_COMPLETING}") from error
    commits = tuple(
        Commit(commit.id, commit.date, commit.author, commit.subject, checkout.in_workspace(path), symbol, change)
        for commit, path, symbol, change in revisions[:limit]
    )
    has_start = bool(revisions) and revisions[-1].change == "added"
    if len(revisions) > limit:
        notice = "There are older commits; a higher limit shows them."
    elif lineage.may_miss_a_rename and not lineage.is_file_wide:
        notice = f"This partial clone lacks the contents that would show a rename. {_COMPLETING}"
    elif checkout.is_shallow and not has_start:
        notice = "This is a shallow clone, which lacks the older commits; `git fetch --unshallow` gets them."
    elif lineage.commits_left <= 0 and not has_start:
        notice = f"Only the latest {_MOST_COMMITS_READ:,} commits of the file were read."
    else:
        notice = ""
    if lineage.is_file_wide and not all(commit.symbol for commit in commits):
        notice = f"{_file_wide_notice(checkout, next(each for each in commits if not each.symbol))} {notice}".rstrip()
    together = _strongest(_co_changes(snapshot, checkout, lineage, revisions), {target.path})
    return History(target, commits, together, not notice, notice or ("" if commits else "No commit holds it yet."))


def _file_wide_notice(checkout: "_Checkout", first: Commit) -> str:
    result = f"so {first.id[:7]} and older commits are those of the whole file."
    if checkout.git.is_partial_clone():
        return f"This partial clone lacks older contents, {result} {_COMPLETING}"
    return f"An older version is too large to read, {result}"


def recently_changed_with(snapshot: Snapshot, root: Path, paths: Sequence[str]) -> tuple[CoChange, ...]:
    """Return the other files that changed with some files in the years before HEAD; none if git cannot tell."""
    found: list[CoChange] = []
    for path in sorted(paths, key=lambda path: snapshot.files[path].role != "code")[:_MOST_FILES_ASKED]:
        try:
            checkout = _Checkout(root, path)
            lineage = Lineage(checkout.git, checkout.is_shallow, _COMMITS_COMPARED, checkout.time - _RECENT_SECONDS)
            found += _co_changes(snapshot, checkout, lineage, list(lineage.of_file(checkout.head, checkout.path)))
        except GitError:
            continue
    return _strongest(found, set(paths))


class _Checkout:
    """The repository that holds a path of the workspace: the workspace's own, one above it, or one inside it."""

    def __init__(self, root: Path, path: str) -> None:
        self._root, self.target = root, path
        self.git = Git(root / path if (root / path).is_dir() else (root / path).parent).at_top()
        self.head, self.time, self.is_shallow = self.git.tip()
        self.path = (root / path).relative_to(self.git.folder).as_posix()

    def committed_path(self) -> str:
        """Return the path in HEAD, which differs if a rename is staged."""
        return next((each.old_path for each in self.git.staged_renames() if each.path == self.path), self.path)

    def in_workspace(self, path: str) -> str:
        """Return the workspace's form of a path of the repository; outside the workspace it is absolute."""
        file = self.git.folder / path
        return (file.relative_to(self._root) if file.is_relative_to(self._root) else file).as_posix()


def _co_changes(
    snapshot: Snapshot, checkout: _Checkout, lineage: Lineage, revisions: Sequence[Revision]
) -> Iterator[CoChange]:
    changed = checkout.git.changes([each.commit.id for each in revisions[:_COMMITS_COMPARED]])
    commits = [paths for _, _, paths in changed if 0 < len(paths) <= MOST_FILES_OF_A_COMMIT]

    def path_today(path: str) -> str:
        for _ in lineage.renamed:  # bounded, since names can be swapped
            if checkout.in_workspace(path) in snapshot.files or path not in lineage.renamed:
                break
            path = lineage.renamed[path]
        return checkout.in_workspace(path)

    for path, count in Counter(path for paths in commits for path in set(map(path_today, paths))).items():
        is_usual = count >= max(_LEAST_SHARED_COMMITS, _LEAST_SHARE * len(commits))
        if is_usual and path in snapshot.files and checkout.target != "." and not is_within(path, checkout.target):
            yield CoChange(path, Location(path), checkout.target, count, len(commits))


def _strongest(found: Iterable[CoChange], excluded: Set[str]) -> tuple[CoChange, ...]:
    best: dict[str, CoChange] = {}
    for each in sorted(found, key=lambda each: (-each.commits / (each.of + 1), each.path)):
        if each.path not in excluded:
            best.setdefault(each.path, each)
    return tuple(best.values())[:_MOST_CO_CHANGES]
