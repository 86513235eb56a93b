"""What git knows about a repository that bears on which files are ignored."""

import os
from functools import cached_property
from pathlib import Path

from repomap.files.git import Git, GitError


class Repository:
    """Where git cannot answer, its defaults apply, and `problems` gets the reason."""

    def __init__(self, top: Path, problems: list[str], *, personal: bool) -> None:
        """Without `personal`, the user's own ignore files and git settings do not count."""
        self.ignores_case = False
        self.personal_ignore_files: list[Path] = []  # the weakest first
        self._top = top
        self._problems = problems
        self._has_failed = False
        if personal:
            self._read_settings()

    def tracks(self, path: str) -> bool:
        """Return whether a file, or anything in a folder, is tracked. `path` starts at the repository's top."""
        return (path.lower() if self.ignores_case else path) in self._tracked

    def _read_settings(self) -> None:
        default = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git", "ignore")
        files = [default, self._top / ".git" / "info" / "exclude"]
        try:
            git = Git(self._top)
            files[0] = self._top / git.setting("core.excludesFile", "path", str(default))
            self.ignores_case = git.setting("core.ignoreCase", "bool", "false") == "true"
            if not (self._top / ".git").is_dir():
                files[1] = git.private_file("info/exclude")
        except GitError as error:
            self._report(error)
        self.personal_ignore_files = [Path(os.path.realpath(file)) for file in files]

    @cached_property
    def _tracked(self) -> set[str]:
        try:
            level = {path.lower() if self.ignores_case else path for path in Git(self._top).tracked()}
        except GitError as error:
            self._report(error)
            return set()
        found: set[str] = set()
        while level:
            found |= level
            level = {path.rpartition("/")[0] for path in level} - found
        return found

    def _report(self, error: GitError) -> None:
        if not self._has_failed:
            self._has_failed = True
            self._problems.append(f"Files that git tracks or ignores may be misjudged. {str(error).rstrip('.')}.")
