"""What differs between a commit and the workspace as it is now, unsaved buffers included."""

import hashlib
import os
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, replace
from pathlib import Path

from repomap import languages
from repomap.files import reading, skips
from repomap.files.git import Git, GitError
from repomap.files.text import split_lines
from repomap.graph.impact.changed_symbols import Version, changed_names
from repomap.graph.names.definitions import Outline, outline_of
from repomap.graph.targets import Place
from repomap.index.analysis import Analysis, analyse
from repomap.index.lookup import skipped_entry
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Symbol

_MOST_SYMBOLS = 200  # a larger change is followed file by file, which is far quicker
_SUBMODULE, _LINK = "160000", "120000"


@dataclass(frozen=True)
class Changes:
    places: tuple[Place, ...]
    gone: frozenset[Place]
    restored: Mapping[str, Analysis]  # deleted files as they were, and others with their deleted definitions
    skipped: Mapping[str, str]  # tracked files that were modified but are not indexed, and why not


def changes_since(snapshot: Snapshot, root: Path, revision: str) -> Changes:
    """Return what has changed since a revision. A renamed file counts as one deleted and one added."""
    git = Git(root)
    known: set[str] = set()
    places: list[Place] = []
    gone: set[Place] = set()
    deleted, skipped = {}, {}
    for path, old in _differing(snapshot, git, git.commit(revision), "", known):
        if path in snapshot.files:
            for place, is_gone in _changed_places(snapshot, path, old):
                places.append(place)
                gone.update([place] if is_gone else [])
        elif entry := skipped_entry(snapshot, path):
            skipped[path] = snapshot.skipped[entry]
        else:
            deleted[path] = analyse(path, reading.Content("", reading.digest_of(old or ""), old or "", ""))
            gone.add(Place(path))
    if sum(place.symbol is not None for place in places) > _MOST_SYMBOLS:
        places, gone = list({Place(place.path) for place in places}), set(map(Place, deleted))
    places += [Place(path) for path in (*deleted, *snapshot.files.keys() - known)]
    restored = deleted | dict(_with_deleted_definitions(snapshot, gone))
    return Changes(tuple(sorted(places, key=_in_order)), frozenset(gone), restored, dict(sorted(skipped.items())))


def _with_deleted_definitions(snapshot: Snapshot, gone: Set[Place]) -> Iterator[tuple[str, Analysis]]:
    """Yield the files that have lost definitions, with those added past the last line, where they hold no code."""
    lost: dict[str, list[Symbol]] = {}
    for path, symbol in sorted(gone, key=_in_order):
        if symbol:
            past = snapshot.files[path].lines + 1
            lost.setdefault(path, []).append(symbol._replace(start_line=past, end_line=past))
    for path, symbols in lost.items():
        file = snapshot.files[path]
        analysis = analyse(path, reading.Content("", file.digest, snapshot.text(path), ""))
        parsed = replace(analysis.parsed, symbols=(*analysis.parsed.symbols, *symbols))
        # Its own digest keeps what is derived from it apart from what is derived from the real file.
        yield path, replace(analysis, file=file._replace(digest=reading.digest_of(repr(parsed))), parsed=parsed)


def _differing(
    snapshot: Snapshot, git: Git, commit: str, prefix: str, known: set[str]
) -> Iterator[tuple[str, str | None]]:
    """Yield each changed or deleted file with its old text, if that can be had. Adds the commit's paths to `known`."""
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
        old = None if content is None or content.skip else content.text
        if path not in snapshot.files or old != snapshot.text(path):  # line endings and encodings do not count
            yield path, old


def _differing_in_submodule(
    snapshot: Snapshot, folder: Path, commit: str, prefix: str, known: set[str]
) -> list[tuple[str, str | None]]:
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
    *folders, name = path.split("/")
    is_skipped = not path.isprintable() or skips.has_secret_name(name) or any(map(skips.folder_reason, folders))
    return not is_skipped and not os.path.lexists(file)


def _changed_places(snapshot: Snapshot, path: str, old_text: str | None) -> list[tuple[Place, bool]]:
    language, new = snapshot.files[path].language, outline_of(snapshot, path)
    if old_text is None or not language:
        return [(Place(path), False)]
    old = Outline(path, languages.parse(language, old_text).symbols)
    names = changed_names(Version(split_lines(old_text), old.symbols), Version(snapshot.lines(path), new.symbols))
    if names is None:
        return [(Place(path), False)]
    places = []
    for name in names:
        if symbol := new.named(name):
            places.append((Place(path, symbol), False))
        elif symbol := old.named(name):
            holder = old.symbols[symbol.parent] if symbol.parent >= 0 else None
            kept = holder and new.named(holder.qualified_name)
            places.append((Place(path, symbol._replace(parent=new.symbols.index(kept) if kept else -1)), True))
    return places


def _in_order(place: Place) -> tuple[str, int, str]:
    return (place.path, place.symbol.start_line, place.symbol.qualified_name) if place.symbol else (place.path, 0, "")
