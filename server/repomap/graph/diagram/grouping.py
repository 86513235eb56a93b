"""Which node each file belongs to, from the finest view asked for to the coarsest that still says something."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from repomap.graph.diagram.folders import Folders
from repomap.languages.workspace import folder_of, folders_above, is_within

DEFAULT_DEPTH = 2
DEFAULT_FOCUS_DEPTH = 1
_FEW_FILES = 8


class Node(NamedTuple):
    path: str
    kind: Literal["folder", "file", "rest"]  # "rest": the files directly in a folder whose other parts have nodes


class Fold(NamedTuple):
    """One step of rolling up: close the folder, or only gather the files directly in it."""

    folder: str
    closes: bool


@dataclass(frozen=True)
class View:
    folders: Folders
    frame: str  # the folder that the diagram is about
    focus: str | None
    opened: frozenset[str]  # their subfolders have nodes
    spread: frozenset[str]  # their files have nodes
    folds: tuple[Fold, ...]  # in the order in which to make them

    def nodes(self, paths: Sequence[str], folds: int) -> dict[str, Node]:
        """Return each path's node after the first `folds` folds."""
        opened = self.opened - {fold.folder for fold in self.folds[:folds] if fold.closes}
        spread = self.spread - {fold.folder for fold in self.folds[:folds]}
        by_folder = {folder: self._folder_node(folder, opened) for folder in set(map(folder_of, paths))}
        nodes = {}
        for path in paths:
            node = by_folder[folder_of(path)]
            is_spread = node.kind == "rest" and node.path in spread and self._stands_alone(path)
            nodes[path] = Node(path, "file") if is_spread or path == self.focus else node
        return nodes

    def _stands_alone(self, path: str) -> bool:
        """Return whether a file gets a node of its own. Tests that lie beside the implementation share one node."""
        is_file_view = self.focus in self.folders.files
        return is_file_view or path in self.folders.implementation or not self.folders.own_weight[folder_of(path)]

    def _folder_node(self, folder: str, opened: frozenset[str]) -> Node:
        for above in reversed([folder, *folders_above(folder)]):
            if above not in opened:
                return Node(self.folders.innermost(above), "folder")
        return Node(folder, "rest")


def view_of(folders: Folders, focus: str | None, depth: int | None) -> View:
    trunk = folders.trunk()
    levels = dict(folders.levels(""))
    if focus in folders.files:
        frame = folder_of(focus)
        opened, spread = set(levels), set(levels)
    elif focus is None:
        frame = trunk
        opened, spread = _opened(folders, "", depth or DEFAULT_DEPTH, with_tests=depth is not None), {""}
        if depth is None or levels[trunk] < depth:
            opened |= {trunk, *folders_above(trunk)}
            spread.add(trunk)
        spread = {each for each in spread if folders.is_flat(each) or folders.own_weight[each] <= _FEW_FILES}
    else:
        frame = folders.chain_end(focus)
        opened = _opened(folders, "", DEFAULT_DEPTH, with_tests=False) | {trunk, *folders_above(trunk)}
        opened = {folder for folder in opened if not is_within(folder, focus)} | {frame, *folders_above(frame)}
        opened |= _opened(folders, focus, depth or DEFAULT_FOCUS_DEPTH, with_tests=True)
        spread = {frame}

    def is_kept_open(folder: str) -> bool:
        holds_frame = is_within(f"{frame}/", folder)
        return holds_frame or 2 * folders.weight[folder] > folders.weight[""] or is_within(f"{trunk}/", folder)

    def is_kept_spread(folder: str) -> bool:
        if folders.own_weight[folder] <= 1:
            return True
        return folder == frame and focus not in folders.files and (focus is not None or folders.is_flat(folder))

    def urgency(fold: Fold) -> tuple[object, ...]:
        """Return a key that puts surroundings before the subject, tests before implementation, deep before shallow, and
        small first.
        """
        weight = folders.weight[fold.folder]
        is_subject = is_within(f"{fold.folder}/", frame)
        return (is_subject, bool(weight), -levels[fold.folder], weight, -len(fold.folder), fold)

    folds = [Fold(folder, True) for folder in opened if not is_kept_open(folder)]
    folds += [Fold(folder, False) for folder in spread if is_kept_open(folder) and not is_kept_spread(folder)]
    return View(folders, frame, focus, frozenset(opened), frozenset(spread), tuple(sorted(folds, key=urgency)))


def _opened(folders: Folders, top: str, depth: int, *, with_tests: bool) -> set[str]:
    opened = {top}
    for folder, level in folders.levels(top):
        if level < depth and folders.children.get(folder) and (with_tests or folders.weight[folder]):
            opened.add(folder)
    return opened
