"""Find the module or the focus that a user named."""

import posixpath
from collections.abc import Iterable

from repomap.base.errors import UnknownTargetError
from repomap.context.importance import code_files, source_files
from repomap.graph.targets import places_named
from repomap.graph.wording import listed
from repomap.index.lookup import indexed_file, nearest, suggestion
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Symbol
from repomap.languages.workspace import folders_above, is_within


def code_within(snapshot: Snapshot, folder: str) -> list[str]:
    """Return the implementation below a folder; where it has none, its other code; where it has none, all its files."""
    for paths in (source_files(snapshot), [file.path for file in code_files(snapshot)], snapshot.files):
        if inside := [path for path in paths if is_within(path, folder)]:
            return inside
    return []


def module_named(snapshot: Snapshot, name: str) -> str:
    """Return the folder or file for a path, the end of one, or a dotted name. The top folder is ""."""
    folders = {folder for path in snapshot.files for folder in folders_above(path)}
    name = "" if name == "." else name
    if name in folders or name in snapshot.files:
        return name
    endings = f"/{name}", "/" + name.replace("::", "/").replace(".", "/")
    sources = source_files(snapshot)
    for places in (
        {folder: folder for path in sources for folder in folders_above(path)},
        {path: path if path.endswith(endings[0]) else posixpath.splitext(path)[0] for path in sources},
        {folder: folder for folder in folders},
    ):
        found = sorted(place for place, called in places.items() if f"/{called}".endswith(endings))
        if len(found) > 1:
            raise UnknownTargetError(f"{name} is ambiguous: {listed(found, 8)}.")
        if found:
            return found[0]
    if any(
        f"{name}/".startswith(skipped) if skipped.endswith("/") else name == skipped for skipped in snapshot.skipped
    ):
        indexed_file(snapshot, name if name in snapshot.skipped else f"{name}/")
    raise UnknownTargetError(f"{name} is not in the index.{suggestion(nearest(name, sorted({*folders, *sources})))}")


def focus_named(snapshot: Snapshot, names: Iterable[str]) -> dict[str, list[Symbol]]:
    """Return the files for some files, modules and symbols, each with the symbols meant, if any."""
    focus: dict[str, list[Symbol]] = {}
    for name in names:
        for path, symbols in _files_for(snapshot, name).items():
            focus.setdefault(path, []).extend(symbols)
    return focus


def _files_for(snapshot: Snapshot, name: str) -> dict[str, list[Symbol]]:
    try:
        place = module_named(snapshot, name)
    except UnknownTargetError:
        qualified = "." + name.replace("::", ".")
        found: dict[str, list[Symbol]] = {}
        for path, symbol in snapshot.symbols_named(qualified.rpartition(".")[2]):
            if f".{symbol.qualified_name}".endswith(qualified) and symbol.kind != "section":
                found.setdefault(path, []).append(symbol)
        if not found and ":" not in name and " /" not in name:
            raise
        for path, named in () if found else places_named(snapshot, name, str):
            found[path] = [named] if named else []
        return {path: symbols for path, symbols in found.items() if path in source_files(snapshot)} or found
    return {path: [] for path in ([place] if place in snapshot.files else code_within(snapshot, place))}
