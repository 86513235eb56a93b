"""Narrow look-ups of a snapshot's routes and entry points. A tracked result rests only on the groups that it got."""

from collections.abc import Callable, Hashable, Sequence, Set
from functools import cached_property
from typing import Any, TypeVar

from repomap.frameworks.model import Defined, EntryPoint, Route
from repomap.frameworks.request_matcher import RequestMatcher, pattern_of
from repomap.frameworks.requests import Request
from repomap.index.entry_points import entry_points
from repomap.index.routes import route_table
from repomap.index.snapshot import Snapshot
from repomap.index.tracking import tracked
from repomap.languages.workspace import folder_of

T = TypeVar("T")
_Items = Callable[[Snapshot], Sequence[T]]
_KeyOf = Callable[[T], Hashable]


class SnapshotTargets:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    @property
    def has_routes(self) -> bool:
        return bool(self._matcher.declaring)

    def routes_for(self, request: Request, *, is_test: bool) -> Sequence[Route]:
        patterns = self._matcher.patterns_for(request, is_test=is_test)
        return [route for pattern in patterns for route in self._group(_routes, pattern_of, pattern)]

    def routes_declared_in(self, path: str) -> Sequence[Route]:
        return self._group(_routes, _declaring_file, path) if path in self._matcher.declaring else ()

    def routes_handled_in(self, path: str) -> Sequence[Route]:
        return self._group(_routes, _handling_file, path)

    def entries_named(self, name: str) -> Sequence[EntryPoint]:
        return self._group(entry_points, _name, name)

    def entries_stated_in(self, path: str) -> Sequence[EntryPoint]:
        """Return the entry points whose shell commands, or whose line in a manifest, stand in this file."""
        return self._group(entry_points, _stating_file, path) if path in _stating_files(self._snapshot) else ()

    def main_in(self, folder: str) -> Defined | None:
        return next((each.handler for each in reversed(self._group(entry_points, _folder_of_main, folder))), None)

    @cached_property
    def _matcher(self) -> RequestMatcher:
        return _request_matcher(self._snapshot)

    def _group(self, items: _Items[T], key_of: _KeyOf[T], key: Hashable) -> Sequence[T]:
        return self._snapshot.memo(_group, items, key_of, key)


def _group(snapshot: Snapshot, items: _Items[T], key_of: _KeyOf[T], key: Hashable) -> Sequence[T]:
    return _grouped(snapshot, items, key_of).get(key, ())


@tracked
def _grouped(snapshot: Snapshot, items: _Items[Any], key_of: _KeyOf[Any]) -> dict[Hashable, list[Any]]:
    groups: dict[Hashable, list[Any]] = {}
    for item in items(snapshot):
        groups.setdefault(key_of(item), []).append(item)
    return groups


@tracked
def _request_matcher(snapshot: Snapshot) -> RequestMatcher:
    return RequestMatcher(_patterns(snapshot))


@tracked
def _patterns(snapshot: Snapshot) -> list[Route]:
    return list(dict.fromkeys(map(pattern_of, _routes(snapshot))))


@tracked
def _stating_files(snapshot: Snapshot) -> Set[str | None]:
    return set(map(_stating_file, entry_points(snapshot)))


def _routes(snapshot: Snapshot) -> Sequence[Route]:
    return route_table(snapshot).routes


def _declaring_file(route: Route) -> str:
    return route.path


def _handling_file(route: Route) -> str | None:
    return route.handler.path if route.handler else None


def _name(entry: EntryPoint) -> str:
    return entry.name


def _stating_file(entry: EntryPoint) -> str | None:
    return entry.declared_at[0] if entry.declared_at else entry.handler.path if entry.commands else None


def _folder_of_main(entry: EntryPoint) -> str | None:
    return folder_of(entry.handler.path) if entry.kind == "main" else None
