"""All edges of one file, and their summary as edges between files."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from repomap.frameworks.model import Wire
from repomap.frameworks.wires import strings_in
from repomap.languages.model import Link
from repomap.languages.uses.facts import no_uses
from repomap.languages.workspace import folder_of
from repomap.resolve.edges import Confidence, Edge
from repomap.resolve.names.resolver import UseResolver
from repomap.resolve.nodes import Node
from repomap.resolve.producers.contracts import add_contracts
from repomap.resolve.producers.definitions import add_definitions
from repomap.resolve.producers.imports import add_imports
from repomap.resolve.producers.owner import Owner
from repomap.resolve.producers.starts import add_starts
from repomap.resolve.producers.strings import add_wires, add_written_names
from repomap.resolve.producers.uses import Named, add_uses
from repomap.resolve.project import SnapshotProject
from repomap.resolve.stages.entries import NotedTargets, run_by
from repomap.resolve.stages.facts import FACTS, Mentions
from repomap.resolve.stages.summaries import (
    DOCUMENT_LINK,
    MODULE_DECLARATION,
    TYPE_IMPORT,
    USE,
    FileLinks,
    FileSummary,
    packed_links,
)

_WEAKNESS = {USE: 1, MODULE_DECLARATION: 2, TYPE_IMPORT: 3}  # two files are joined by their strongest import
_NO_MENTIONS = Mentions(no_uses(), strings_in("", ""), {})


def edges_of(
    project: SnapshotProject, resolver: UseResolver, targets: NotedTargets, path: str
) -> tuple[list[Edge], FileSummary | None]:
    owner = Owner(project, resolver.of_file(path), targets, path)
    mentions = facts.mentions() if (facts := project.result(FACTS, path)) else _NO_MENTIONS
    add_imports(owner, mentions.uses)
    named = add_uses(owner, mentions.uses)
    add_definitions(owner, named)
    wires, unserved = add_wires(owner, mentions.strings)
    contract_wires, unserved_calls = add_contracts(owner, named)
    wires, unserved = [*wires, *contract_wires], sorted({*unserved, *unserved_calls})
    add_written_names(owner, mentions)
    add_starts(owner)

    imports = sorted({(*link[:3], link.kind) for link in owner.links})  # one import can reach several files
    outcomes = Counter(outcome for _, _, outcome, kind in imports if kind not in (USE, DOCUMENT_LINK))
    links = FileLinks(
        list(_dependencies(path, [*owner.links, *_links_to_methods(owner, named)], wires)),
        [(path, line, specifier, kind) for line, specifier, outcome, kind in imports if outcome == "unresolved"],
        _interfaces(owner),
    )
    counts = outcomes["internal"], outcomes["external"], outcomes["unresolved"]
    summary = FileSummary(counts, owner.holds_tests, unserved, packed_links(links))
    return list(owner.edges()), summary if imports or owner.holds_tests or unserved or any(links) else None


def _links_to_methods(owner: Owner, named: Named) -> Iterator[Link]:
    """Yield the files whose methods the code calls or routes to, in the packages that it sees."""
    if not owner.rules.package_is_folder:
        return
    imported = {folder_of(link.target): link for link in owner.links if link.target and link.kind != USE}
    methods = [
        (line, entity.path, entity.name)
        for line, uses in named.items()
        for _, (entity, confidence, _) in uses
        if entity.kind == "method" and confidence == Confidence.RESOLVED
    ]
    for route in owner.targets.routes_declared_in(owner.path):
        methods += ((route.line, path, symbol.name) for path, symbol in run_by(route) if symbol.kind == "method")
    for line, path, name in sorted(each for each in methods if each[1] != owner.path):
        if (folder := folder_of(path)) == folder_of(owner.path):
            yield Link(line, name, "internal", path, USE, (name,), False)
        elif link := imported.get(folder):
            yield link._replace(target=path, names=(name,))


def _dependencies(
    path: str, links: Sequence[Link], wires: Iterable[Wire]
) -> Iterator[tuple[str, str, str, int, tuple[str, ...], bool]]:
    """Yield one for each other file: its strongest import, or else the first string that leads there."""
    by_target: defaultdict[str, list[Link]] = defaultdict(list)
    for link in links:
        by_target[link.target].append(link)
    wired = {wire.target: wire for wire in sorted(wires, key=lambda wire: wire.line)[::-1]}
    for target in sorted((by_target.keys() | wired) - {"", path}):
        if group := by_target[target]:
            first = min(group, key=lambda link: (_WEAKNESS.get(link.kind, 0), link.line))
            names = sorted({name for link in group for name in link.names}) if all(e.names for e in group) else ()
            yield path, target, first.kind, first.line, tuple(names), any(link.reexport for link in group)
        else:
            yield path, target, wired[target].kind, wired[target].line, (), False


def _interfaces(owner: Owner) -> list[Node]:
    classes = (group[0] for group in owner.resolver.file.entities.values() if group[0].kind == "class")
    bases = {
        base for each in classes if owner.file.role == "code" for base in owner.resolver.hierarchy.supertypes(each)
    }
    imported = {link.target for link in owner.links}
    return sorted(base.node for base in bases if base.kind == "interface" and base.path in imported)
