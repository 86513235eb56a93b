"""Walks from files, along imports."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from repomap.base.cancellation import check_cancelled
from repomap.graph.file_graph import DOCUMENT_LINK, MODULE_DECLARATION, Edge, FileGraph, file_graph
from repomap.graph.impact.hubs import built_on, is_hub, members_used, names_behind, offered_names
from repomap.graph.impact.walks import Reach
from repomap.graph.names.definitions import outline_of, rules_for
from repomap.graph.names.imports import Imported, imports_by_target, renamed_exports
from repomap.graph.names.resolver import UseResolver
from repomap.graph.wired_graph import wired_graph
from repomap.index.snapshot import Snapshot
from repomap.languages.model import WHOLE
from repomap.languages.workspace import folder_of, is_within, name_of


def imports_through(snapshot: Snapshot, path: str) -> list[Edge]:
    """Return the imports from outside a package that run this file first, if it is the package's initializer."""
    if path not in snapshot.files or name_of(path) != rules_for(snapshot, path).package_initializer:
        return []
    folder, imports = folder_of(path), (edge for edge in file_graph(snapshot).edges if edge.kind == "import")
    return [edge for edge in imports if is_within(edge.to, folder) and not is_within(edge.from_, folder)]


class _Part(NamedTuple):
    path: str
    names: frozenset[str] | None = None  # None for all of the file


class _FileWalk:
    """A re-export adds no distance: whoever takes a name from a barrel is as near as if it took it directly."""

    def __init__(self, snapshot: Snapshot, starts: Iterable[str]) -> None:
        self._snapshot = snapshot
        self._starts = frozenset(starts)
        self._now: deque[_Part] = deque()
        self._next = [_Part(path) for path in sorted(self._starts)]
        self._whole: set[str] = set()
        self._named: dict[str, frozenset[str]] = {}
        self._listed = set(self._starts)

    @property
    def is_done(self) -> bool:
        return not self._next

    @property
    def _graph(self) -> FileGraph:
        return wired_graph(self._snapshot)  # a walk without starts never needs it

    def advance(self, *, is_probe: bool) -> Iterator[Reach]:
        self._now, self._next = deque(self._next), []
        while self._now:
            check_cancelled()
            for reach in self._step(part) if (part := self._unvisited(self._now.popleft())) else ():
                if reach.path not in self._listed:
                    self._listed.add(reach.path)
                    yield reach

    def _unvisited(self, part: _Part) -> _Part | None:
        """Return what of `part` has not been visited yet, and count it as visited."""
        path, names = part
        if path in self._whole:
            return None
        if names is None:
            self._whole.add(path)
        elif (visited := self._named.get(path)) is None:
            self._named[path] = names
        elif fresh := names - visited:
            self._named[path] = visited | fresh
            return _Part(path, fresh)
        else:
            return None
        return part

    def _step(self, part: _Part) -> Iterator[Reach]:
        raise NotImplementedError


class FileDependents(_FileWalk):
    def _step(self, part: _Part) -> Iterator[Reach]:
        edges = self._graph.incoming.get(part.path, ())
        if part.names:
            self._snapshot.prepare_uses(edge.from_ for edge in edges if not edge.names)
        for edge in edges:
            if edge.kind == MODULE_DECLARATION:  # the parent module only says that this one exists
                if part.path in self._starts:
                    yield Reach(edge.from_, "", part.path, edge.line)
            elif edge.kind != DOCUMENT_LINK and (line := self._line_of_use(edge, part.names)):
                if is_hub(self._snapshot, edge.from_):
                    self._pass_through(edge.from_, part)
                else:
                    self._next.append(_Part(edge.from_))
                yield Reach(edge.from_, "", part.path, line)
        for edge in (
            imports_through(self._snapshot, part.path) if part.names is None and part.path in self._starts else ()
        ):
            self._next.append(_Part(edge.from_))
            yield Reach(edge.from_, "", part.path, edge.line)

    def _line_of_use(self, edge: Edge, names: Set[str] | None) -> int:
        """Return the line on which the importer takes one of `names`, or 0 if it takes none."""
        if names is None:
            return edge.line
        if edge.names and names.isdisjoint(name.rpartition(".")[2] for name in edge.names):
            return 0
        imports = self._imports(edge.from_, edge.to)
        for each in imports:
            if each.original.partition(".")[0] in names or (each.original == WHOLE and each.link.reexport):
                return each.link.line
            if each.original == WHOLE:
                used = members_used(self._snapshot, edge.from_, each.local)
                if lines := [line for name, line in used.items() if name in names]:
                    return min(lines)
                if not used and rules_for(self._snapshot, edge.from_).imports_run_code:  # it may take anything
                    return each.link.line
        return 0 if imports else edge.line

    def _pass_through(self, hub: str, part: _Part) -> None:
        taken = passed = frozenset[str]()
        for each in self._imports(hub, part.path):
            if each.local == WHOLE:
                names = offered_names(self._snapshot, part.path) if part.names is None else part.names
            elif part.names is None or each.original == WHOLE or each.original.partition(".")[0] in part.names:
                names = frozenset([each.local.partition(".")[0], each.local.rpartition(".")[2]])
            else:
                continue
            taken = taken | names if taken else names  # a long chain of hubs shares one set
            if each.link.reexport:
                passed = passed | names if passed else names
        own = built_on(self._snapshot, hub, taken)
        exports = renamed_exports(self._snapshot, hub)
        if renamed := {name for name, local in exports.items() if local in taken}:
            passed |= renamed
        if passed:
            self._now.append(_Part(hub, passed))
        if own is None:
            self._next.append(_Part(hub))
        elif own or rules_for(self._snapshot, hub).imports_run_code:
            self._next.append(_Part(hub, frozenset([*own, *(name for name, local in exports.items() if local in own)])))

    def _imports(self, path: str, target: str) -> list[Imported]:
        imports = imports_by_target(self._snapshot, path).get(target, ())
        return [each for each in imports if each.link.kind != MODULE_DECLARATION]


class FileDependencies(_FileWalk):
    def _step(self, part: _Part) -> Iterator[Reach]:
        if part.path not in self._snapshot.files:
            return
        if part.names is not None:
            yield from self._through_hub(part.path, part.names)
            return
        for edge in self._graph.outgoing.get(part.path, ()):
            is_shallow = edge.kind in (DOCUMENT_LINK, MODULE_DECLARATION)
            if not is_shallow:
                self._enter(part.path, edge.to)
            if not is_shallow or part.path in self._starts:
                yield Reach(edge.to, "", part.path, edge.line)

    def _enter(self, path: str, target: str) -> None:
        if not is_hub(self._snapshot, target):
            self._next.append(_Part(target))
            return
        names: set[str] = set()
        for each in imports_by_target(self._snapshot, path).get(target, ()):
            is_whole = each.original == WHOLE
            names.update(members_used(self._snapshot, path, each.local) if is_whole else [each.original.split(".")[0]])
        self._ask(target, names)

    def _ask(self, hub: str, names: Set[str]) -> None:
        exports, own = renamed_exports(self._snapshot, hub), outline_of(self._snapshot, hub).importable.keys()
        names = {exports.get(name, name) for name in names}
        self._now.append(_Part(hub, frozenset(names - own)))
        self._next.append(_Part(hub, frozenset(names & own)))

    def _through_hub(self, hub: str, names: Set[str]) -> Iterator[Reach]:
        snapshot = self._snapshot
        wanted = {*names, *names_behind(snapshot, hub, names)}
        not_own = wanted - outline_of(snapshot, hub).importable.keys()
        for target, imports in imports_by_target(snapshot, hub).items() if wanted else ():
            taken: defaultdict[int, set[str]] = defaultdict(set)
            for each in imports:
                if each.local == WHOLE and (offered := self._offered_of(target, not_own)):
                    taken[each.link.line] |= offered
                elif each.local.rpartition(".")[2] in wanted:
                    taken[each.link.line].add(each.original.partition(".")[0])
            if taken:
                originals = set().union(*taken.values())
                if is_hub(snapshot, target):
                    self._ask(target, offered_names(snapshot, target) if WHOLE in originals else originals)
                else:
                    self._next.append(_Part(target))
                yield Reach(target, "", hub, min(taken))

    def _offered_of(self, path: str, names: Set[str]) -> set[str]:
        with self._snapshot.incremental(UseResolver) as resolver:
            return {name for name in names if resolver.offers(path, name)}
