"""Git's ignore files, found and ranked as git does, without running git."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from repomap.base.limits import MAX_FILE_BYTES
from repomap.files.patterns import Patterns
from repomap.files.text import decode
from repomap.files.tracked import Tracked

IGNORE_FILE = ".gitignore"
IGNORED = "ignored"
IGNORED_BY_USER = "ignored by your git settings"


@dataclass(frozen=True)
class _Layer:
    patterns: Patterns
    strip: int  # how much of a workspace path lies above the ignore file
    prefix: str  # the way from an ignore file above the root down to the root
    reason: str


@dataclass(frozen=True)
class _Repository:
    tracked: Tracked
    strip: int
    prefix: str


@dataclass(frozen=True)
class Ignores:
    """The ignore files in force in one folder, strongest first."""

    personal: bool  # whether the user's own files count: the global one and .git/info/exclude
    layers: tuple[_Layer, ...] = ()
    repository: _Repository | None = None
    inherited: str = ""  # why this folder is ignored, if it was entered only for the tracked files in it

    @classmethod
    def above(cls, root: Path, *, personal: bool) -> "Ignores":
        """The rules of a repository that holds `root`, unless they ignore the root itself."""
        none = cls(personal)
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
        """The rules inside `folder`, which holds `names`. A nested repository starts afresh."""
        strip = len(folder) + 1 if folder else 0
        if ".git" in names:
            ignores = self._in_repository(root / folder, strip, "")
        else:
            ignores = replace(self, inherited=reason) if folder and (reason := self._rule_for(folder, True)) else self
        return ignores._with(root / folder / IGNORE_FILE, strip, "", IGNORED) if IGNORE_FILE in names else ignores

    def reason(self, path: str, is_folder: bool) -> str:
        """Why the entry is ignored, or ""."""
        reason, repository = self._rule_for(path, is_folder), self.repository
        if reason and repository and repository.tracked.holds(repository.prefix + path[repository.strip :], is_folder):
            return ""
        return reason

    def _rule_for(self, path: str, is_folder: bool) -> str:
        if self.inherited:
            return self.inherited
        for layer in self.layers:
            verdict = layer.patterns.verdict(layer.prefix + path[layer.strip :], is_folder)
            if verdict is not None:
                return layer.reason if verdict else ""
        return ""

    def _in_repository(self, top: Path, strip: int, prefix: str) -> "Ignores":
        ignores = Ignores(self.personal, repository=_Repository(Tracked(top), strip, prefix))
        if self.personal:
            for file in (_global_ignore_file(), top / ".git" / "info" / "exclude"):
                ignores = ignores._with(file, strip, prefix, IGNORED_BY_USER)
        return ignores

    def _with(self, file: Path, strip: int, prefix: str, reason: str) -> "Ignores":
        patterns = Patterns([] if os.path.islink(file) else _read(file).split("\n"))  # git follows no link either
        return replace(self, layers=(_Layer(patterns, strip, prefix, reason), *self.layers)) if patterns else self


def is_linked_worktree(folder: Path) -> bool:
    """A second checkout of some repository. A submodule has a `.git` file too, but it points into `modules`."""
    return bool(re.match(r"gitdir: .*[/\\]worktrees[/\\][^/\\\n]+$", _read(folder / ".git")))


def _global_ignore_file() -> Path:
    config_home = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"))
    named = os.environ.get("GIT_CONFIG_GLOBAL")
    for config in [Path(named)] if named else [Path(os.path.expanduser("~/.gitconfig")), config_home / "git/config"]:
        if values := re.findall(r'(?im)^\s*excludesfile\s*=\s*"?([^"\n#;]+)', _read(config)):
            return Path(os.path.realpath(os.path.expanduser(values[-1].strip())))
    return Path(os.path.realpath(config_home / "git" / "ignore"))


def _read(file: Path) -> str:
    if not os.path.isfile(file):
        return ""
    try:
        with file.open("rb") as stream:
            return decode(stream.read(MAX_FILE_BYTES)) or ""
    except OSError:
        return ""
