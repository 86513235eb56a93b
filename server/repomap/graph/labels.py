"""From a translation, named by its key or its line, to the templates and the code that show it."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from repomap.base.errors import RepoMapError
from repomap.base.wire import Location
from repomap.frameworks.markup import labels
from repomap.graph.calls import CallSite, definition_around, first_step
from repomap.graph.file_graph import import_coverage
from repomap.graph.references import References, usage_at
from repomap.graph.targets import Target, places_named
from repomap.index.snapshot import Snapshot
from repomap.languages.translations import is_catalogue, translations_in
from repomap.languages.workspace import folders_above, join
from repomap.resolve.current import entry_points
from repomap.resolve.edges import Confidence, Position

_LINE = re.compile(r"(.+?):([0-9]{1,9})(?::[0-9]+)?:?")
_NOT_FOLLOWED = "Keys that are computed, or that a scope shortens, are not followed."


class Label(NamedTuple):
    path: str  # of a catalogue
    line: int
    key: str


def label_named(snapshot: Snapshot, name: str, relative: Callable[[str], str]) -> Label | None:
    """Return the translation on FILE:LINE, or the one with a key that is no file's or symbol's name."""
    if (place := _LINE.fullmatch(name)) and (path := relative(place[1])) in snapshot.files:
        line, is_text = int(place[2]), is_catalogue(path)
        key = labels.key_on(path, snapshot.text(path), line) if is_text else ""
        return Label(path, line, key) if key and not _is_in_function(snapshot, path, line) else None
    last = re.split(r"[.:]", name.rstrip("."))[-1]
    if not last.strip() or _names_code(snapshot, name, relative):
        return None
    catalogues = [path for path in snapshot.files if is_catalogue(path)]
    for path in sorted(catalogues, key=lambda path: (not re.search(r"\ben\b", path), path)):
        text = snapshot.text(path)
        for entry in translations_in(path, text) if last in text else ():
            if name in labels.spellings(path, entry.key):
                return Label(path, entry.line, entry.key)
    return None


def references_to(snapshot: Snapshot, label: Label) -> References:
    usages = (usage_at(snapshot, *place, Confidence.LIKELY) for place in _places_showing(snapshot, label))
    return References(
        Target(label.path, label.key, Location(label.path, label.line)),
        tuple(sorted(usages, key=lambda usage: usage.test)),
        import_coverage(snapshot),
        _NOT_FOLLOWED,
    )


def controls_showing(snapshot: Snapshot, label: Label) -> list[CallSite]:
    """Return the starts of a trace: each control or function, outside tests, that shows the translation."""
    places = (place for place in _places_showing(snapshot, label) if snapshot.files[place[0]].role != "test")
    around = (definition_around(snapshot, path, position.line) for path, position in places)
    by_start = {(each.path, each.symbol.start_line): each for each in around}  # a title and a label share a button
    return [first_step(snapshot, each) for each in by_start.values()]


def _names_code(snapshot: Snapshot, name: str, relative: Callable[[str], str]) -> bool:
    try:
        return bool(places_named(snapshot, name, relative))
    except RepoMapError:  # also where several symbols have the name
        is_symbol = any(each.kind not in ("section", "test") for _, each in snapshot.symbols_named(name))
        return is_symbol or any(each.name == name for each in entry_points(snapshot))


def _is_in_function(snapshot: Snapshot, path: str, line: int) -> bool:
    """A folder of translations also holds the code that loads them."""
    functions = (each for each in snapshot.symbols(path) if each.kind in ("function", "method", "class"))
    return any(each.start_line <= line <= each.end_line for each in functions)


def _places_showing(snapshot: Snapshot, label: Label) -> list[tuple[str, Position]]:
    found = set(_extracted_from(snapshot, label))
    for key in labels.spellings(label.path, label.key):
        for path in snapshot.files_containing(key):
            if snapshot.files[path].role in ("code", "test", "example") and not is_catalogue(path):
                for line, text in enumerate(snapshot.lines(path), 1):
                    found.update((path, Position(line, at, len(key))) for at in labels.columns_asking_for(key, text))
    return sorted(found)


def _extracted_from(snapshot: Snapshot, label: Label) -> Iterator[tuple[str, Position]]:
    """The noted line may be out of date, so the nearest one that has the text counts."""
    for written, noted, start in labels.origins_of(snapshot.text(label.path), label.key):
        paths = (join(folder, written) for folder in folders_above(label.path))
        if not (path := next((each for each in paths if each in snapshot.files), None)):
            continue
        whole = re.compile(rf"""(?:^|[>"'`])\s*({re.escape(start)})(?!\w)""")
        lines = enumerate(snapshot.lines(path), 1)
        places = [Position(line, found.start(1), len(start)) for line, text in lines if (found := whole.search(text))]
        if places:
            yield path, min(places, key=lambda place: abs(place.line - noted))
