"""From files, along imports. Each walk yields what it reaches, one distance at a time."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from repomap.graph.file_graph import DOCUMENT_LINK, MODULE_DECLARATION, Edge, file_graph
from repomap.graph.impact.hubs import built_on, is_hub, members_used, offered_names, words_behind
from repomap.graph.impact.results import Reach
from repomap.graph.names.definitions import outline_of
from repomap.graph.names.scopes import WHOLE, Binding, scope_of
from repomap.graph.names.trails import default_export
from repomap.index.snapshot import Snapshot


class _Part(NamedTuple):
    path: str
    names: frozenset[str] | None = None  # None for all of the file


class _Walk:
    """A re-export adds no distance: whoever takes a name from a barrel is as near as if it took it directly."""

    def __init__(self, snapshot: Snapshot, starts: Iterable[str]) -> None:
        self._snapshot, self._graph = snapshot, file_graph(snapshot)
        self._starts = frozenset(starts)
        self._now: deque[_Part] = deque()
        self._next = [_Part(path) for path in sorted(self._starts)]

    def __iter__(self) -> Iterator[list[Reach]]:
        whole: set[str] = set()
        named: dict[str, frozenset[str]] = {}
        listed = set(self._starts)
        while self._next:
            self._now, self._next, level = deque(self._next), [], []
            while self._now:
                path, names = self._now.popleft()
                if path in whole or (names is not None and path in named and names <= named[path]):
                    continue
                if names is None:
                    whole.add(path)
                else:
                    names -= named.get(path, frozenset())
                    named[path] = names.union(named.get(path, ()))
                for reach in self._step(_Part(path, names)):
                    if reach.path not in listed:
                        listed.add(reach.path)
                        level.append(reach)
            yield level

    def _step(self, part: _Part) -> Iterator[Reach]:
        raise NotImplementedError


class FileDependents(_Walk):
    def _step(self, part: _Part) -> Iterator[Reach]:
        for edge in self._graph.incoming.get(part.path, ()):
            if edge.kind == MODULE_DECLARATION:  # the parent module only says that this one exists
                if part.path in self._starts:
                    yield Reach(edge.from_, "", part.path, edge.line)
            elif edge.kind != DOCUMENT_LINK and (line := self._line_of_use(edge, part.names)):
                yield Reach(edge.from_, "", part.path, line)
                if is_hub(self._snapshot, edge.from_):
                    self._pass_through(edge.from_, part)
                else:
                    self._next.append(_Part(edge.from_))

    def _line_of_use(self, edge: Edge, names: Set[str] | None) -> int:
        """0 if the importer takes none of `names`."""
        if names is None:
            return edge.line
        if edge.names and names.isdisjoint(name.rpartition(".")[2] for name in edge.names):
            return 0
        for binding in self._bindings(edge.from_, edge.to):
            if binding.original in names or (binding.original == WHOLE and binding.link.reexport):
                return binding.link.line
            if binding.original == WHOLE:
                used = members_used(self._snapshot, edge.from_, binding.local)
                if lines := [used[name] for name in names & used.keys()]:
                    return min(lines)
                if not used and scope_of(self._snapshot, edge.from_).dialect != "rust":  # it may take anything
                    return binding.link.line
        return 0

    def _pass_through(self, hub: str, part: _Part) -> None:
        taken: set[str] = set()
        passed: set[str] = set()
        for binding in self._bindings(hub, part.path):
            if binding.local == WHOLE:
                names = offered_names(self._snapshot, part.path) if part.names is None else part.names
            elif part.names is None or binding.original == WHOLE or binding.original in part.names:
                names = {binding.local}
            else:
                continue
            taken |= names
            if binding.link.reexport:
                passed |= names
        own = built_on(self._snapshot, hub, taken)
        if scope_of(self._snapshot, hub).dialect == "javascript":
            exported = default_export(self._snapshot, hub)
            passed |= {"default"} if exported in taken else set()
            own = own | {"default"} if own and exported in own else own
        if passed:
            self._now.append(_Part(hub, frozenset(passed)))
        self._next.append(_Part(hub, None if own is None else frozenset(own)))

    def _bindings(self, path: str, target: str) -> list[Binding]:
        bindings = scope_of(self._snapshot, path).by_target.get(target, ())
        return [binding for binding in bindings if binding.link.kind != MODULE_DECLARATION]


class FileDependencies(_Walk):
    def _step(self, part: _Part) -> Iterator[Reach]:
        if part.path not in self._snapshot.files:
            return
        if part.names is not None:
            yield from self._through_hub(part.path, part.names)
            return
        for edge in self._graph.outgoing.get(part.path, ()):
            is_shallow = edge.kind in (DOCUMENT_LINK, MODULE_DECLARATION)
            if not is_shallow or part.path in self._starts:
                yield Reach(edge.to, "", part.path, edge.line)
            if not is_shallow:
                self._enter(part.path, edge.to, scope_of(self._snapshot, part.path).by_target.get(edge.to, ()))

    def _enter(self, path: str, target: str, bindings: Iterable[Binding]) -> None:
        if not is_hub(self._snapshot, target):
            self._next.append(_Part(target))
            return
        names: set[str] = set()
        for binding in bindings:
            names.update(
                members_used(self._snapshot, path, binding.local) if binding.original == WHOLE else [binding.original]
            )
        self._ask(target, names)

    def _ask(self, hub: str, names: Set[str]) -> None:
        own = outline_of(self._snapshot, hub).importable.keys()
        self._now.append(_Part(hub, frozenset(names - own)))
        self._next.append(_Part(hub, frozenset(names & own)))

    def _through_hub(self, hub: str, names: Set[str]) -> Iterator[Reach]:
        snapshot = self._snapshot
        wanted = set(names) | words_behind(snapshot, hub, names)
        for target, bindings in scope_of(snapshot, hub).by_target.items():
            taken: defaultdict[int, set[str]] = defaultdict(set)
            for binding in bindings:
                if binding.local == WHOLE and (offered := wanted & offered_names(snapshot, target)):
                    taken[binding.link.line] |= offered
                elif binding.local in wanted:
                    taken[binding.link.line].add(binding.original)
            if taken:
                yield Reach(target, "", hub, min(taken))
                originals = set().union(*taken.values())
                if is_hub(snapshot, target):
                    self._ask(target, offered_names(snapshot, target) if WHOLE in originals else originals)
                else:
                    self._next.append(_Part(target))
