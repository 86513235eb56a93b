"""Git's ignore files, found and ranked as git does, also where there is no repository."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from repomap.base.decoding import decode
from repomap.base.limits import MAX_FILE_BYTES
from repomap.files.patterns import Patterns
from repomap.files.repository import Repository

IGNORE_FILE = ".gitignore"
IGNORED = "ignored"
IGNORED_BY_USER = "ignored by your git settings"


@dataclass(frozen=True)
class _Layer:
    patterns: Patterns
    exact: Patterns  # the same, minding case whatever the user's git settings say
    strip: int  # how much of a workspace path lies above the ignore file
    prefix: str  # the way from an ignore file above the root down to the root
    reason: str


@dataclass(frozen=True)
class _Checkout:
    repository: Repository
    strip: int
    prefix: str


@dataclass(frozen=True)
class Ignores:
    """The ignore files in force in one folder, strongest first."""

    personal: bool  # whether the user's own files count: the global one and .git/info/exclude
    problems: list[str]  # shared by all folders
    layers: tuple[_Layer, ...] = ()
    checkout: _Checkout | None = None
    inherited: str = ""  # why this folder is ignored, if it was entered only for the tracked files in it

    @classmethod
    def above(cls, root: Path, problems: list[str], *, personal: bool) -> "Ignores":
        """Return the rules of a repository that holds `root`, unless they ignore the root itself."""
        none = cls(personal, problems)
        top = next((folder for folder in root.parents if (folder / ".git").exists()), None)
        if top is None:
            return none
        names = root.relative_to(top).parts
        ignores = none._in_repository(top, 0, "/".join(names) + "/")
        for depth in range(len(names)):
            prefix = "/".join(names[depth:]) + "/"
            ignores = ignores._with(top.joinpath(*names[:depth], IGNORE_FILE), 0, prefix, IGNORED)
            rest = len("/".join(names[depth + 1 :])) + (depth + 1 < len(names))
            if any(layer.patterns.verdict(layer.prefix[: -rest - 1], True) for layer in ignores.layers):
                return none
        return ignores

    def entering(self, root: Path, folder: str, names: set[str]) -> "Ignores":
        """Return the rules inside `folder`, which holds `names`. A nested repository starts afresh."""
        strip = len(folder) + 1 if folder else 0
        if ".git" in names:
            ignores = self._in_repository(root / folder, strip, "")
        else:
            ignores = replace(self, inherited=reason) if folder and (reason := self._rule_for(folder, True)) else self
        return ignores._with(root / folder / IGNORE_FILE, strip, "", IGNORED) if IGNORE_FILE in names else ignores

    def reason(self, path: str, is_folder: bool) -> str:
        """Why the entry is ignored, or ""."""
        reason, checkout = self._rule_for(path, is_folder), self.checkout
        if reason and checkout and checkout.repository.tracks(checkout.prefix + path[checkout.strip :]):
            return ""
        return reason

    def _rule_for(self, path: str, is_folder: bool) -> str:
        if self.inherited:
            return self.inherited
        for layer in self.layers:
            relative = layer.prefix + path[layer.strip :]
            verdict = layer.patterns.verdict(relative, is_folder)
            if verdict:
                return layer.reason if layer.exact.verdict(relative, is_folder) else IGNORED_BY_USER
            if verdict is not None:
                break
        return ""

    def _in_repository(self, top: Path, strip: int, prefix: str) -> "Ignores":
        repository = Repository(top, self.problems, personal=self.personal)
        ignores = Ignores(self.personal, self.problems, checkout=_Checkout(repository, strip, prefix))
        for file in repository.personal_ignore_files:
            ignores = ignores._with(file, strip, prefix, IGNORED_BY_USER)
        return ignores

    def _with(self, file: Path, strip: int, prefix: str, reason: str) -> "Ignores":
        lines = [] if os.path.islink(file) else _read(file).split("\n")  # git follows no link either
        patterns = exact = Patterns(lines)
        if self.checkout and self.checkout.repository.ignores_case:
            patterns = Patterns(lines, ignore_case=True)
        layer = _Layer(patterns, exact, strip, prefix, reason)
        return replace(self, layers=(layer, *self.layers)) if patterns else self


def is_linked_worktree(folder: Path) -> bool:
    """Return whether this is a second checkout of a repository. A submodule's `.git` file points into `modules`."""
    return bool(re.match(r"gitdir: .*[/\\]worktrees[/\\][^/\\\n]+$", _read(folder / ".git")))


def _read(file: Path) -> str:
    if not os.path.isfile(file):
        return ""
    try:
        with file.open("rb") as stream:
            return decode(stream.read(MAX_FILE_BYTES)).text
    except OSError:
        return ""
