"""Every rule that decides by name and place whether an entry is indexed, in order of strength."""

from dataclasses import dataclass, replace
from pathlib import Path

from repomap.base.settings import Role, Settings, WorkspaceSettings
from repomap.files import skips
from repomap.files.ignores import Ignores, is_linked_worktree
from repomap.files.patterns import Patterns
from repomap.files.reading import ListedFile
from repomap.files.roles import DESCRIPTIONS_FILE


@dataclass(frozen=True)
class Rules:
    """The rules inside one folder."""

    include: Patterns
    exclude: Patterns
    secrets: Patterns
    not_secrets: Patterns
    roles: tuple[tuple[Role, Patterns], ...]
    ignores: Ignores
    included: bool = False  # `include` names this folder or one above
    skipped: str = ""  # why this folder would be left out, were `include` not naming something inside

    @classmethod
    def for_workspace(cls, root: Path, user: Settings, workspace: WorkspaceSettings, *, personal: bool) -> "Rules":
        lists = (workspace.include, workspace.exclude, user.secrets, user.not_secrets)
        include, exclude, secrets, not_secrets = (Patterns(map(_as_pattern, lines)) for lines in lists)
        roles = tuple((role, Patterns(map(_as_pattern, lines))) for role, lines in workspace.roles.items())
        ignores = Ignores.above(root, list(workspace.problems), personal=personal)
        return cls(include, exclude, secrets, not_secrets, roles, ignores)

    def inside(self, folder: str) -> "Rules | str":
        """Return the rules for a subfolder, or the reason not to enter it."""
        by_name = skips.folder_reason(folder.rpartition("/")[2])
        if by_name == skips.SECRET or self.secrets.verdict(folder, True):
            return skips.SECRET
        if self.exclude.verdict(folder, True):
            return skips.EXCLUDED
        if self.include.verdict(folder, True):
            return replace(self, included=True, skipped="")
        reason = self.skipped or ("" if self.included else self.ignores.reason(folder, True)) or by_name
        return self._unless_included(folder, reason)

    def after_listing(self, root: Path, folder: str, names: set[str]) -> "Rules | str":
        """Return a folder's rules, or the reason to skip it, once the names in it are known."""
        ignores = self.ignores.entering(root, folder, names)
        rules = self if ignores is self.ignores else replace(self, ignores=ignores)
        if not folder or self.included:
            return rules
        if ".git" in names and is_linked_worktree(root / folder):
            return skips.WORKTREE
        return rules._unless_included(folder, self.skipped or skips.listing_reason(folder, names))

    def admit(self, path: str) -> ListedFile | str:
        """Return the file, still without stamp and size, or the reason to leave it out."""
        not_secret = bool(self.not_secrets) and self.not_secrets.covers(path)
        if not not_secret and (skips.has_secret_name(path) or (self.secrets and self.secrets.verdict(path, False))):
            return skips.SECRET
        if path == DESCRIPTIONS_FILE:  # also if git ignores it, or a pattern such as `*.tsv` excludes it
            return ListedFile(path, "", 0, True, not_secret, "data")
        if self.exclude and self.exclude.verdict(path, False):
            return skips.EXCLUDED
        verdict = self.include.verdict(path, False) if self.include else None
        included = self.included if verdict is None else verdict
        reason = "" if included else self.skipped or self.ignores.reason(path, False) or skips.path_reason(path)
        return reason or ListedFile(path, "", 0, included, not_secret, self._role(path))

    def _role(self, path: str) -> Role | None:
        """Return the role that the settings give the file, or else the nearest folder above it."""
        is_folder = False
        while self.roles and path:
            if role := next((role for role, patterns in self.roles if patterns.verdict(path, is_folder)), None):
                return role
            path, is_folder = path.rpartition("/")[0], True
        return None

    def _unless_included(self, folder: str, reason: str) -> "Rules | str":
        if not reason:
            return self
        return replace(self, skipped=reason) if self.include.reaches_into(folder) else reason


def _as_pattern(line: str) -> str:
    """People write `./docs` and `docs\\api` in settings, which git would never match."""
    line = line if any(f"\\{special}" in line for special in "[]!# ") else line.replace("\\", "/")
    return line[1:] if line.startswith("./") else line
