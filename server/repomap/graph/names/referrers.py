"""Who refers to a definition: the index finds candidates, imports narrow them down, and jedi has the last word."""

import functools
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from repomap import languages
from repomap.graph.file_graph import DOCUMENT_LINK, file_graph
from repomap.graph.names.definitions import Definition
from repomap.graph.names.dialects import GLOBAL_NAMES, dialect_of
from repomap.graph.names.inference import Inference, Meanings
from repomap.graph.names.matching import Match, Matcher
from repomap.graph.names.overrides import overrides_of
from repomap.graph.names.scopes import WHOLE, scope_of
from repomap.graph.names.sightings import sightings
from repomap.graph.names.trails import default_export
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Reference
from repomap.languages.workspace import folder_of

_PARSED_FILES = 512
_AUDIENCES = 32


class Referrer(NamedTuple):
    path: str
    use: Reference
    confirmed: bool
    is_solid: bool  # confirmed, or at least likely


def referrers(
    snapshot: Snapshot, definition: Definition, inference: Inference, *, only_solid: bool = False
) -> list[Referrer]:
    """In order of path and line."""
    matcher = Matcher(snapshot, definition, overrides_of(snapshot, definition))
    least = Match.LIKELY if only_solid else Match.POSSIBLE
    glimpses = {
        path: max((matcher.match(path, use) for use in uses), default=Match.NO)
        for path, uses in candidate_files(snapshot, definition).items()
    }

    def promise(path: str) -> tuple[bool, bool, int]:
        return glimpses[path] < least, snapshot.files[path].role != "code", -glimpses[path]

    found = []
    names, importers = _names_and_importers(snapshot, definition)
    for path in sorted(glimpses, key=promise):  # jedi's time may not reach the last ones
        # Parsing is what takes the time, so it needs a prospect.
        is_importer = path == definition.path or (not definition.owner and path in importers)
        if glimpses[path] < least and not is_importer and not (glimpses[path] and inference.can_tell(path)):
            continue
        matches = {
            use: match for use in uses_in(snapshot, path, frozenset(names)) if (match := matcher.match(path, use))
        }
        for (use, match), meanings in zip(matches.items(), inference.meanings(path, list(matches)), strict=True):
            confirmed = _means(meanings, definition)
            if confirmed or (not meanings and match >= least):
                found.append(Referrer(path, use, confirmed, confirmed or match >= Match.LIKELY))
    return sorted(found, key=lambda referrer: (referrer.path, referrer.use.line, referrer.use.column))


def candidate_files(snapshot: Snapshot, definition: Definition) -> dict[str, list[Reference]]:
    """The files that can see the definition and hold one of its names, with the places where they do."""
    dialect = dialect_of(snapshot.files[definition.path].language)
    names, importers = _names_and_importers(snapshot, definition)
    paths = importers.union(*map(snapshot.files_mentioning, names))
    if dialect not in GLOBAL_NAMES:
        paths &= snapshot.memo(_audiences)(definition.path, definition.owner)
    candidates = {}
    for path in sorted(paths):
        if dialect and dialect_of(snapshot.files[path].language) == dialect:
            text = snapshot.text(path)
            if uses := [use for name in names for use, _, _ in sightings(text, name, dialect)]:
                candidates[path] = uses
    return candidates


def _means(meanings: Meanings, definition: Definition) -> bool:
    name = definition.symbol.qualified_name
    return not meanings.isdisjoint({(definition.path, name), (f"{definition.path}i", name)})  # or its stub


def uses_in(snapshot: Snapshot, path: str, names: frozenset[str] | None = None) -> Sequence[Reference]:
    return snapshot.memo(_Parses).uses(path, names)


class _Parses:
    """Reading every identifier takes far longer than reading a few, so it waits for a file's second question."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._first_names: dict[str, frozenset[str]] = {}
        self._parse = functools.lru_cache(_PARSED_FILES)(self._read)

    def uses(self, path: str, names: frozenset[str] | None) -> Sequence[Reference]:
        if names is not None and not any(map(self._snapshot.text(path).__contains__, names)):
            return ()
        if names is None or self._first_names.setdefault(path, names) == names:
            return self._parse(path, names)
        return [use for use in self._parse(path, None) if use.name in names]

    def _read(self, path: str, names: frozenset[str] | None) -> list[Reference]:
        return languages.references(self._snapshot.files[path].language, self._snapshot.text(path), names)


def _names_and_importers(snapshot: Snapshot, definition: Definition) -> tuple[set[str], set[str]]:
    """The definition's name with every alias that imports give it, and the files that give them."""
    path, symbol, owner = definition
    seen = {(path, symbol.name)}
    if not owner and scope_of(snapshot, path).dialect == "javascript" and default_export(snapshot, path) == symbol.name:
        seen |= {(path, "default"), (path, WHOLE)}
    ahead = deque(() if owner else seen)
    while ahead:
        fresh = set(_passed_on(snapshot, *ahead.popleft())) - seen
        seen |= fresh
        ahead += fresh
    return {name for _, name in seen} - {"default", WHOLE}, {file for file, _ in seen}


def _passed_on(snapshot: Snapshot, path: str, name: str) -> Iterator[tuple[str, str]]:
    for edge in file_graph(snapshot).incoming.get(path, ()):
        if name in edge.names or (not edge.names and (edge.reexport or name == WHOLE)):
            for binding in scope_of(snapshot, edge.from_).by_target.get(path, ()):
                if binding.original == name or (binding.local == WHOLE and binding.link.reexport):
                    yield edge.from_, name if binding.local == WHOLE else binding.local


def _audiences(snapshot: Snapshot) -> Callable[[str, str], set[str]]:
    return functools.lru_cache(_AUDIENCES)(functools.partial(_files_that_can_see, snapshot))


def _files_that_can_see(snapshot: Snapshot, home: str, owner: str) -> set[str]:
    """Those from which a chain of imports leads to `home`: a value can come from anywhere along the chain."""
    incoming, language = file_graph(snapshot).incoming, snapshot.files[home].language
    seen = {home}
    if owner and language != "python":  # the member's type may be declared in another file
        seen.update(path for path, symbol in snapshot.symbols_named(owner) if symbol.name == owner)
    if language == "go":
        seen = {path for path in seen if folder_of(path) == folder_of(home)}
    ahead = list(seen)
    while ahead:
        fresh = {edge.from_ for edge in incoming.get(ahead.pop(), ()) if edge.kind != DOCUMENT_LINK} - seen
        seen |= fresh
        ahead += fresh
    return seen
