"""The commits that changed a file, a folder or a definition, followed back through renames and moves."""

import difflib
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from repomap import languages
from repomap.base.cancellation import check_cancelled
from repomap.base.decoding import decode
from repomap.base.limits import MAX_FILE_BYTES
from repomap.files.git import FileChange, Git, GitError, Logged
from repomap.files.masking import mask_prose
from repomap.files.text import normalize, split_lines
from repomap.history.store import MOST_FILES_OF_A_COMMIT
from repomap.languages.model import Symbol

ChangeKind = Literal["added", "modified", "renamed"]

_BLOBS_AT_ONCE = 40
_LEAST_LIKENESS = 0.6  # of a definition to the one that it was renamed from


class Revision(NamedTuple):
    commit: Logged
    path: str  # from the top of the repository, as the commit left it
    symbol: str
    change: ChangeKind


class _Version(NamedTuple):
    code: tuple[str, ...]  # a definition's lines, without blank ones
    in_context: str  # its text, from the line of code above it to the one below


@dataclass
class Lineage:
    """Reads at most `commits_left` commits of a repository, none older than `since`."""

    git: Git  # at the top of the repository
    is_shallow: bool
    commits_left: int
    since: int = 0  # seconds since 1970

    def __post_init__(self) -> None:
        self.renamed: dict[str, str] = {}  # the new path of each file that moved in a commit that was looked into
        self.is_file_wide = False  # a version could not be read, so from there on the commits are the whole file's
        self.may_miss_a_rename = False

    def of_folder(self, start: str, path: str) -> Iterator[Revision]:
        return (Revision(commit, path, "", "modified") for commit in self._log(start, path))

    def of_file(self, start: str, path: str) -> Iterator[Revision]:
        return (Revision(commit, change.path, "", _kind_of(change)) for commit, change in self._changes(start, path))

    def of_definition(self, start: str, path: str, name: str, language: str) -> Iterator[Revision]:
        """Yield the commits that changed the definition's own lines or its place, the latest first."""
        reader = _DefinitionReader(language, name)
        for commit, change, old, new in self._texts(self._changes(start, path)):
            check_cancelled()
            if old is None or new is None:
                self.is_file_wide = True
                yield from self.of_file(commit.id, change.path)
                return
            after, before = reader.version_in(new), reader.version_in(old)
            if after is None or (before and before.code == after.code and change.old_path == change.path):
                continue
            if before:
                yield Revision(commit, change.path, mask_prose(name), _kind_of(change))
                continue
            origin = self._origin(commit, change, reader, after, (old, new))
            yield Revision(commit, change.path, mask_prose(name), "renamed" if origin else "added")
            if origin:
                yield from self.of_definition(f"{commit.id}^", *origin, language)
                return
            if not old:
                return

    def _origin(
        self, commit: Logged, change: FileChange, reader: "_DefinitionReader", added: _Version, texts: tuple[str, str]
    ) -> tuple[str, str] | None:
        """Return the path and name that a definition had before the commit in which it first appears."""
        if name := reader.vanished_like(added, *texts):
            return change.old_path, name
        extension = change.path.rpartition(".")[2]
        others = [
            (commit, each)
            for each in self._renames(commit)
            if each.old_blob and each.path != change.path and each.old_path.endswith(f".{extension}")
        ]
        for _, other, old, new in self._texts(iter(others[:MOST_FILES_OF_A_COMMIT])):
            if old is None or new is None:
                self.may_miss_a_rename |= self.git.is_partial_clone()
            elif reader.name.rpartition(".")[2] in old and (name := reader.vanished_like(added, old, new)):
                return other.old_path, name
        return None

    def _changes(self, start: str, path: str) -> Iterator[tuple[Logged, FileChange]]:
        for commit in self._log(start, path):
            change = next((each for each in commit.changes if each.path == path and each.blob), None)
            if change and not change.old_blob:
                every = self._renames(commit)
                self.renamed = {each.old_path: each.path for each in every if each.old_path != each.path} | self.renamed
                change = next((each for each in every if each.path == path), change)
            if change:
                yield commit, change
                if change.old_path != path:
                    yield from self._changes(f"{commit.id}^", change.old_path)
                    return

    def _renames(self, commit: Logged) -> list[FileChange]:
        try:
            return self.git.renames(commit.id)
        except GitError:  # a partial clone lacks the contents that git would compare
            changes = self.git.renames(commit.id, only_unchanged=True)
            self.may_miss_a_rename |= any(not each.blob for each in changes)
            return changes

    def _log(self, start: str, path: str) -> Iterator[Logged]:
        # The oldest commit of a shallow clone only seems to add every file.
        for commit in self.git.log(start, path, self.commits_left, self.since, with_roots=not self.is_shallow):
            self.commits_left -= 1
            yield commit

    def _texts(
        self, changes: Iterator[tuple[Logged, FileChange]]
    ) -> Iterator[tuple[Logged, FileChange, str | None, str | None]]:
        """Yield each change with the file's text before and after it: "" for no file, None if it is unreadable."""
        while batch := list(itertools.islice(changes, _BLOBS_AT_ONCE)):
            names = list({name for _, change in batch for name in (change.old_blob, change.blob) if name})
            texts = {"": ""} | {
                name: normalize(decode(blob)[0])
                for name, blob in zip(names, self.git.blobs(names), strict=True)
                if blob is not None and len(blob) <= MAX_FILE_BYTES
            }
            for commit, change in batch:
                yield commit, change, texts.get(change.old_blob), texts.get(change.blob)


class _DefinitionReader:
    """Finds one definition in many versions of a file, and parses only those that differ around it."""

    def __init__(self, language: str, name: str) -> None:
        self._language, self.name = language, name
        self._last: _Version | None = None

    def version_in(self, text: str) -> _Version | None:
        if self._last and self._last.in_context in f"\0{text}\0":
            return self._last
        if self.name.rpartition(".")[2] not in text:
            return None
        found = [symbol for symbol in self._symbols(text) if symbol.qualified_name == self.name]
        self._last = _version_of(split_lines(text), found) if found else None
        return self._last

    def vanished_like(self, version: _Version, old: str, new: str) -> str:
        """Return the name of the definition most like `version` among those that only `old` has, or ""."""
        kept, lines = {symbol.qualified_name for symbol in self._symbols(new)}, split_lines(old)
        words = " ".join(version.code).split()

        def likeness(symbol: Symbol) -> float:
            theirs = " ".join(_version_of(lines, [symbol]).code).split()
            has_same_name = symbol.name == self.name.rpartition(".")[2]
            return difflib.SequenceMatcher(None, words, theirs).ratio() + has_same_name * _LEAST_LIKENESS / 2

        gone = [(likeness(each), each.qualified_name) for each in self._symbols(old) if each.qualified_name not in kept]
        best, name = max(gone, default=(0.0, ""))
        return name if best >= _LEAST_LIKENESS else ""

    def _symbols(self, text: str) -> Sequence[Symbol]:
        return languages.parse(self._language, text).symbols


def _version_of(lines: Sequence[str], overloads: Sequence[Symbol]) -> _Version:
    code = (line.rstrip() for each in overloads for line in lines[each.lead_line - 1 : each.end_line] if line.strip())
    first, last = overloads[0].lead_line - 1, max(each.end_line for each in overloads)
    above = next((at for at in reversed(range(first)) if lines[at].strip()), None)
    below = next((at + 1 for at in range(last, len(lines)) if lines[at].strip()), None)
    text = "\n".join(lines[above:below])
    return _Version(tuple(code), "\0" * (above is None) + text + "\n" + "\0" * (below is None))


def _kind_of(change: FileChange) -> ChangeKind:
    return "renamed" if change.old_path != change.path else "modified" if change.old_blob else "added"
