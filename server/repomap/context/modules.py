"""The rows of the map's table of modules."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from repomap.context.derived_purpose import derived_purpose
from repomap.context.importance import code_files, source_files, source_usages
from repomap.context.purpose import purpose_of
from repomap.graph.diagram import Module
from repomap.index.outline import owner_of
from repomap.index.snapshot import Snapshot
from repomap.languages.workspace import folder_of, folders_above

_TELLING = re.compile(r"[^_].")  # neither private nor a type variable
_MOST_NAMES = 3
_MOST_UNDRAWN = 20
_MOST_TEST_FOLDERS = 6


class ModuleEntry(NamedTuple):
    path: str  # "" for the top folder
    files: int
    purpose: str
    names: Sequence[tuple[str, str]]  # what other modules use most, each with its file


def module_entries(snapshot: Snapshot, modules: Sequence[Module]) -> list[ModuleEntry]:
    """Return the modules of the diagram and those that it leaves out, then the folders of tests."""
    sizes: Counter[str] = Counter()
    for module in modules:
        sizes["" if module.path == "." else module.path] += module.files
    sizes.update(_undrawn(snapshot, sizes))
    names = _most_used(snapshot, set(sizes))
    members: defaultdict[str | None, list[str]] = defaultdict(list)
    for file in code_files(snapshot):
        members[_module_of(file.path, sizes)] += [file.path] * (file.role != "test")
    entries, said = [], {purpose_of(snapshot, "")}
    for path in sorted(sizes, key=lambda path: path.split("/")):
        purpose = purpose_of(snapshot, path)
        purpose = purpose if purpose and purpose not in said else derived_purpose(snapshot, path, members[path])
        entries.append(ModuleEntry(path, sizes[path], purpose, names[path]))
        said.add(purpose)
    return [*entries, *_test_folders(snapshot)]


def _undrawn(snapshot: Snapshot, drawn: Mapping[str, int]) -> dict[str, int]:
    """Return the largest folders of implementation that have no box, as happens when nothing imports them."""
    code = [file.path for file in code_files(snapshot) if file.role != "test"]
    if drawn.get("", 0) > sum("/" not in path for path in code):  # the top folder's box has taken in others
        return {}
    parents = {folder for path in drawn for folder in folders_above(path)} | {""}
    sizes: Counter[str] = Counter()
    for path in code:
        folders = [folder for folder in folders_above(path) if folder]
        if path in source_files(snapshot) and not path.startswith(".") and drawn.keys().isdisjoint([path, *folders]):
            own = [folder for folder in reversed(folders) if folder not in parents]
            sizes.update([next((folder for folder in own if purpose_of(snapshot, folder)), own[0])] if own else [])
    return dict(sorted(sizes.items(), key=lambda entry: (-entry[1], entry[0]))[:_MOST_UNDRAWN])


def _module_of(path: str, modules: Container[str]) -> str | None:
    return next((place for place in (path, *folders_above(path)) if place in modules), None)


def _most_used(snapshot: Snapshot, modules: set[str]) -> dict[str, list[tuple[str, str]]]:
    counts: defaultdict[str | None, Counter[tuple[str, str]]] = defaultdict(Counter)
    for path, uses in snapshot.memo(source_usages).items():
        symbols, module = snapshot.symbols(path), _module_of(path, modules)
        for use in uses:
            if _module_of(use.user, modules) != module:
                used = (symbols[at] for at in use.symbols)
                counts[module].update(
                    {(s.name, path) for s in used if not owner_of(s, symbols) and _TELLING.match(s.name)}
                )
    most_used = {}
    for module in modules:
        files: dict[str, str] = {}
        for name, path in sorted(counts[module], key=lambda key: (-counts[module][key], key)):
            files.setdefault(name, path)
        most_used[module] = sorted(list(files.items())[:_MOST_NAMES])  # by name, so that small shifts change nothing
    return most_used


def _test_folders(snapshot: Snapshot) -> Iterator[ModuleEntry]:
    code = code_files(snapshot)
    mixed = {folder for file in code if file.role != "test" for folder in folders_above(file.path)} | {""}
    sizes = Counter(
        folder
        for file in code
        for folder in folders_above(file.path)
        if folder not in mixed and folder_of(folder) in mixed
    )
    for folder in sorted(sorted(sizes, key=lambda folder: (-sizes[folder], folder))[:_MOST_TEST_FOLDERS]):
        yield ModuleEntry(folder, sizes[folder], purpose_of(snapshot, folder) or "Tests", ())
