"""The walk over a workspace. It remembers each folder's rules, so that one folder can be listed again by itself."""

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from repomap.base.errors import WorkspaceError
from repomap.base.limits import MAX_FILES
from repomap.base.settings import WORKSPACE_FILE, Settings, WorkspaceSettings
from repomap.files import skips
from repomap.files.ignores import IGNORE_FILE
from repomap.files.reading import ListedFile, is_link, size_limit, stamp_of
from repomap.files.rules import Rules

_RULE_FILES = frozenset({IGNORE_FILE, WORKSPACE_FILE})


@dataclass
class Listing:
    """What a walk found. A skipped folder's path ends with "/"."""

    candidates: list[ListedFile] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    scope: set[str] | None = None  # the folders that it speaks for; None for all


def parent_of(path: str) -> str:
    return path.removesuffix("/").rpartition("/")[0]


def shapes_rules(path: str) -> bool:
    """Return whether a change to this file can change which other files are indexed."""
    name = path.rpartition("/")[2]
    return name in _RULE_FILES or bool(skips.marker_reason({name}))


class Tree:
    def __init__(self, root: Path, settings: Settings, *, personal: bool = True) -> None:
        if settings.failure:
            raise WorkspaceError(settings.failure)
        self.root = root
        self.problems: tuple[str, ...] = ()
        self._settings = settings
        self._personal = personal
        self._cache_dir = str(settings.cache_dir)
        self._entered: dict[str, Rules] = {}

    @property
    def folders(self) -> set[str]:
        """Those that the last walk entered."""
        return set(self._entered)

    def walk(self) -> Listing:
        workspace = WorkspaceSettings.load(self.root)
        rules = Rules.for_workspace(self.root, self._settings, workspace, personal=self._personal)
        listing = Listing()
        entered: dict[str, Rules] = {}
        pending = [("", rules)]
        while pending:
            pending += self._enter(*pending.pop(), listing, entered)
            if len(listing.candidates) > MAX_FILES:
                raise WorkspaceError(
                    f"{self.root} holds more than {MAX_FILES:,} files. "
                    f"Open a folder inside it, or list folders under `exclude` in {WORKSPACE_FILE}."
                )
        if "" not in entered:
            raise WorkspaceError(f"{self.root} cannot be read: it is gone, or you have no permission.")
        self._entered, self.problems = entered, tuple(rules.ignores.problems)
        return listing

    def walk_around(self, changed: Iterable[str]) -> Listing:
        """List the folders of the changed paths; or everything, if a rule or the set of folders has changed."""
        folders = set()
        for path in changed:
            if shapes_rules(path):
                return self.walk()
            if parent_of(path) in self._entered:
                folders.add(parent_of(path))
        listing = Listing(scope=folders)
        found: dict[str, Rules] = {}
        try:
            for folder in folders:
                entries, rules = self._entries(folder), self._entered[folder]
                if folder and not rules.included and skips.listing_reason(folder, {entry.name for entry in entries}):
                    return self.walk()
                found.update(self._list(folder, entries, rules, listing))
        except OSError:
            return self.walk()
        newly_entered: dict[str, Rules] = {}
        for folder in found.keys() - self._entered.keys():  # most are skipped again, for what they hold
            self._enter(folder, found[folder], listing, newly_entered)
        known = {folder for folder in self._entered if folder and parent_of(folder) in folders}
        return listing if known <= found.keys() and not newly_entered and self._entered else self.walk()

    def admit(self, path: str) -> ListedFile | None:
        """Judge a path that may not be on disk yet, such as an editor's new buffer."""
        entered = self._entered
        names = path.split("/")
        rules: Rules | str | None = entered.get("")
        for depth in range(1, len(names)):
            folder = "/".join(names[:depth])
            if not isinstance(rules, Rules) or (folder not in entered and os.path.lexists(self.root / folder)):
                return None
            rules = entered.get(folder) or rules.inside(folder)
        verdict = rules.admit(path) if isinstance(rules, Rules) else None
        return verdict if isinstance(verdict, ListedFile) else None

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        with os.scandir(os.path.join(self.root, folder)) as entries:
            return list(entries)

    def _enter(self, folder: str, rules: Rules, listing: Listing, entered: dict[str, Rules]) -> list[tuple[str, Rules]]:
        try:
            entries = self._entries(folder)
        except OSError:
            listing.skipped[folder + "/"] = skips.UNREADABLE
            return []
        inside = rules.after_listing(self.root, folder, {entry.name for entry in entries})
        if isinstance(inside, str):
            listing.skipped[folder + "/"] = inside
            return []
        entered[folder] = inside
        return self._list(folder, entries, inside, listing)

    def _list(
        self, folder: str, entries: list[os.DirEntry[str]], rules: Rules, listing: Listing
    ) -> list[tuple[str, Rules]]:
        """Add a folder's files to `listing`, and return the subfolders to enter."""
        subfolders = []
        prefix = folder + "/" if folder else ""
        for entry in entries:
            if entry.name in skips.VERSION_CONTROL_FOLDERS or entry.path == self._cache_dir:
                continue
            path = prefix + entry.name
            if not path.isascii() and (printable := path.encode(errors="replace").decode()) != path:
                listing.skipped[printable] = "name is not UTF-8"
            elif entry.is_dir(follow_symlinks=False):
                is_junction = sys.platform == "win32" and is_link(entry.stat(follow_symlinks=False))
                inside = skips.LINK if is_junction else rules.inside(path)
                if isinstance(inside, str):
                    listing.skipped[path + "/"] = inside
                else:
                    subfolders.append((path, inside))
            elif isinstance(verdict := _judge_file(entry, path, rules), str):
                listing.skipped[path] = verdict
            else:
                listing.candidates.append(verdict)
        return subfolders


def _judge_file(entry: os.DirEntry[str], path: str, rules: Rules) -> ListedFile | str:
    verdict = rules.admit(path)
    if isinstance(verdict, str):
        return verdict
    try:
        # A link's target is indexed under its own path, or lies outside the workspace.
        if not entry.is_file(follow_symlinks=False):
            return skips.LINK if entry.is_symlink() else skips.SPECIAL
        status = entry.stat(follow_symlinks=False)
    except OSError:
        return skips.UNREADABLE
    if status.st_size > size_limit(path):
        return skips.TOO_LARGE
    return ListedFile(path, stamp_of(status), status.st_size, *verdict[3:])
