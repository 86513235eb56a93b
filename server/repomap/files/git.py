"""Ask git's plumbing about a repository.

Only objects, the index and settings are read, never the work tree through git, so no filter, diff driver, hook or
pager is ever run. Credentials in messages are masked.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from repomap.base.errors import InvalidRequestError, RepoMapError
from repomap.files.masking import mask_prose

_PATIENCE_SECONDS = 120
_SAFE_OPTIONS = ("--no-pager", "-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")
# A partial clone would fetch a missing object, with a program that its own settings name.
_SAFE_VARIABLES = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
_OTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_INDEX_ENTRY = re.compile(rb"\d+ (\w+) \d\t([^\0]*)\0(?:[^\0]*?mtime: (\d+):(\d+)\n[^\0]*?size: (\d+)[^\n]*\n)?")
_RAW_CHANGE = re.compile(rb":\d+ \d+ (\w+) (\w+) (?:R\d+\0([^\0]+)|\w+)\0([^\0]+)")
_PROMISOR = re.compile(rb"(?:^|\0)(?:remote\.[^\0\n]+\.promisor\ntrue|extensions\.partialclone\n)")
_RENAME_OPTIONS = ("-r", "-z", "--raw", "--no-abbrev", "-M", "-l2000")


class Staged(NamedTuple):
    """A file in git's index, with its time and size when git last saw that it matched `blob`."""

    blob: str
    mtime_ns: int
    size: int

    def is_untouched(self, file: Path) -> bool:
        try:
            status = file.lstat()
        except OSError:
            return False
        precision = 1 if self.mtime_ns % 10**9 else 10**9  # some builds of git keep whole seconds
        return (status.st_mtime_ns // precision * precision, status.st_size % 2**32) == (self.mtime_ns, self.size)


class FileChange(NamedTuple):
    """What a commit did to a file. A blob is "" on the side where there is no file."""

    old_path: str
    path: str
    old_blob: str
    blob: str


class Logged(NamedTuple):
    id: str
    date: str
    author: str
    subject: str
    changes: list[FileChange]  # to the path that was asked about


class GitError(RepoMapError):
    """git refused, or is not there."""


class Git:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folders = [entry for entry in os.get_exec_path() if os.path.isabs(entry)]
        program = shutil.which("git", path=os.pathsep.join(folders))
        if program is None or not os.path.isabs(program):
            raise GitError("This needs git, which is not on the PATH.")
        self._program = program

    def commit(self, revision: str) -> str:
        """Return the commit that a revision names. `main...` is where the current branch left `main`."""
        base = revision.removesuffix("...HEAD").removesuffix("...")
        if not base or base.startswith(("-", "^")) or ".." in base or not base.isprintable():
            raise InvalidRequestError(f"{revision!r} is not a revision. Name one such as HEAD, main or main...")
        self._run("rev-parse", "--git-dir")
        try:
            found = self._run("rev-parse", "--verify", "--end-of-options", f"{base}^{{commit}}").decode().strip()
        except GitError:
            raise InvalidRequestError(f"git knows no commit named {base}.") from None
        return found if base == revision else self._run("merge-base", found, "HEAD").decode().strip()

    def head(self) -> str:
        """Return the current commit; "" in a shallow clone, whose oldest commit seems to add every file."""
        is_shallow, commit = self._run("rev-parse", "--is-shallow-repository", "HEAD^{commit}").decode().split()
        return "" if is_shallow == "true" else commit

    def at_top(self) -> "Git":
        """Return git for the top folder of the repository that holds this folder."""
        try:
            steps_up = self._run("rev-parse", "--show-cdup").count(b"../")
        except GitError as error:
            if "not a git repository" not in str(error):
                raise
            raise GitError(f"{self.folder} is in no git repository, so it has no history.") from None
        return Git([self.folder, *self.folder.parents][steps_up])

    def tip(self) -> tuple[str, int, bool]:
        """Return the current commit, its time, and whether the clone is shallow."""
        found = self._run("rev-list", "--timestamp", "--max-count=1", "--ignore-missing", "HEAD", "--").split()
        if not found:
            raise GitError(f"The repository in {self.folder} has no commit yet.")
        return found[1].decode(), int(found[0]), self._run("rev-parse", "--is-shallow-repository").startswith(b"true")

    def log(self, start: str, path: str, most: int, since: int, *, with_roots: bool) -> Iterator[Logged]:
        """Yield the latest ancestors of `start` that changed a file or folder, less the merges."""
        only = ("--", f":(literal){path}")
        commits = self._run(
            "rev-list", "--no-merges", f"--max-count={most}", f"--max-age={max(since, 0)}", start, *only
        )
        options = ("--stdin", "-r", "-z", "--raw", "--no-abbrev", "--format=%x00%x00%H%n%as%n%aN%n%s")
        output = self._run("diff-tree", *options, "--encoding=UTF-8", *["--root"] * with_roots, *only, stdin=commits)
        for record in filter(None, re.split(b"\0{2,}", output)):
            header, _, listed = record.partition(b"\0")
            name, date, author, subject = header.decode(errors="replace").split("\n", 3)
            yield Logged(name, date, author, mask_prose(subject), _file_changes(listed))

    def renames(self, commit: str, *, only_unchanged: bool = False) -> list[FileChange]:
        """Return all that a commit changed, with a renamed file as one change. `only_unchanged` reads no content."""
        options = (*_RENAME_OPTIONS, *["-M100%"] * only_unchanged)
        return _file_changes(self._run("diff-tree", "--no-commit-id", *options, commit, "--"))

    def is_partial_clone(self) -> bool:
        """Return whether the repository may lack objects that its remote has."""
        return bool(_PROMISOR.search(self._run("config", "-z", "--list")))

    def staged_renames(self) -> list[FileChange]:
        return _file_changes(self._run("diff-index", "--cached", "--diff-filter=R", *_RENAME_OPTIONS, "HEAD", "--"))

    def is_ancestor(self, commit: str, of: str) -> bool:
        try:
            self._run("merge-base", "--is-ancestor", "--end-of-options", commit, of)
        except GitError:
            return False
        return True

    def ancestors(self, commit: str, most: int) -> list[str]:
        """Return `commit` and the latest of its ancestors, less the merges."""
        return self._run("rev-list", "--no-merges", f"--max-count={most}", commit).decode().split()

    def changes(self, commits: Sequence[str]) -> Iterator[tuple[str, str, list[str]]]:
        """Yield each commit with its message and the files below the folder that it changed."""
        options = ("--stdin", "--always", "-r", "-z", "--name-only", "--relative", "--format=%x00%x00%H %B")
        output = self._run("diff-tree", *options, stdin="".join(f"{name}\n" for name in commits).encode())
        for record in filter(None, re.split(b"\0{2,}", output)):
            header, _, listed = record.partition(b"\0")
            name, _, message = header.decode(errors="replace").partition(" ")
            yield (
                name,
                mask_prose(message),
                [os.fsdecode(path) for path in listed.removeprefix(b"\n").split(b"\0") if path],
            )

    def tree(self, commit: str) -> Iterator[tuple[str, str, str]]:
        """Return the mode, the object and the path of each file and submodule below the folder."""
        for entry in self._run("ls-tree", "-r", "-z", commit).split(b"\0")[:-1]:
            head, _, path = entry.partition(b"\t")
            mode, _, name = head.decode().split()
            yield mode, name, os.fsdecode(path)

    def not_checked_out(self) -> set[str]:
        """Return the paths that a sparse checkout leaves out."""
        entries = self._run("ls-files", "-t", "-z").split(b"\0")
        return {os.fsdecode(entry[2:]) for entry in entries if entry.startswith(b"S ")}

    def tracked(self) -> list[str]:
        """Return the paths of the files and submodules that the index holds below the folder."""
        return os.fsdecode(self._run("ls-files", "-z")).split("\0")[:-1]

    def staged(self) -> dict[str, Staged]:
        """Return the index below the folder. Unlike `git status`, this can start no filter."""
        entries = _INDEX_ENTRY.findall(self._run("ls-files", "--stage", "--debug", "-z"))
        return {
            os.fsdecode(path): Staged(blob.decode(), int(seconds or 0) * 10**9 + int(rest or 0), int(size or -1))
            for blob, path, seconds, rest, size in entries
        }

    def setting(self, name: str, kind: str, default: str) -> str:
        """Return a setting from all of git's files. `kind` is "bool" or "path"."""
        return os.fsdecode(self._run("config", "-z", f"--type={kind}", f"--default={default}", "--get", name))[:-1]

    def private_file(self, name: str) -> Path:
        """Return where a file such as `info/exclude` lies, which a linked worktree shares with its main one."""
        return self.folder / os.fsdecode(self._run("rev-parse", "--git-path", name)).removesuffix("\n")

    def blobs(self, names: Sequence[str]) -> Iterator[bytes | None]:
        """Return the objects' contents; None for those that cannot be had, as in a partial clone."""
        try:
            output, at = self._run("cat-file", "--batch", stdin="".join(f"{name}\n" for name in names).encode()), 0
        except GitError:  # an older git gives up at the first
            output, at = b"missing\n" * len(names), 0
        for _ in names:
            start = output.index(b"\n", at) + 1
            size = output[at:start].split()[-1]
            at = start + int(size) + 1 if size.isdigit() else start
            yield output[start : at - 1] if size.isdigit() else None

    def _run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        environment = {name: value for name, value in os.environ.items() if name not in _OTHER_REPOSITORY}
        command = [self._program, "-C", str(self.folder), *_SAFE_OPTIONS, *arguments]
        try:
            done = subprocess.run(
                command, input=stdin, capture_output=True, env=environment | _SAFE_VARIABLES, timeout=_PATIENCE_SECONDS
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise GitError(f"git {arguments[0]} did not finish: {error}") from error
        if done.returncode:
            reason = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ").partition("\n")[0]
            raise GitError(f"git {arguments[0]} failed in {self.folder}: {mask_prose(reason) or 'it found nothing'}")
        return done.stdout


def _file_changes(raw: bytes) -> list[FileChange]:
    return [
        FileChange(os.fsdecode(old or path), os.fsdecode(path), *(b.decode() if b.strip(b"0") else "" for b in blobs))
        for *blobs, old, path in _RAW_CHANGE.findall(raw)
    ]
