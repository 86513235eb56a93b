"""From what a user names to places in the index."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from repomap.base.checks import checked_count
from repomap.base.errors import InvalidRequestError, UnknownTargetError
from repomap.base.wire import Location
from repomap.files import skips
from repomap.graph.inference import Inference
from repomap.graph.wording import listed
from repomap.index.lookup import indexed_file, nearest, suggestion
from repomap.index.outline import is_declaration_file, outline_of, rules_for
from repomap.index.snapshot import Snapshot
from repomap.languages import PROGRAMMING_LANGUAGES
from repomap.languages.model import Symbol
from repomap.languages.workspace import is_within
from repomap.resolve.current import graph_of, routes_serving, symbol_at
from repomap.resolve.edges import Confidence
from repomap.resolve.nodes import path_of
from repomap.resolve.stages.entries import handler_of

_POSITION = re.compile(r"(.+?):([0-9]{1,9})(?:[:-][0-9]+)?:?")
_REQUEST = re.compile(r"[A-Z]+ (/|https?://)|https?://")
_SYMBOL_IN_FILE = re.compile(r"(.+?\.\w+|.*/[^:]+)::?(.+)")
_SEPARATOR = re.compile(r"::|->|[#\\]")
_MOST_CANDIDATES = 12


class Place(NamedTuple):
    """A definition, or without `symbol` a whole file."""

    path: str
    symbol: Symbol | None = None


@dataclass(frozen=True, slots=True)
class Target:
    path: str
    symbol: str  # "" for a whole file
    location: Location | None  # None for what has been deleted


def target_of(snapshot: Snapshot, place: Place) -> Target:
    if place.symbol is None:
        return Target(place.path, "", Location(place.path))
    return Target(place.path, place.symbol.qualified_name, snapshot.symbol_location(place.path, place.symbol))


def places_named(snapshot: Snapshot, text: str, relative: Callable[[str], str]) -> list[Place]:
    """Return the places for a file, a folder, FILE:LINE, FILE::Symbol, a symbol, or the handler of "METHOD /path".

    `relative` gives a path's form in the index.
    """
    if not text.strip():
        raise InvalidRequestError("Name a file or a symbol.")
    if _REQUEST.match(text):
        if not (handlers := [handler_of(route) for route in routes_serving(snapshot, text)]):
            raise UnknownTargetError(f"No route in the index serves {text}. `entries` lists them.")
        return [place_at(snapshot, handlers[0].path, handlers[0].symbol.name_line)]
    path = relative(text)
    if path in snapshot.files:
        return [Place(path)]
    if inside := [Place(file) for file in snapshot.files if path == "." or is_within(file, path)]:
        return inside
    if match := _POSITION.fullmatch(text):
        return [place_at(snapshot, _file_named(snapshot, relative(match[1])), int(match[2]))]
    if match := _SYMBOL_IN_FILE.fullmatch(text):
        return [_symbol_in(snapshot, _file_named(snapshot, relative(match[1])), match[2])]
    name = _SEPARATOR.sub(".", text.removesuffix("()"))
    if found := _symbols_named(snapshot, name):
        return [_only(snapshot, text, found)]
    extension = f".{path.rpartition('.')[2]}"
    if "/" in path or path in snapshot.skipped or any(file.endswith(extension) for file in snapshot.files):
        return [Place(_file_named(snapshot, path))]
    raise UnknownTargetError(f"No file or symbol in the index is named {text}.{_nearest_names(snapshot, name)}")


def module_of(snapshot: Snapshot, path: str, name: str) -> Symbol | None:
    """Return the module for which a file stands as a target: the one called `name`, or else its first."""
    if not rules_for(snapshot, path).modules_are_files:
        return None
    modules = [symbol for symbol in snapshot.symbols(path) if symbol.kind in ("module", "interface")]
    named = [symbol for symbol in modules if f".{symbol.qualified_name}".endswith(f".{name}")]
    return next(iter(named or modules), None)


def place_at(snapshot: Snapshot, path: str, line: int) -> Place:
    """Return the definition around `line`, or else the file."""
    checked_count("line", line, indexed_file(snapshot, path).lines + 1)
    symbol = outline_of(snapshot, path).unit_at(line)
    return _place(snapshot, path, None if symbol is None or symbol.kind == "section" else symbol)


def place_under_cursor(snapshot: Snapshot, path: str, line: int, column: int, inference: Inference) -> Place:
    """Return what the name at the cursor defines or refers to, or else the definition around it."""
    around = place_at(snapshot, path, line)
    for symbol in snapshot.symbols(path):
        is_on_name = symbol.name_line == line and 0 <= column - symbol.name_column <= len(symbol.name)
        if is_on_name and symbol.kind != "section":
            return _place(snapshot, path, symbol)
    edges = graph_of(snapshot).owned_by([path])[path]
    under = [
        (at, edge.confidence, edge.target)
        for edge in edges
        for at in edge.positions()
        if at.line == line and at.length and 0 <= column - at.column <= at.length and edge.kind != "construction"
    ]
    if not under:
        return around
    last = max(at for at, _, _ in under)
    for home, name in sorted(inference.definitions_of(path, [last])[0]):
        if home in snapshot.files and (named := outline_of(snapshot, home).named(name)):
            return Place(home, named)
    likely = (node for at, sureness, node in under if at == last and sureness >= Confidence.LIKELY and path_of(node))
    best = min(likely, key=lambda node: (is_declaration_file(snapshot, path_of(node)), node), default=None)
    return Place(path_of(best), symbol_at(snapshot, best)) if best else around


def skipped_node(snapshot: Snapshot, path: str) -> Place | None:
    """Return a file that search passes over, but that code may still import or open."""
    reasons = (skips.GENERATED, skips.TOO_LARGE, skips.MINIFIED, skips.BINARY)
    return Place(path) if snapshot.skipped.get(path) in reasons else None


def _file_named(snapshot: Snapshot, path: str) -> str:
    """Return the file with this path, or the only one whose path ends with it."""
    if path in snapshot.files or path in snapshot.skipped:
        return indexed_file(snapshot, path).path
    endings = [file for file in snapshot.files if file.endswith(f"/{path}")]
    if len(endings) > 1:
        raise UnknownTargetError(f"{path} could be any of: {listed(endings, _MOST_CANDIDATES)}.")
    return endings[0] if endings else indexed_file(snapshot, path).path


def _symbol_in(snapshot: Snapshot, path: str, text: str) -> Place:
    symbols, name = snapshot.symbols(path), _SEPARATOR.sub(".", text)
    found = [symbol for symbol in symbols if symbol.qualified_name == name]
    found = found or [symbol for symbol in symbols if symbol.qualified_name.endswith(f".{name}")]
    if not found:
        close = nearest(name, (symbol.qualified_name for symbol in symbols))
        raise UnknownTargetError(f"{path} defines nothing named {text}.{suggestion(close)}")
    return _only(snapshot, text, [Place(path, symbol) for symbol in found])


def _symbols_named(snapshot: Snapshot, name: str) -> list[Place]:
    """Return the definitions that a name fits.

    `name` may start with its class, and before that with the end of its module's path.
    """

    def fits(path: str, symbol: Symbol) -> bool:
        module = re.sub(r"(/(__init__|index|mod))?\.\w+$", "", path)
        holders = ("", module.replace("/", "."), module.rpartition("/")[0].replace("/", "."))
        return any(f".{holder}.{symbol.qualified_name}".endswith(f".{name}") for holder in holders)

    found = snapshot.symbols_named(name.rpartition(".")[2])
    return [
        Place(path, symbol) for path, symbol in found if symbol.kind not in ("section", "test") and fits(path, symbol)
    ]


def _only(snapshot: Snapshot, text: str, places: Sequence[Place]) -> Place:
    """Return the one place that is meant, or raise if there are several.

    A type stands for its constructors and extensions, a definition for its prototype and its doubles in tests.
    """
    by_rank: dict[tuple[bool, ...], dict[str, Place]] = {}
    for path, symbol in places:
        assert symbol
        rank = (
            snapshot.files[path].language not in PROGRAMMING_LANGUAGES,
            snapshot.files[path].role == "test",
            symbol.kind in ("impl", "constructor"),
            is_declaration_file(snapshot, path),
        )
        by_rank.setdefault(rank, {}).setdefault(f"{path}::{symbol.qualified_name}", Place(path, symbol))
    best = by_rank[min(by_rank)]
    if len(best) > 1:
        raise UnknownTargetError(f"{text} could be any of: {listed(list(best), _MOST_CANDIDATES)}.")
    return _place(snapshot, *next(iter(best.values())))


def _place(snapshot: Snapshot, path: str, symbol: Symbol | None) -> Place:
    """Return the place, which for a module is its file where the edges to that file are the module's uses."""
    is_module = symbol and symbol.kind in ("module", "interface") and rules_for(snapshot, path).modules_are_files
    return Place(path, None if is_module else symbol)


def _nearest_names(snapshot: Snapshot, name: str) -> str:
    names = snapshot.symbol_names(qualified="." in name)
    return suggestion(nearest(name, [*sorted(names - {name}), *snapshot.files]))
