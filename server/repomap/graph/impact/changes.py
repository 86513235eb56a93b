"""What differs between a commit and the workspace as it is now, unsaved buffers included."""

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from repomap.files import reading, skips
from repomap.files.git import Git, GitError
from repomap.frameworks.model import unnamed_symbol
from repomap.graph.impact.changed_symbols import Version, changed_names
from repomap.graph.impact.old_side import ChangedRoutes, changed_routes, earlier_edges
from repomap.graph.impact.starts import CHANGED, Start, nodes_in, start_at
from repomap.graph.targets import Place, Target
from repomap.index.analysis import Analysis, analyse
from repomap.index.lookup import skipped_entry
from repomap.index.outline import outline_of
from repomap.index.snapshot import Snapshot
from repomap.resolve.current import route_table
from repomap.resolve.edges import WHOLE_FILE
from repomap.resolve.nodes import Node, node_of, route_node
from repomap.resolve.stages.versions import versions_of

_ROUTES = "(routes)"  # stands for the lines of changed routes, as if they were a definition
_SUBMODULE, _LINK = "160000", "120000"


@dataclass(frozen=True)
class Changes:
    starts: Sequence[Start]
    skipped: Mapping[str, str]  # tracked files that were modified but are no part of the graph, and why not


def changes_since(snapshot: Snapshot, root: Path, revision: str) -> Changes:
    """Return what has changed since a revision. A renamed file counts as one deleted and one added."""
    git, known = Git(root), set[str]()
    before: dict[str, Analysis | None] = {}
    starts, skipped = [], {}
    for path, old in _differing(snapshot, git, git.commit(revision), "", known):
        if path in versions_of(snapshot) and (old is None or path not in snapshot.files):
            starts.append(start_at(snapshot, Place(path)))
        elif path not in snapshot.files and (entry := skipped_entry(snapshot, path)):
            skipped[path] = snapshot.skipped[entry]
        else:
            before[path] = analyse(path, old or reading.Content("", reading.digest_of(""), "", ""))
    added = sorted(snapshot.files.keys() - known)
    for path in added:  # whatever has come to import it has changed too
        starts.append(start_at(snapshot, Place(path))._replace(nodes=dict.fromkeys(nodes_in(snapshot, path), CHANGED)))
    with snapshot.with_files(before | dict.fromkeys(added)) as old_side:
        with_routes = {route.path for side in (old_side, snapshot) for route in route_table(side).routes}
        for path in sorted((before.keys() | with_routes).difference(added)) if before or added else ():
            starts += _starts_in(old_side, snapshot, path)
    return Changes(sorted(starts, key=_in_order), dict(sorted(skipped.items())))


def _starts_in(old: Snapshot, new: Snapshot, path: str) -> Iterator[Start]:
    def with_past(target: Target, nodes: Sequence[Node], change: int = CHANGED) -> Start:
        return Start(target, dict.fromkeys(nodes, change), list(earlier_edges(old, new, nodes)))

    if path not in new.files:
        yield with_past(Target(path, "", None), nodes_in(old, path), CHANGED | WHOLE_FILE)
        return
    routes = changed_routes(old, new, path)
    for route, is_gone in routes.routes:
        location = None if is_gone else new.location(path, route.line)
        yield with_past(Target(path, route.label, location), [route_node(route)])
    if old.files[path] == new.files[path]:
        return
    was, now = outline_of(old, path), outline_of(new, path)
    names = _changed_names(old, new, path, routes)
    if names is None:
        yield start_at(new, Place(path))
        names = was.positions.keys() - now.positions.keys()
    for name in names:
        if symbol := now.named(name):
            yield start_at(new, Place(path, symbol))
        elif (symbol := was.named(name)) and symbol.kind != "section":
            yield with_past(Target(path, name, None), [node_of(path, symbol)])


def _changed_names(old: Snapshot, new: Snapshot, path: str, routes: ChangedRoutes) -> set[str] | None:
    """Return the definitions that differ, or None if the change cannot be pinned on those and on routes."""
    hidden_values = {reading.hidden_part(side.files[path].digest) for side in (old, new)}
    if not new.files[path].language or len(hidden_values) > 1:
        return None
    versions = (
        Version(side.lines(path), [*side.symbols(path), *(unnamed_symbol(_ROUTES, at, at) for at in lines)])
        for side, lines in ((old, routes.old_lines), (new, routes.new_lines))
    )
    return changed_names(*versions)


def _differing(
    snapshot: Snapshot, git: Git, commit: str, prefix: str, known: set[str]
) -> Iterator[tuple[str, reading.Content | None]]:
    """Yield each changed or deleted file, with its old content if it is at hand. Add the commit's paths to `known`."""
    suspects: dict[str, str] = {}
    absent, staged = git.not_checked_out(), git.staged()

    def is_untouched(relative: str, name: str) -> bool:
        """Return whether the file is as git last saw it, which also holds for one under a clean filter."""
        entry = None if prefix + relative in snapshot.buffers else staged.get(relative)
        return entry is not None and entry.blob == name and entry.is_untouched(git.folder / relative)

    for mode, name, relative in git.tree(commit):
        path = prefix + relative
        known.add(path)
        if mode == _SUBMODULE:
            yield from _differing_in_submodule(snapshot, git.folder / relative, name, f"{path}/", known)
        elif path in snapshot.files:
            if not _is_blob(snapshot.text(path), name) and not is_untouched(relative, name):
                suspects[path] = name
        elif skipped_entry(snapshot, path):
            if relative not in absent and not is_untouched(relative, name):
                yield path, None
        elif mode != _LINK and relative not in absent and _is_deleted_source(git.folder / relative, path):
            suspects[path] = name
    added = (prefix + relative for relative in staged if prefix + relative not in known)
    yield from ((path, None) for path in added if path not in snapshot.files and skipped_entry(snapshot, path))
    for path, blob in zip(suspects, git.blobs(list(suspects.values())), strict=True):
        candidate = snapshot.stored.candidate(path)
        content = None if blob is None else reading.content_of(candidate, blob)
        old = None if content is None or content.skip else content
        if not (old and path in snapshot.files and old.digest == snapshot.files[path].digest):
            yield path, old  # line endings and encodings do not count


def _differing_in_submodule(
    snapshot: Snapshot, folder: Path, commit: str, prefix: str, known: set[str]
) -> list[tuple[str, reading.Content | None]]:
    if not any(path.startswith(prefix) for path in snapshot.files):
        return []
    try:
        return list(_differing(snapshot, Git(folder), commit, prefix, known))
    except GitError:  # it lacks the commit, so all of its files count as new
        return []


def _is_blob(text: str, name: str) -> bool:
    data = text.encode()
    digest = hashlib.new("sha1" if len(name) == 40 else "sha256", b"blob %d\0" % len(data), usedforsecurity=False)
    digest.update(data)
    return digest.hexdigest() == name


def _is_deleted_source(file: Path, path: str) -> bool:
    folders = path.split("/")[:-1]
    is_skipped = not path.isprintable() or skips.has_secret_name(path) or any(map(skips.folder_reason, folders))
    return not is_skipped and not os.path.lexists(file)


def _in_order(start: Start) -> tuple[str, bool, int, str]:
    target = start.target
    return target.path, target.location is None, target.location.line if target.location else 0, target.symbol
